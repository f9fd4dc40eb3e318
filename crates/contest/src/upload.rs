//! From a file as a team hands it in to a folder with a `bot.toml`.

use std::path::{Path, PathBuf};

use axum::http::StatusCode;
use botyard_core::InputError;
use botyard_core::text::excerpt;
use botyard_runner::archive::{Archive, Capacity, Entry};
use botyard_runner::{MANIFEST, files};
use itertools::Itertools;

use crate::Refusal;
use crate::config::GameConfig;

pub const MAX_BYTES: usize = 32 << 20;
const UNPACKED: Capacity = Capacity { entries: 10_000, bytes: 128 << 20 };
const CLUTTER: [&str; 6] =
    ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", "__pycache__"];

pub struct Upload {
    pub zip: Vec<u8>,
    /// Whether it has anything to run but Lua.
    pub is_program: bool,
}

impl Upload {
    /// It is a zip file unless its name ends in `.lua`.
    pub fn read(file_name: &str, bytes: &[u8], game: &GameConfig) -> Result<Self, InputError> {
        let file_name = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
        let mut archive = match files::is_lua(Path::new(file_name)) {
            false => Archive::from_zip(bytes, UNPACKED)?,
            true if game.game.takes_scripts() => Archive::of_file(file_name, bytes)?,
            true => return Err(InputError::new(format!("{} has no Lua bots", game.name()))),
        };
        drop_clutter(&mut archive);
        if archive.0.values().all(|entry| *entry == Entry::Folder) {
            return Err(InputError::new("it holds no files"));
        }
        if let Some((path, _)) = archive.0.iter().find(|(_, entry)| matches!(entry, Entry::Link(_)))
        {
            let path = excerpt(path.as_bytes());
            return Err(InputError::new(format!(
                "`{path}` is a link, and an upload may hold none"
            )));
        }
        leave_top_folders(&mut archive);
        archive.0.iter_mut().for_each(|(path, entry)| undo_windows(path, entry));
        if !archive.0.contains_key(MANIFEST) {
            let manifest = manifest_for(&archive, game)?;
            archive.0.insert(MANIFEST.to_owned(), Entry::file(manifest));
        }
        let manifest = match &archive.0[MANIFEST] {
            Entry::File { bytes, .. } => toml::from_slice(bytes).unwrap_or_default(),
            _ => toml::Table::new(),
        };
        let is_program = ["run", "build"].iter().any(|&key| manifest.contains_key(key));
        Ok(Self { zip: archive.to_zip(), is_program })
    }
}

pub fn too_large() -> String {
    format!("an upload may have up to {} MiB", MAX_BYTES >> 20)
}

pub fn not_received(status: StatusCode) -> Refusal {
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::new(status, too_large()),
        _ => Refusal::new(status, "no whole file has arrived"),
    }
}

/// A virtual environment works only where it was made, and npm's `.bin` holds only links.
fn drop_clutter(archive: &mut Archive) {
    let venvs = archive.0.keys().filter_map(|path| path.strip_suffix("/pyvenv.cfg"));
    let venvs = Vec::from_iter(venvs.map(PathBuf::from));
    let is_clutter = |part: &str| CLUTTER.contains(&part) || part.starts_with("._");
    archive.0.retain(|path, _| {
        let is_in_venv = venvs.iter().any(|venv| Path::new(path).starts_with(venv));
        !is_in_venv && !path.split('/').any(is_clutter) && !path.contains("node_modules/.bin/")
    });
}

/// Down to the only `bot.toml`, or else as far as all files lie in one folder.
fn leave_top_folders(archive: &mut Archive) {
    let files = || {
        archive.0.iter().filter(|(_, it)| **it != Entry::Folder).map(|(path, _)| Path::new(path))
    };
    let top =
        files().filter(|path| path.ends_with(MANIFEST)).exactly_one().ok().and_then(Path::parent);
    let holds_all = |folder: &&Path| files().all(|path| path.starts_with(folder));
    let top = top.or_else(|| files().next()?.ancestors().skip(1).find(holds_all));
    let Some(prefix) =
        top.filter(|top| *top != Path::new("")).map(|top| format!("{}/", top.display()))
    else {
        return;
    };
    let inside = |(path, entry): (String, _)| Some((path.strip_prefix(&prefix)?.to_owned(), entry));
    archive.0 = std::mem::take(&mut archive.0).into_iter().filter_map(inside).collect();
}

/// Its zip files lose which files are programs, and a shell takes its line ends for part of a word.
fn undo_windows(path: &str, entry: &mut Entry) {
    let Entry::File { bytes, is_executable } = entry else { return };
    if let Ok(text) = str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}'))
        && (text.starts_with("#!") || path.ends_with(".sh"))
    {
        *bytes = text.replace("\r\n", "\n").into_bytes();
    }
    *is_executable |= bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF");
}

fn manifest_for(archive: &Archive, game: &GameConfig) -> Result<String, InputError> {
    let scripts = Vec::from_iter(archive.0.keys().filter(|path| files::is_lua(Path::new(path))));
    let main = scripts.iter().find(|path| scripts.len() == 1 || **path == "main.lua");
    let (key, value) = match (main.filter(|_| game.game.takes_scripts()), &game.run) {
        (Some(main), _) => ("lua", main.to_string()),
        (None, Some(run)) => ("run", run.to_string()),
        (None, None) => {
            return Err(InputError::new(format!(
                "it has no {MANIFEST} to say how to run it; add one with a line such as \
                 run = \"python3 main.py\""
            )));
        }
    };
    Ok(format!("{key} = {}\n", toml::Value::String(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn upload(game: &str, entries: Vec<(&str, Entry)>) -> Result<Archive, String> {
        let game = botyard_runner::game(game).unwrap();
        let game = GameConfig { game, seats: 2, run: None, settings: Default::default() };
        let zip = archive(entries).to_zip();
        let upload = Upload::read("bot.zip", &zip, &game).map_err(|error| error.cause)?;
        Ok(Archive::from_zip(&upload.zip, UNPACKED).unwrap())
    }

    fn archive(entries: Vec<(&str, Entry)>) -> Archive {
        Archive(entries.into_iter().map(|(path, entry)| (path.to_owned(), entry)).collect())
    }

    #[test]
    fn a_zip_as_people_make_it_reads_like_a_clean_one() {
        let made = vec![
            ("My Bot", Entry::Folder),
            ("My Bot/v2\\bot.toml", Entry::file("run = './start'\r\n")),
            ("My Bot/v2/start", Entry::file("\u{feff}#!/bin/sh\r\nexit\r\n")),
            ("README.txt", Entry::file("")),
            ("My Bot/v2/.venv/pyvenv.cfg", Entry::file("")),
            ("My Bot/v2/.venv/bin/python", Entry::Link("/usr/bin/python3".into())),
            ("My Bot/.DS_Store", Entry::file("")),
            ("__MACOSX/My Bot/._start", Entry::file("")),
        ];
        let clean = vec![
            ("bot.toml", Entry::file("run = './start'\r\n")),
            ("start", Entry::File { bytes: b"#!/bin/sh\nexit\n".into(), is_executable: true }),
        ];
        assert_eq!(upload("ants", made), Ok(archive(clean)));
    }

    #[test]
    fn only_a_lua_bot_needs_no_manifest() {
        let files = || vec![("a/b/main.lua", Entry::file("")), ("a/b/plan.lua", Entry::file(""))];
        assert_eq!(
            upload("ao-effect", files()).unwrap().0[MANIFEST],
            Entry::file("lua = \"main.lua\"\n")
        );
        assert!(upload("ants", files()).unwrap_err().starts_with("it has no bot.toml"));
    }

    #[test]
    fn a_link_is_refused() {
        let refusal = upload("ants", vec![("bot.toml", Entry::Link("/etc/passwd".into()))]);
        assert_eq!(refusal.unwrap_err(), "`bot.toml` is a link, and an upload may hold none");
    }
}
