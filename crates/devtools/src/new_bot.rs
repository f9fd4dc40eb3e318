//! Writing a starter kit into a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_core::text::NAME_CHARS;
use botyard_referee::{Game, Kit};

/// What the kits call their bot.
pub const DEFAULT_NAME: &str = "my-bot";

/// Why a kit was not written.
#[derive(Debug, thiserror::Error)]
pub enum NewBotError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("cannot write {}: {error}", path.display())]
    Write { path: PathBuf, error: io::Error },
}

/// The commands to try first with a new bot. `bot` is the argument that names it.
pub fn first_commands(game: &Game, bot: &str) -> String {
    let name = game.info.name;
    format!(
        "botyard check {name} {bot}\n\
         botyard play {name} {bot} random --watch\n\
         botyard play {name} {bot} greedy --replay match.replay"
    )
}

/// Writes the kit of a language, or the game's first. It writes nothing if a file is in the way.
pub fn write_kit(
    game: &Game,
    language: Option<&str>,
    folder: &Path,
) -> Result<&'static Kit, NewBotError> {
    let kit = find_kit(game, language)?;
    let files = kit_files(game, kit, &name_after(folder));
    for (file, _) in &files {
        check_nothing_in_the_way(folder, Path::new(file))?;
    }
    for (file, text) in files {
        let path = folder.join(file);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            File::create_new(&path)?.write_all(text.as_bytes())
        };
        write().map_err(|error| NewBotError::Write { path, error })?;
    }
    Ok(kit)
}

fn find_kit(game: &Game, language: Option<&str>) -> Result<&'static Kit, InputError> {
    let kits = game.dev_tools.kits;
    let Some(first_kit) = kits.first() else {
        return Err(InputError::new(format!("{} has no starter bots", game.info.name)));
    };
    let Some(language) = language else { return Ok(first_kit) };
    let wanted = language.to_lowercase().replace("c++", "cpp");
    let found = kits.iter().find(|kit| wanted == kit.language || wanted == kit.extension());
    let languages = kits.iter().map(|kit| kit.language);
    found.ok_or_else(|| InputError::unknown("language", language, languages))
}

/// Refuses a file that exists already, and anything but a folder where its folders go.
fn check_nothing_in_the_way(folder: &Path, file: &Path) -> Result<(), InputError> {
    for part in file.ancestors() {
        let path = folder.join(part);
        if path.symlink_metadata().is_ok() && (part == file || !path.is_dir()) {
            let error = InputError::new("it exists already, so nothing was written");
            return Err(error.within(path.display()));
        }
    }
    Ok(())
}

/// A bot's name from its folder's, with nothing that would need escaping in a program or a command.
fn name_after(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let words = Vec::from_iter(name.split(is_separator).filter(|word| !word.is_empty()));
    let name = String::from_iter(words.join("-").chars().take(NAME_CHARS));
    if name.is_empty() { DEFAULT_NAME.to_owned() } else { name }
}

/// Each file of a new bot of this name, with its text.
pub fn kit_files(game: &Game, kit: &Kit, name: &str) -> Vec<(&'static str, String)> {
    let game_name = game.info.name;
    let manifest = format!("name = \"{DEFAULT_NAME}\"\ngame = \"{game_name}\"\n{}\n", kit.commands);
    let sources = kit.files.iter().chain(kit.support).map(|&(path, text)| (path, text.to_owned()));
    let all = sources.chain([("bot.toml", manifest), ("README.md", readme(game, kit))]);
    all.map(|(path, text)| (path, text.replace(DEFAULT_NAME, name))).collect()
}

fn readme(game: &Game, kit: &Kit) -> String {
    let game_name = game.info.name;
    let strategy = kit.strategy_file();
    let protocol = kit.protocol_file();
    let commands = first_commands(game, ".");
    let join = join_commands(kit);
    format!(
        "# {DEFAULT_NAME}\n\n\
         A bot for Botyard's `{game_name}`. \
         Your ideas go into `{strategy}`, and `{protocol}` speaks the protocol.\n\n\
         In this folder, check it, watch it play, and try a stronger opponent:\n\n\
         ```sh\n{commands}\n```\n\n\
         In the viewer, choose your bot to see what it was sent, printed and drew.\n\n\
         To play at a teacher's `botyard host {game_name}`, match after match, from any \
         network:\n\n\
         ```sh\nbotyard join HOST:PORT .\n```\n\n\
         The bot can also register by itself, without Botyard:\n\n\
         {join}"
    )
}

fn join_commands(kit: &Kit) -> String {
    let mut text = format!("```sh\n{}\n```\n", kit.join);
    if let Some(on_windows) = kit.join_on_windows {
        text += &format!("\nOn Windows, that is:\n\n```powershell\n{on_windows}\n```\n");
    }
    text
}
