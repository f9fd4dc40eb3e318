//! Copying a configuration, with the files that it names, into a folder of their own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use botyard_bots::files::read_text_file;
use botyard_core::InputError;
use botyard_referee::Registry;
use serde::Deserialize;
use toml::Spanned;

use super::file::{FILE_NAME, read};
use crate::error::Result;
use crate::store;

/// The part of a configuration that can name files.
#[derive(Deserialize)]
struct Games {
    games: BTreeMap<String, GameSettings>,
}

#[derive(Deserialize)]
struct GameSettings {
    #[serde(default)]
    settings: BTreeMap<String, Spanned<toml::Value>>,
}

/// Writes the configuration at `path` into `folder` as its `contest.toml`. A file that it names
/// keeps its place if that lies within the folder. Any other is given one, and is named by that.
pub fn copy_into(path: &Path, folder: &Path, games: Registry) -> Result<()> {
    read(path, games)?;
    let mut text = read_text_file(path)?;
    let mut named = named_files(&text, games)?;
    // A change to the text moves only what comes after it.
    named.sort_by_key(|file| file.span().start);
    for file in named.iter().rev() {
        let mut place = file.get_ref().clone();
        if !can_stay(&place) {
            place = unused_place(folder, &place, &named);
            let new_value = toml::Value::from(place.to_string_lossy().as_ref());
            text.replace_range(file.span(), &new_value.to_string());
        }
        let copy = folder.join(place);
        fs::create_dir_all(copy.with_file_name(""))?;
        replace(&copy, &fs::read(path.with_file_name("").join(file.get_ref()))?)?;
    }
    let copy = folder.join(FILE_NAME);
    replace(&copy, text.as_bytes())?;
    read(&copy, games)?;
    Ok(())
}

/// Writes a file, in place of one that may be read-only.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    botyard_link::tree::remove(path)?;
    Ok(fs::write(path, bytes)?)
}

fn named_files(text: &str, games: Registry) -> Result<Vec<Spanned<PathBuf>>, InputError> {
    let file: Games = toml::from_str(text).map_err(InputError::new)?;
    let mut named = Vec::new();
    for (game_name, GameSettings { settings }) in &file.games {
        for flag in games.find(game_name)?.file_flags {
            if let Some(value) = settings.get(flag.name)
                && let Some(path) = value.get_ref().as_str()
            {
                named.push(Spanned::new(value.span(), path.into()));
            }
        }
    }
    Ok(named)
}

fn can_stay(path: &Path) -> bool {
    let leads_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let is_reserved = path.ends_with(FILE_NAME) || path.ends_with(store::FILE_NAME);
    path.components().all(leads_down) && !is_reserved
}

/// A script keeps its name, which is a part of its ladder's terms.
fn unused_place(folder: &Path, original: &Path, named: &[Spanned<PathBuf>]) -> PathBuf {
    let name = original.file_name().unwrap_or_default();
    let is_unused = |subfolder: &PathBuf| {
        let is_named = named.iter().any(|file| file.get_ref().starts_with(subfolder));
        !is_named && !folder.join(subfolder).exists()
    };
    let mut subfolders = (1..u32::MAX).map(|number| PathBuf::from(format!("script-{number}")));
    subfolders.find(is_unused).expect("a folder has fewer files").join(name)
}
