//! A bot that is a folder with a `bot.toml`.

mod build;
mod sources;

use std::path::Path;

use botyard_core::InputError;
use botyard_core::text::{clean_name, line_at};
use botyard_link::{CommandLine, Program};
use serde::Deserialize;
use toml::Spanned;

use crate::bot::Protocol;
use crate::files::read_text;
use sources::Sources;

const MANIFEST: &str = "bot.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    name: Option<String>,
    game: Option<Spanned<String>>,
    run: Spanned<CommandLine>,
    build: Option<Spanned<CommandLine>>,
    #[serde(default)]
    protocol: Protocol,
}

pub struct FolderBot {
    pub name: Option<String>,
    pub program: Program,
    pub protocol: Protocol,
    pub content_hash: String,
}

pub fn prepare(folder: &Path, game: &str) -> anyhow::Result<FolderBot> {
    let path = folder.join(MANIFEST);
    if !path.exists() {
        let cause = format!("the folder has no {MANIFEST} to say how to run it");
        return Err(InputError::new(cause).within(folder.display()).into());
    }
    let text = read_text(&path)?;
    let manifest: Manifest = toml::from_str(&text)
        .map_err(|error| InputError::from_toml(&text, &error).within(path.display()))?;
    let blame = |error: InputError, at| error.on_line(line_at(&text, at)).within(path.display());
    if let Some(other) = manifest.game.filter(|named| named.get_ref() != game) {
        let cause = format!("the bot plays `{other}`, not `{game}`");
        return Err(blame(InputError::new(cause), other.span().start).into());
    }

    let absolute = std::path::absolute(folder)?;
    let runnable = |command: &Spanned<CommandLine>| {
        let program = Program { command: command.get_ref().clone(), folder: absolute.clone() };
        program.check_exists().map_err(|error| blame(error, command.span().start))?;
        Ok::<_, InputError>(program)
    };
    let sources = match &manifest.build {
        Some(command) => build::ensure_built(folder, || runnable(command))?,
        None => Sources::read(folder)?,
    };
    Ok(FolderBot {
        name: manifest.name.as_deref().and_then(clean_name),
        program: runnable(&manifest.run)?,
        protocol: manifest.protocol,
        content_hash: sources.hash(),
    })
}
