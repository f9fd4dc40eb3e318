//! Checking the paths in a stranger's archive.

use std::sync::LazyLock;

use botyard_core::InputError;
use botyard_core::text::excerpt;
use itertools::Itertools;
use regex_lite::Regex;

use crate::pattern::pattern;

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

/// Makes a path from [`inside_path`] one that this system can have.
pub fn on_this_system(path: &str) -> String {
    if cfg!(windows) { path.split('/').map(name_for_windows).join("/") } else { path.to_owned() }
}

/// Makes a file's name one that every system can have. Windows would take some names for a drive,
/// a device or another name, and forbids others.
pub fn name_for_windows(name: &str) -> String {
    static DEVICE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)"));
    let is_forbidden =
        |character: char| character.is_control() || "<>:\"|?*/\\".contains(character);
    let mut name = name.replace(is_forbidden, "_");
    if DEVICE.is_match(&name) {
        name.insert(0, '_');
    }
    if name.ends_with(['.', ' ']) {
        name.push('_');
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_no_name_is_a_drive_a_device_or_the_folder_above() {
        let names = ["C:", "log 12:30.txt", "Aux.py", "nul", ".. ", "console.py"];
        let expected = ["C_", "log 12_30.txt", "_Aux.py", "_nul", ".. _", "console.py"];
        assert_eq!(names.map(name_for_windows), expected);
    }
}
