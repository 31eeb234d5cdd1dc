//! A file that is whole or absent.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::Failure;

/// Gives `path` all that `write` writes, or leaves it as it was. Until then the bytes go to a `.part` file beside it.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    // Renaming would replace a device or a link itself.
    if path.symlink_metadata().is_ok_and(|present| !present.is_file()) {
        return Err(Failure::in_file(path, "it is no ordinary file, and is not replaced"));
    }
    let (folder, name) =
        path.parent().zip(path.file_name()).ok_or_else(|| Failure::in_file(path, "it names no file"))?;
    // Made by hand, it has the permissions of any new file, and not those of a private one.
    let mut part = tempfile::Builder::new()
        .prefix(&format!("{}.", name.display()))
        .suffix(".part")
        .make_in(folder, |part| File::create_new(part))
        .map_err(|error| Failure::in_file(path, error))?;
    write(part.as_file_mut())?;
    part.as_file().sync_all()?;
    Ok(part.persist(path).map(drop).map_err(io::Error::from)?)
}
