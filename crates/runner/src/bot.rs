//! From a bot as a user names it to one that is ready to be launched.

use std::fmt;
use std::path::Path;

use botyard_core::InputError;
use botyard_core::text::{clean_name, excerpt, printable};
use botyard_link::http::Url;
use botyard_link::sandbox::Files;
use botyard_link::{CommandLine, Network, Program};
use botyard_referee::{Level, Script};
use serde::Deserialize;

use crate::{AnyGame, Handling, files, folder};

#[derive(Debug, Clone)]
pub struct Bot {
    /// As the user wrote it, without its `NAME=`.
    pub spec: String,
    /// From `NAME=` or `bot.toml`. It wins over the name that the bot gives.
    pub name: Option<String>,
    /// The hash of a folder's sources, of a Lua file, or of the file that a command runs.
    pub content_hash: Option<String>,
    pub(crate) kind: Kind,
    pub(crate) origin: Option<folder::Origin>,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    BuiltIn(Level),
    Program(Program, Protocol),
    Url(Url, Network),
    Script(Script),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    /// The game's own.
    #[default]
    Native,
    Stdio,
}

/// A bot as a user has named it. It may still fail to build or to start.
pub struct Named<'a> {
    pub name: Option<String>,
    pub spec: &'a str,
    form: Form,
}

enum Form {
    BuiltIn(Level),
    Command(CommandLine, Protocol),
    Url(Url),
    Folder,
    LuaFile,
    /// Such as a README among submissions. It is there, but cannot play.
    OtherFile,
}

impl<'a> Named<'a> {
    pub fn read(named_spec: &'a str, game: &dyn AnyGame) -> Result<Self, InputError> {
        let (name, spec) = split_name(named_spec);
        let command = |text: &str| {
            CommandLine::try_from(text.to_owned())
                .map_err(|error| error.within(excerpt(spec.as_bytes())))
        };
        let form = if let Ok(level) = spec.parse() {
            Form::BuiltIn(level)
        } else if let Some(text) = spec.strip_prefix("run:") {
            Form::Command(command(text)?, Protocol::Native)
        } else if let Some(text) = spec.strip_prefix("stdio:") {
            Form::Command(command(text)?, Protocol::Stdio)
        } else if Url::is_meant_by(spec) {
            if !game.takes_urls() {
                let game = game.info().name;
                return Err(InputError::new(format!(
                    "{game} bots do not speak HTTP, so none has a URL"
                )));
            }
            Form::Url(spec.parse()?)
        } else if folder::is_meant_by(spec) {
            Form::Folder
        } else if files::is_lua(Path::new(spec)) && game.takes_scripts() {
            Form::LuaFile
        } else if Path::new(spec).is_file() {
            Form::OtherFile
        } else {
            return Err(unknown_bot(spec, game));
        };
        // A shell's completion adds the slash, and its patterns do not.
        let bare =
            spec.strip_suffix('/').filter(|it| matches!(form, Form::Folder) && !it.is_empty());
        let spec = bare.filter(|bare| bare.parse::<Level>().is_err()).unwrap_or(spec);
        Ok(Self { name: name.and_then(clean_name), spec, form })
    }

    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| printable(self.spec).into())
    }

    /// Builds it if it is a folder that needs it, and checks that it can run.
    pub fn prepare(&self, game: &dyn AnyGame, handling: &Handling) -> anyhow::Result<Bot> {
        let spec = self.spec;
        let bot = match &self.form {
            Form::BuiltIn(level) => Bot::built_in(*level),
            Form::Url(url) => Bot::new(spec, Kind::Url(url.clone(), Network::Open)),
            Form::Folder => folder::prepare(spec, game, handling)?,
            Form::Command(command, protocol) => {
                let program = Program::new(command.clone(), ".".into());
                check_exists(&program).map_err(|error| error.within(excerpt(spec.as_bytes())))?;
                let own_file = command.own_file(&program.folder);
                let content_hash = own_file.and_then(|path| files::hash(&path).ok());
                let program = Program { sandbox: handling.sandbox(Files::Script)?, ..program };
                Bot { content_hash, ..Bot::new(spec, Kind::Program(program, *protocol)) }
            }
            Form::OtherFile => {
                return Err(InputError::new(format!(
                    "`{spec}` is a file; name a folder with a bot.toml, or say how to start it, \
                     as in 'run:python3 bot.py' or 'stdio:python3 bot.py'"
                ))
                .into());
            }
            Form::LuaFile => {
                let script = files::read_script(Path::new(spec))?;
                let content_hash = Some(blake3::hash(script.code.as_bytes()).to_string());
                Bot { content_hash, ..Bot::new(spec, Kind::Script(script)) }
            }
        };
        Ok(Bot { name: self.name.clone().or(bot.name), ..bot })
    }
}

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.iter().try_for_each(|name| write!(f, "{name}="))?;
        f.write_str(&printable(self.spec))
    }
}

impl Bot {
    pub(crate) fn new(spec: &str, kind: Kind) -> Self {
        Self { spec: printable(spec).into(), name: None, content_hash: None, kind, origin: None }
    }

    /// Where it lies, and with the user's rights.
    pub fn prepare(named_spec: &str, game: &dyn AnyGame) -> anyhow::Result<Self> {
        Named::read(named_spec, game)?.prepare(game, &Handling::default())
    }

    pub fn built_in(level: Level) -> Self {
        Self::new(&level.to_string(), Kind::BuiltIn(level))
    }

    pub fn at(url: Url, network: Network) -> Self {
        Self::new(&url.to_string(), Kind::Url(url, network))
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.kind, Kind::BuiltIn(_))
    }

    /// Where the bot runs already. Its messages name no match or seat, so it can have only one.
    pub fn url(&self) -> Option<&Url> {
        match &self.kind {
            Kind::Url(url, _) => Some(url),
            _ => None,
        }
    }

    /// What to call the bot until it gives a name.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.spec)
    }

    /// The end of what its build printed, if a copy of it was built.
    pub fn build_output(&self) -> &str {
        self.origin.as_ref().map_or("", |origin| &origin.build_output)
    }
}

/// Catches a missing interpreter or a wrong path before any match starts.
pub(crate) fn check_exists(Program { command, folder, .. }: &Program) -> Result<(), InputError> {
    let name = command.program();
    if which::which_in(name, std::env::var_os("PATH"), folder).is_ok() {
        return match command.script() {
            Some(script) if !folder.join(script).exists() => {
                Err(InputError::new(format!("cannot run `{script}`: there is no such file")))
            }
            _ => Ok(()),
        };
    }
    let is_path = Path::new(name).components().count() > 1;
    let cause = match (is_path, folder.join(name).is_file()) {
        (true, true) => "it is not executable; name its interpreter, or chmod +x it".to_owned(),
        (true, false) => "there is no such file".to_owned(),
        (false, true) => format!("it is not on PATH; name its interpreter, or write ./{name}"),
        (false, false) => "it is not installed, or not on PATH".to_owned(),
    };
    Err(InputError::new(format!("cannot run `{name}`: {cause}")))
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

fn unknown_bot(spec: &str, game: &dyn AnyGame) -> InputError {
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
