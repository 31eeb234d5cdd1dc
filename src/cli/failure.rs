//! How a command fails, and the exit code for each way.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

pub enum Failure {
    /// The link, a file or a flag is wrong.
    Input(String),
    /// The results could not be written.
    Output(io::Error),
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub fn in_file(path: &Path, message: impl Display) -> Self {
        Self::Input(format!("{}: {message}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::Input(message) => {
                message.lines().for_each(|line| say!("error: {line}"));
                ExitCode::from(2)
            }
            // A reader such as `head` has all that it wants.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
            Self::Output(error) => {
                say!("error: cannot write the results: {error}");
                ExitCode::FAILURE
            }
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<csv::Error> for Failure {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => Self::Output(error),
            other => Self::Output(io::Error::other(format!("{other:?}"))),
        }
    }
}
