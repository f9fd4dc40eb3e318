//! From a file as a team hands it in to the zip file of its bot's own folder.

use std::path::Path;

use axum::http::StatusCode;
use botyard_bots::archive::{Archive, Capacity, Entry};
use botyard_bots::{Layout, MANIFEST, MOST_ZIP_LEVELS};
use botyard_core::InputError;
use botyard_core::text::excerpt;

use crate::Refusal;
use crate::config::GameConfig;

pub const MAX_BYTES: usize = 32 << 20;
const UNPACKED: Capacity = Capacity { entries: 10_000, bytes: 128 << 20 };

pub struct Upload {
    pub zip: Vec<u8>,
    /// Whether it has anything to run but Lua.
    pub is_program: bool,
}

impl Upload {
    /// It is a zip file unless its name is that of a source file.
    pub fn read(file_name: &str, bytes: &[u8], game: &GameConfig) -> Result<Self, InputError> {
        let file_name = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
        let archive = if botyard_bots::is_source(Path::new(file_name)) {
            Archive::of_file(file_name, bytes)?
        } else {
            Archive::from_zip(bytes, UNPACKED)?
        };
        let (archive, layout) = find_bot(archive, game)?;
        let mut archive = archive.narrowed_to(layout.root());
        // The organiser may change the command later, and this bot must go on as it was checked.
        if let Layout::Command { command, .. } = &layout {
            let manifest = format!("run = {}\n", toml::Value::String(command.to_string()));
            archive.0.insert(MANIFEST.to_owned(), Entry::file(manifest));
        }
        let is_program = match archive.0.get(MANIFEST) {
            Some(Entry::File { bytes, .. }) => {
                let manifest: toml::Table = toml::from_slice(bytes).unwrap_or_default();
                ["run", "build"].iter().any(|&key| manifest.contains_key(key))
            }
            _ => !layout.is_recognised_as_lua(),
        };
        Ok(Self { zip: archive.to_zip(), is_program })
    }
}

fn find_bot(mut archive: Archive, game: &GameConfig) -> Result<(Archive, Layout), InputError> {
    for _ in 0..=MOST_ZIP_LEVELS {
        archive.tidy();
        refuse_links(&mut archive)?;
        let find = |run| Layout::find(&archive, game.game, run).map_err(InputError::new);
        let layout = match find(None) {
            found if game.run.is_none() => found?,
            // The organiser's command is for programs.
            Ok(layout) if layout.is_recognised_as_lua() => layout,
            _ => find(game.run.as_ref())?,
        };
        let Layout::Zip(path) = &layout else { return Ok((archive, layout)) };
        let Some(Entry::File { bytes, .. }) = archive.0.get(&*path.to_string_lossy()) else {
            break;
        };
        archive = Archive::from_zip(bytes, UNPACKED)?;
    }
    Err(InputError::new("it holds only zip files within zip files"))
}

/// Those that npm makes for its packages' commands are dropped instead.
fn refuse_links(archive: &mut Archive) -> Result<(), InputError> {
    archive.0.retain(|path, _| !path.contains("node_modules/.bin/"));
    match archive.0.iter().find(|(_, entry)| matches!(entry, Entry::Link(_))) {
        Some((path, _)) => {
            let path = excerpt(path.as_bytes());
            Err(InputError::new(format!("`{path}` is a link, and an upload may hold none")))
        }
        None => Ok(()),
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
            ("start", Entry::program("#!/bin/sh\nexit\n")),
        ];
        assert_eq!(upload("ants", made).unwrap().to_zip(), archive(clean).to_zip());
    }

    #[test]
    fn a_bot_without_a_manifest_is_stored_from_its_own_folder() {
        let files = || vec![("a/b/main.lua", Entry::file("")), ("a/b/plan.lua", Entry::file(""))];
        let stored = upload("ao-effect", files()).unwrap();
        assert_eq!(Vec::from_iter(stored.0.keys()), ["main.lua", "plan.lua"]);
        assert!(upload("ants", files()).unwrap_err().starts_with("ants has no Lua bots"));
    }

    #[test]
    fn a_zip_file_in_a_zip_file_is_unpacked() {
        let inner = archive(vec![("hive/main.py", Entry::file(""))]).to_zip();
        let stored = upload("ants", vec![("hive.zip", Entry::file(inner))]).unwrap();
        assert_eq!(Vec::from_iter(stored.0.keys()), ["main.py"]);
    }

    #[test]
    fn a_link_is_refused() {
        let refusal = upload("ants", vec![("bot.toml", Entry::Link("/etc/passwd".into()))]);
        assert_eq!(refusal.unwrap_err(), "`bot.toml` is a link, and an upload may hold none");
    }
}
