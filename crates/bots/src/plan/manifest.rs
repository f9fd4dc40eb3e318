//! A folder's `bot.toml`.

use std::path::Path;

use botyard_core::InputError;
use botyard_core::text::{clean_name, line_at};
use botyard_link::CommandLine;
use serde::Deserialize;
use toml::Spanned;

use super::{FileTree, ManifestLine, Plan, PlanCommand, PlanOrigin, StartMethod};
use crate::error::Result;
use crate::{Game, PrepareError, Protocol, files};

pub const MANIFEST: &str = "bot.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    name: Option<String>,
    game: Option<Spanned<String>>,
    run: Option<Spanned<CommandLine>>,
    lua: Option<Spanned<String>>,
    build: Option<Spanned<CommandLine>>,
    #[serde(default)]
    protocol: Protocol,
}

/// The plan of the `bot.toml` at `path`. `shown` is what the user calls all the files.
pub fn read(files: &dyn FileTree, path: &Path, shown: &str, game: &dyn Game) -> Result<Plan> {
    let file = Path::new(shown).join(path).display().to_string();
    let bytes = files.read(path).map_err(|error| PrepareError::reading(&file, &error))?;
    let text = files::to_text(&bytes).map_err(|error| error.within(&file))?;
    let manifest: Manifest = toml::from_str(&text)
        .map_err(|error| InputError::from_toml(&text, &error).within(&file))?;
    let line = |byte: usize| ManifestLine { file: file.clone(), number: line_at(&text, byte) };
    let step = |command: Spanned<CommandLine>| PlanCommand {
        line: Some(line(command.span().start)),
        command: command.into_inner(),
    };

    if let Some(other) = manifest.game.filter(|other| !names(other.get_ref(), game)) {
        let cause = format!("the bot plays `{other}`, not `{}`", game.name());
        return Err(line(other.span().start).error_at(cause).into());
    }
    let start = match (manifest.run, manifest.lua) {
        (Some(command), None) => StartMethod::Program(step(command), Some(manifest.protocol)),
        (None, Some(main)) if game.takes_scripts() => {
            StartMethod::Lua { line: Some(line(main.span().start)), main: main.into_inner() }
        }
        (_, lua) => {
            let cause = no_way_to_start(lua.is_some(), game);
            return Err(line(lua.map_or(0, |main| main.span().start)).error_at(cause).into());
        }
    };
    Ok(Plan {
        name: manifest.name.as_deref().and_then(clean_name),
        build: manifest.build.map(step),
        ..Plan::new(files::folder_of(path), start, PlanOrigin::Manifest)
    })
}

/// Whether the `bot.toml` at `path` says that it is for another game.
pub fn is_for_another_game(files: &dyn FileTree, path: &Path, game: &dyn Game) -> bool {
    let text = files::to_code(&files.read(path).unwrap_or_default());
    let table: toml::Table = toml::from_str(&text).unwrap_or_default();
    table.get("game").is_some_and(|named| !names(named.as_str().unwrap_or_default(), game))
}

fn names(text: &str, game: &dyn Game) -> bool {
    text.eq_ignore_ascii_case(game.name())
}

fn no_way_to_start(has_lua: bool, game: &dyn Game) -> String {
    match (has_lua, game.takes_scripts()) {
        (true, true) => "a bot has either `run` or `lua`".to_owned(),
        (true, false) => format!("{} has no Lua bots; say how to start it with `run`", game.name()),
        (false, true) => "missing field `lua` or `run`".to_owned(),
        (false, false) => "missing field `run`".to_owned(),
    }
}
