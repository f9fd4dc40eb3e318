//! Reading a stored JSON file that says which format it has.

use std::fs;
use std::path::Path;

use botyard_core::InputError;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Gives `None` if there is no such file, and refuses a format after `latest`.
pub fn read_versioned<T: DeserializeOwned>(
    path: &Path,
    latest: u32,
) -> Result<Option<T>, InputError> {
    if !path.exists() {
        return Ok(None);
    }
    let json = fs::read(path).map_err(InputError::new);
    let parsed = json.and_then(|json| parse(&json, latest));
    parsed.map(Some).map_err(|error| error.within(path.display()))
}

fn parse<T: DeserializeOwned>(json: &[u8], latest: u32) -> Result<T, InputError> {
    /// The part that every format has.
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let malformed = |error| InputError::from_json(&error);
    let Versioned { format } = serde_json::from_slice(json).map_err(malformed)?;
    if !(1..=latest).contains(&format) {
        let cause = format!("it has format {format}; open it with a newer Botyard");
        return Err(InputError::new(cause));
    }
    serde_json::from_slice(json).map_err(malformed)
}
