//! A folder's `bot.toml`.

use std::ops::Range;
use std::path::Path;

use botyard_core::text::{clean_name, line_at};
use botyard_core::{BACKSLASH_IN_TOML, InputError};
use botyard_link::CommandLine;
use serde::Deserialize;
use toml::Spanned;

use super::steps::{ManifestLine, Plan, PlanCommand, PlanOrigin, StartMethod};
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::{PrepareError, Protocol, TargetGame, files};

/// The name of the file that says how to build and start a bot.
pub const MANIFEST: &str = "bot.toml";

/// The contents of a `bot.toml`.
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

impl Manifest {
    /// Where in the text the values lie that may hold a path.
    fn path_spans(&self) -> impl Iterator<Item = Range<usize>> {
        let commands = self.run.iter().chain(&self.build).map(Spanned::span);
        commands.chain(self.lua.iter().map(Spanned::span))
    }
}

/// Reads the plan in the `bot.toml` at `path`. `shown` is what the user calls all the files.
pub fn read(files: &dyn FileTree, path: &Path, shown: &str, game: &dyn TargetGame) -> Result<Plan> {
    let is_lone_file = Path::new(shown).ends_with(path);
    let file = if is_lone_file {
        shown.to_owned()
    } else {
        Path::new(shown).join(path).display().to_string()
    };
    let bytes = files.read(path).map_err(|error| PrepareError::reading(&file, &error))?;
    let text = files::to_text(&bytes).map_err(|error| error.within(&file))?;
    let manifest: Manifest = toml::from_str(&text)
        .map_err(|error| InputError::from_toml(&text, &error).within(&file))?;
    let line_of = |byte: usize| ManifestLine { file: file.clone(), number: line_at(&text, byte) };
    let to_plan_command = |command: Spanned<CommandLine>| PlanCommand {
        line: Some(line_of(command.span().start)),
        command: command.into_inner(),
    };

    if let Some(span) =
        manifest.path_spans().find(|span| has_path_read_as_escape(&text[span.clone()]))
    {
        return Err(line_of(span.start).error_at(BACKSLASH_IN_TOML.to_owned()).into());
    }
    if let Some(named) = manifest.game
        && !is_name_of(named.get_ref(), game)
    {
        let cause = format!("the bot plays `{named}`, not `{}`", game.name());
        return Err(line_of(named.span().start).error_at(cause).into());
    }
    let start = match (manifest.run, manifest.lua) {
        (Some(command), None) => StartMethod::Program {
            run: to_plan_command(command),
            protocol: Some(manifest.protocol),
        },
        (None, Some(main)) if game.takes_scripts() => {
            let line = Some(line_of(main.span().start));
            StartMethod::Lua { main: main.into_inner(), line }
        }
        (_, lua) => {
            let cause = no_way_to_start(lua.is_some(), game);
            let byte = lua.map_or(0, |main| main.span().start);
            return Err(line_of(byte).error_at(cause).into());
        }
    };
    Ok(Plan {
        name: manifest.name.as_deref().and_then(clean_name),
        build: manifest.build.map(to_plan_command),
        ..Plan::new(files::folder_of(path), start, PlanOrigin::Manifest)
    })
}

/// Whether the `bot.toml` at `path` says that it is for another game.
pub fn is_for_another_game(files: &dyn FileTree, path: &Path, game: &dyn TargetGame) -> bool {
    let bytes = files.read(path).unwrap_or_default();
    let table: toml::Table = toml::from_str(&files::to_code(&bytes)).unwrap_or_default();
    let Some(named) = table.get("game") else { return false };
    !is_name_of(named.as_str().unwrap_or_default(), game)
}

/// Whether a TOML string is like `"python src\new.py"`, in which TOML sees a line feed.
fn has_path_read_as_escape(literal: &str) -> bool {
    // Within quotes of the command's own, an escape may well be meant.
    let is_plain = literal.matches(['"', '\'']).eq(["\"", "\""]);
    let mut after_backslashes = literal.split(r"\\").flat_map(|part| part.split('\\').skip(1));
    let is_name = |rest: &str| {
        let after_escape = rest.strip_prefix(['b', 'e', 'f', 'n', 'r', 't']);
        after_escape.is_some_and(|rest| !rest.starts_with([' ', '"']))
    };
    is_plain && after_backslashes.any(is_name)
}

fn is_name_of(text: &str, game: &dyn TargetGame) -> bool {
    text.eq_ignore_ascii_case(game.name())
}

fn no_way_to_start(has_lua: bool, game: &dyn TargetGame) -> String {
    match (has_lua, game.takes_scripts()) {
        (true, true) => "a bot has either `run` or `lua`".to_owned(),
        (true, false) => format!("{} has no Lua bots; say how to start it with `run`", game.name()),
        (false, true) => "missing field `lua` or `run`".to_owned(),
        (false, false) => "missing field `run`".to_owned(),
    }
}
