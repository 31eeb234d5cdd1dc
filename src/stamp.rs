//! The `format` and `version` that each JSON file of ours begins with.

use serde::Deserialize;

/// Read before the rest, so that a foreign or newer file is named as that, and not by its first unknown field.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object with \"format\" and \"version\"")]
pub struct Stamp {
    format: String,
    version: u32,
}

impl Stamp {
    /// Says what is wrong, unless it is of this format and version.
    pub fn check(&self, format: &str, version: u32) -> Result<(), String> {
        if self.format != format {
            return Err(format!(
                "its format is {:?}, and not {format:?}",
                self.format.chars().take(40).collect::<String>()
            ));
        }
        if self.version != version {
            return Err(format!("it has version {}, and this release reads version {version}", self.version));
        }
        Ok(())
    }
}
