//! A bot that is a folder with a `bot.toml`.

mod build;
mod sources;

use std::collections::BTreeMap;
use std::path::Path;

use botyard_core::InputError;
use botyard_core::text::{clean_name, line_at};
use botyard_link::{CommandLine, Program};
use botyard_referee::Script;
use serde::Deserialize;
use toml::Spanned;

use crate::AnyGame;
use crate::bot::{Kind, Protocol};
use crate::files::{self, read_text};
use sources::Sources;

pub(crate) const MANIFEST: &str = "bot.toml";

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

pub(crate) struct FolderBot {
    pub name: Option<String>,
    pub kind: Kind,
    pub content_hash: String,
}

pub(crate) fn prepare(folder: &Path, game: &dyn AnyGame) -> anyhow::Result<FolderBot> {
    let path = folder.join(MANIFEST);
    if !path.exists() {
        let cause = format!("the folder has no {MANIFEST} to say how to run it");
        return Err(InputError::new(cause).within(folder.display()).into());
    }
    let text = read_text(&path)?;
    let manifest: Manifest = toml::from_str(&text)
        .map_err(|error| InputError::from_toml(&text, &error).within(path.display()))?;
    let blame = |error: InputError, at| error.on_line(line_at(&text, at)).within(path.display());
    if let Some(other) = manifest.game.filter(|named| named.get_ref() != game.info().name) {
        let cause = format!("the bot plays `{other}`, not `{}`", game.info().name);
        return Err(blame(InputError::new(cause), other.span().start).into());
    }

    let absolute = std::path::absolute(folder)?;
    let runnable = |command: &Spanned<CommandLine>| {
        let program = Program::new(command.get_ref().clone(), absolute.clone());
        program.check_exists().map_err(|error| blame(error, command.span().start))?;
        Ok::<_, InputError>(program)
    };
    let sources = match &manifest.build {
        Some(command) => build::ensure_built(folder, || runnable(command))?,
        None => Sources::read(folder)?,
    };
    let kind = match (&manifest.run, &manifest.lua) {
        (Some(command), None) => Kind::Program(runnable(command)?, manifest.protocol),
        (None, Some(main)) if game.takes_scripts() => Kind::Script(
            read_lua(folder, main.get_ref())
                .map_err(|error| blame(InputError::new(error), main.span().start))?,
        ),
        (_, Some(main)) => {
            let cause = match game.takes_scripts() {
                true => "a bot has either `run` or `lua`".to_owned(),
                false => {
                    format!("{} has no Lua bots; say how to start it with `run`", game.info().name)
                }
            };
            return Err(blame(InputError::new(cause), main.span().start).into());
        }
        (None, None) => {
            let wanted = if game.takes_scripts() { "`lua` or `run`" } else { "`run`" };
            return Err(blame(InputError::new(format!("missing field {wanted}")), 0).into());
        }
    };
    Ok(FolderBot {
        name: manifest.name.as_deref().and_then(clean_name),
        kind,
        content_hash: sources.hash(),
    })
}

/// The main file, with all the Lua files in the folder as its modules.
pub(crate) fn read_lua(folder: &Path, main: &str) -> Result<Script, InputError> {
    const MAX_BYTES: usize = 8 << 20;
    let (mut modules, mut bytes) = (BTreeMap::new(), 0);
    for path in Sources::read(folder)?.files.into_keys().filter(|it| files::is_lua(Path::new(it))) {
        let code = files::read_script(&folder.join(&path))?.code;
        bytes += code.len();
        if bytes > MAX_BYTES {
            return Err(InputError::new(format!(
                "its Lua files are over the limit of {} MiB",
                MAX_BYTES >> 20
            )));
        }
        modules.insert(path, code);
    }
    let file = main.trim_start_matches("./").to_owned();
    let code = modules
        .get(&file)
        .ok_or_else(|| InputError::unknown("Lua file", main, modules.keys()))?
        .clone();
    Ok(Script { file, code, modules })
}
