//! Turning the file that a team hands in into a zip file of its bot's own folder.

use std::path::Path;

use botyard_bots::archive::{Archive, Capacity, Entry};
use botyard_bots::{Layout, MANIFEST, MOST_ZIP_LEVELS};
use botyard_core::InputError;
use botyard_core::text::excerpt;

use crate::config::GameConfig;

pub const MAX_UNPACKED: Capacity = Capacity { entries: 10_000, bytes: 128 << 20 };

/// An uploaded bot, as it is stored.
pub struct Upload {
    pub zip: Vec<u8>,
    /// Whether the bot runs anything but Lua, and so needs the sandbox.
    pub is_program: bool,
}

impl Upload {
    /// Reads `bytes` as a zip file, unless `file_name` is the name of a source file.
    pub fn read(
        file_name: &str,
        bytes: &[u8],
        game_config: &GameConfig,
    ) -> Result<Self, InputError> {
        let file_name = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
        let archive = if botyard_bots::is_source(Path::new(file_name)) {
            Archive::of_file(file_name, bytes)?
        } else {
            Archive::from_zip(bytes, MAX_UNPACKED)?
        };
        let (archive, layout) = find_bot(archive, game_config)?;
        let mut archive = archive.narrowed_to(layout.root());
        // The organiser may change the command later, and this bot must go on as it was checked.
        if let Layout::Command { command, .. } = &layout {
            let manifest = format!("run = {}\n", toml::Value::String(command.to_string()));
            archive.0.insert(MANIFEST.to_owned(), Entry::file(manifest));
        }
        Ok(Self { zip: archive.to_zip(), is_program: is_program(&archive, &layout) })
    }
}

/// Unpacks zip files within zip files until it comes to the bot.
fn find_bot(
    mut archive: Archive,
    game_config: &GameConfig,
) -> Result<(Archive, Layout), InputError> {
    for _ in 0..=MOST_ZIP_LEVELS {
        archive.tidy();
        refuse_links(&mut archive)?;
        let layout = find_layout(&archive, game_config)?;
        let Layout::Zip(path) = &layout else {
            return Ok((archive, layout));
        };
        let Some(Entry::File { bytes, .. }) = archive.entry(path) else {
            break;
        };
        archive = Archive::from_zip(bytes, MAX_UNPACKED)?;
    }
    Err(InputError::new("it holds only zip files within zip files"))
}

fn find_layout(archive: &Archive, game_config: &GameConfig) -> Result<Layout, InputError> {
    let find = |run| Layout::find(archive, game_config.game, run).map_err(InputError::new);
    let recognised = find(None);
    // The organiser's command is for programs, not for Lua bots.
    let is_lua = recognised.as_ref().is_ok_and(Layout::is_recognised_as_lua);
    match &game_config.run {
        Some(command) if !is_lua => find(Some(command)),
        _ => recognised,
    }
}

fn is_program(archive: &Archive, layout: &Layout) -> bool {
    let Some(Entry::File { bytes, .. }) = archive.0.get(MANIFEST) else {
        return !layout.is_recognised_as_lua();
    };
    let manifest: toml::Table = toml::from_slice(bytes).unwrap_or_default();
    manifest.contains_key("run") || manifest.contains_key("build")
}

/// Drops the links that npm makes for its packages' commands, and refuses any other.
fn refuse_links(archive: &mut Archive) -> Result<(), InputError> {
    archive.0.retain(|path, _| !path.contains("node_modules/.bin/"));
    for (path, entry) in &archive.0 {
        if let Entry::Link(_) = entry {
            let path = excerpt(path.as_bytes());
            let cause = format!("`{path}` is a link, and an upload may hold none");
            return Err(InputError::new(cause));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    /// Reads a file for a contest that has this configuration.
    fn read(config_text: &str, file_name: &str, bytes: &[u8]) -> Result<Upload, String> {
        let config = testing::config(testing::games(), config_text);
        Upload::read(file_name, bytes, &config.games[0]).map_err(|error| error.cause)
    }

    fn unzip(upload: &Upload) -> Archive {
        Archive::from_zip(&upload.zip, MAX_UNPACKED).unwrap()
    }

    /// What is stored of a zip file with these entries.
    fn upload(game_name: &str, entries: Vec<(&str, Entry)>) -> Result<Archive, String> {
        let upload = read(&format!("[games.{game_name}]"), "bot.zip", &archive(entries).to_zip())?;
        Ok(unzip(&upload))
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
        let outcome = upload("ants", vec![("bot.toml", Entry::Link("/etc/passwd".into()))]);
        assert_eq!(outcome.unwrap_err(), "`bot.toml` is a link, and an upload may hold none");
    }

    #[test]
    fn zip_files_may_be_nested_only_so_deep() {
        let mut zip = archive(vec![("main.py", Entry::file(""))]).to_zip();
        for _ in 0..MOST_ZIP_LEVELS {
            zip = archive(vec![("inner.zip", Entry::file(zip))]).to_zip();
        }
        assert!(read("[games.ants]", "bot.zip", &zip).is_ok());
        let too_deep = upload("ants", vec![("inner.zip", Entry::file(zip))]);
        assert_eq!(too_deep.unwrap_err(), "it holds only zip files within zip files");
    }

    #[test]
    fn an_upload_may_have_ten_thousand_files_and_no_more() {
        let mut files = archive(vec![("main.py", Entry::file(""))]);
        for number in 1..10_000 {
            files.0.insert(format!("{number}.txt"), Entry::file(""));
        }
        assert!(read("[games.ants]", "bot.zip", &files.to_zip()).is_ok());
        files.0.insert("one-more.txt".to_owned(), Entry::file(""));
        let error = read("[games.ants]", "bot.zip", &files.to_zip()).err().unwrap();
        assert!(error.contains("10000"), "{error}");
    }

    #[test]
    fn a_source_file_is_stored_without_the_path_that_a_browser_sends() {
        let upload = read("[games.ants]", "C:\\bots\\hive.py", b"print()").unwrap();
        assert_eq!(Vec::from_iter(unzip(&upload).0.keys()), ["hive.py"]);
    }

    #[test]
    fn the_organisers_command_is_stored_with_a_program_but_not_with_a_lua_bot() {
        let config_text = "[games.ao-effect]\nrun = 'python3 main.py'";
        let program = read(config_text, "main.py", b"print()").unwrap();
        assert!(program.is_program);
        assert_eq!(Vec::from_iter(unzip(&program).0.keys()), ["bot.toml", "main.py"]);

        let lua_bot = read(config_text, "main.lua", b"print()").unwrap();
        assert!(!lua_bot.is_program);
        assert_eq!(Vec::from_iter(unzip(&lua_bot).0.keys()), ["main.lua"]);
    }
}
