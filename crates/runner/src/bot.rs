//! From a bot as a user names it to one that is ready to be launched.

use std::path::Path;

use botyard_core::InputError;
use botyard_core::text::{clean_name, excerpt, printable};
use botyard_link::http::Url;
use botyard_link::sandbox::View;
use botyard_link::{CommandLine, Program};
use botyard_referee::{Level, Script};
use serde::{Deserialize, Serialize};

use crate::{AnyGame, Handling, files, folder};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bot {
    /// As the user wrote it, without its `NAME=`.
    pub spec: String,
    /// From `NAME=` or `bot.toml`. It wins over the name that the bot gives.
    pub name: Option<String>,
    /// The hash of a folder's sources, or of a Lua file.
    pub content_hash: Option<String>,
    pub(crate) kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    BuiltIn(Level),
    Program(Program, Protocol),
    Url(Url),
    Script(Script),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    /// The game's own.
    #[default]
    Native,
    Stdio,
}

impl Bot {
    /// Reads a bot's spec, builds it if it is a folder that needs it, and checks that it can run.
    pub fn prepare(named_spec: &str, game: &dyn AnyGame) -> anyhow::Result<Self> {
        Self::prepare_as(&Handling::default(), named_spec, game)
    }

    pub fn prepare_as(
        handling: &Handling,
        named_spec: &str,
        game: &dyn AnyGame,
    ) -> anyhow::Result<Self> {
        let (name, spec) = split_name(named_spec);
        let bot =
            |kind| Self { spec: printable(spec).into(), name: None, content_hash: None, kind };
        let command = |text: &str, protocol| {
            let program =
                program_here(text).map_err(|error| error.within(excerpt(spec.as_bytes())))?;
            let sandbox = handling.sandbox(View::Script)?;
            anyhow::Ok(bot(Kind::Program(Program { sandbox, ..program }, protocol)))
        };
        let mut prepared = if let Ok(level) = spec.parse() {
            Self::built_in(level)
        } else if let Some(text) = spec.strip_prefix("run:") {
            command(text, Protocol::Native)?
        } else if let Some(text) = spec.strip_prefix("stdio:") {
            command(text, Protocol::Stdio)?
        } else if Url::is_meant_by(spec) {
            if !game.takes_urls() {
                let cause =
                    format!("{} bots do not speak HTTP, so none has a URL", game.info().name);
                return Err(InputError::new(cause).into());
            }
            bot(Kind::Url(spec.parse()?))
        } else if folder::is_meant_by(spec) {
            let folder = folder::prepare(spec, game, handling)?;
            Self { name: folder.name, content_hash: Some(folder.content_hash), ..bot(folder.kind) }
        } else if files::is_lua(Path::new(spec)) && game.takes_scripts() {
            let script = files::read_script(Path::new(spec))?;
            let content_hash = Some(blake3::hash(script.code.as_bytes()).to_string());
            Self { content_hash, ..bot(Kind::Script(script)) }
        } else {
            return Err(unknown_bot(spec, game).into());
        };
        prepared.name = name.and_then(clean_name).or(prepared.name);
        Ok(prepared)
    }

    pub fn built_in(level: Level) -> Self {
        Self { spec: level.to_string(), name: None, content_hash: None, kind: Kind::BuiltIn(level) }
    }

    /// Where the bot runs already. Its messages name no match or seat, so it can have only one.
    pub fn url(&self) -> Option<&Url> {
        match &self.kind {
            Kind::Url(url) => Some(url),
            _ => None,
        }
    }

    /// What to call the bot until it gives a name.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.spec)
    }
}

/// An `=` in a command or a path does not end a name.
pub(crate) fn split_name(named_spec: &str) -> (Option<&str>, &str) {
    match named_spec.split_once('=') {
        Some((name, spec)) if !name.contains([':', '/']) && !Path::new(named_spec).is_dir() => {
            (Some(name), spec)
        }
        _ => (None, named_spec),
    }
}

fn program_here(text: &str) -> Result<Program, InputError> {
    let program = Program::new(CommandLine::try_from(text.to_owned())?, ".".into());
    program.check_exists()?;
    Ok(program)
}

fn unknown_bot(spec: &str, game: &dyn AnyGame) -> InputError {
    if Path::new(spec).is_file() {
        return InputError::new(format!(
            "`{spec}` is a file; name a folder with a bot.toml, or say how to start it, \
             as in 'run:python3 bot.py' or 'stdio:python3 bot.py'"
        ));
    }
    let others = ["a folder with a bot.toml", "run:COMMAND", "stdio:COMMAND"].into_iter();
    let others = others.chain(game.takes_urls().then_some("http://HOST:PORT/PATH"));
    let others = others.chain(game.takes_scripts().then_some("FILE.lua")).map(str::to_owned);
    InputError::unknown("bot", spec, Level::ALL.iter().map(Level::to_string).chain(others))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_word_before_the_equals_sign_is_a_name() {
        assert_eq!(split_name("Ada L.=run:bot --x=1"), (Some("Ada L."), "run:bot --x=1"));
        assert_eq!(split_name("run:bot --x=1"), (None, "run:bot --x=1"));
        assert_eq!(split_name("./a=b"), (None, "./a=b"));
    }
}
