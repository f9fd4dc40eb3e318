//! The files of the manual, which are embedded in the binary.

use maud::{Markup, html};

/// Each file with its path in the manual's folder. `build.rs` makes the list.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/manual_files.rs"));

pub fn file(path: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(name, _)| *name == path).map(|&(_, bytes)| bytes)
}

/// The paths of the files below a folder.
pub fn files_in(folder: &str) -> Vec<&'static str> {
    let prefix = format!("{folder}/");
    FILES.iter().map(|&(name, _)| name).filter(|name| name.starts_with(&prefix)).collect()
}

/// Where the site serves a file or a folder of the manual, if there is such a one.
pub fn site_path(path: &str) -> Option<String> {
    let exists = file(path).is_some() || !files_in(path).is_empty();
    exists.then(|| format!("/manual/{}", path.strip_suffix(".md").unwrap_or(path)))
}

/// The picture of a game, if the manual has one.
pub fn picture_of(game_name: &str) -> Markup {
    let source = site_path(&format!("pictures/{game_name}.png"));
    html! { @if let Some(source) = source { img.picture src=(source) alt=""; } }
}
