//! Writing a starter kit into a folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Context;
use botyard_core::InputError;
use botyard_core::text::NAME_CHARS;
use botyard_referee::Kit;

use crate::AnyGame;

/// The kits call their bot this.
const PLACEHOLDER: &str = "my-bot";

/// The next commands, for a bot named by `spec`.
pub fn first_commands(game: &dyn AnyGame, spec: &str) -> String {
    let game = game.info().name;
    format!(
        "botyard check {game} {spec}\nbotyard play {game} {spec} random --watch\nbotyard play {game} {spec} greedy --replay match.replay"
    )
}

/// It replaces no file, and writes none unless it can write them all.
pub fn write_kit(
    game: &dyn AnyGame,
    language: Option<&str>,
    folder: &Path,
) -> anyhow::Result<&'static Kit> {
    let kits = game.kits();
    let wanted = language.map(|name| name.to_lowercase().replace("c++", "cpp"));
    let kit = kits
        .iter()
        .find(|kit| wanted.as_deref().is_none_or(|it| it == kit.language || it == kit.extension()));
    let kit = kit.ok_or_else(|| {
        InputError::unknown(
            "language",
            language.unwrap_or_default(),
            kits.iter().map(|kit| kit.language),
        )
    })?;
    let files = files(game, kit, &name_after(folder));
    let paths = files.iter().flat_map(|(path, _)| {
        Path::new(path).ancestors().map(move |it| (it == Path::new(path), folder.join(it)))
    });
    for (is_file, path) in paths {
        if path.symlink_metadata().is_ok() && (is_file || !path.is_dir()) {
            return Err(InputError::new("it exists already, so nothing was written")
                .within(path.display())
                .into());
        }
    }
    for (path, text) in files {
        let path = folder.join(path);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            File::create_new(&path)?.write_all(text.as_bytes())
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(kit)
}

/// With nothing in it that would need escaping in a program or a command.
fn name_after(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let words =
        name.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty());
    let name = String::from_iter(Vec::from_iter(words).join("-").chars().take(NAME_CHARS));
    if name.is_empty() { PLACEHOLDER.to_owned() } else { name }
}

fn files(game: &dyn AnyGame, kit: &Kit, name: &str) -> Vec<(&'static str, String)> {
    let (game_name, [(protocol, _), (strategy, _), ..]) = (game.info().name, kit.files) else {
        unreachable!("a kit has both")
    };
    let readme = format!(
        "# {PLACEHOLDER}\n\nA bot for Botyard's `{game_name}`. Your ideas go into `{strategy}`, and `{protocol}` speaks the protocol.\n\n\
         In this folder, check it, watch it play, and try a stronger opponent:\n\n```sh\n{}\n```\n\n\
         In the viewer, choose your bot to see what it was sent, printed and drew.\n\n\
         To play at a teacher's `botyard host {game_name}`, match after match:\n\n```sh\n{}\n```\n",
        first_commands(game, "."),
        kit.join,
    );
    let manifest = format!("name = \"{PLACEHOLDER}\"\ngame = \"{game_name}\"\n{}\n", kit.commands);
    let own = kit.files.iter().chain(kit.support).map(|&(path, text)| (path, text.to_owned()));
    let all = own.chain([("bot.toml", manifest), ("README.md", readme)]);
    all.map(|(path, text)| (path, text.replace(PLACEHOLDER, name))).collect()
}
