//! Checking the paths in a stranger's archive.

use botyard_core::InputError;
use botyard_core::text::excerpt;

const MAX_PATH_BYTES: usize = 1000;
const MAX_NAME_BYTES: usize = 255;

/// Turns an entry's name into a path that stays inside the folder, or refuses it. Some tools on
/// Windows put backslashes between the parts.
pub fn inside_path(name: &str) -> Result<String, InputError> {
    let parts = Vec::from_iter(name.split(['/', '\\']).filter(|part| !["", "."].contains(part)));
    let shown = excerpt(name.as_bytes());
    let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    if (is_absolute && !parts.is_empty()) || parts.contains(&"..") {
        return Err(InputError::new(format!("`{shown}` lies outside the folder")));
    }
    let fits =
        name.len() <= MAX_PATH_BYTES && parts.iter().all(|part| part.len() <= MAX_NAME_BYTES);
    if !fits || name.contains('\0') {
        return Err(InputError::new(format!("no file can have the name `{shown}`")));
    }
    Ok(parts.join("/"))
}

/// Reads the target of the link `name`, or refuses one that no link can have.
pub fn link_target(name: &str, bytes: &[u8]) -> Result<String, InputError> {
    let target = String::from_utf8_lossy(bytes);
    if target.is_empty() || target.len() > MAX_PATH_BYTES || target.contains('\0') {
        return Err(InputError::new(format!("the link `{}` is damaged", excerpt(name.as_bytes()))));
    }
    Ok(target.into_owned())
}
