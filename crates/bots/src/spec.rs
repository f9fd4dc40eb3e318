//! A bot as a user names it on the command line.

use std::fmt;
use std::path::Path;

use botyard_core::text::{clean_name, excerpt, printable};
use botyard_core::{InputError, Level};
use botyard_link::http::Url;
use botyard_link::sandbox::Files;
use botyard_link::{CommandLine, Network, Program, toolchain};

use crate::bot::{BotKind, Executable};
use crate::error::Result;
use crate::names::{Location, Naming};
use crate::source::Source;
use crate::{
    Bot, Game, PrepareError, PrepareOptions, Protocol, Sandboxed, files, folder, revision,
    startable,
};

const BUILT_IN: &str = "builtin:";

/// A parsed argument. The bot may still fail to build or to start.
pub struct BotSpec<'a> {
    /// From `NAME=`.
    name: Option<String>,
    /// What follows the name.
    text: &'a str,
    kind: BotSpecKind,
}

enum BotSpecKind {
    BuiltIn(Level),
    Command(CommandLine, Protocol),
    Url(Url),
    LuaFile,
    Files(Source),
}

impl<'a> BotSpec<'a> {
    pub fn parse(argument: &'a str, game: &dyn Game) -> std::result::Result<Self, InputError> {
        let (name, text) = split_name(argument);
        if let Some(name) = name
            && exists(argument)
        {
            return Err(ambiguous(argument, "a bot under a name", &format!("{name} ={text}")));
        }
        if let Some((meaning, spelling)) = other_meaning(text)
            && exists(text)
        {
            return Err(ambiguous(text, meaning, &spelling));
        }
        let kind = parse_kind(text, game)?;
        // A shell's completion adds the slash, and its patterns do not.
        let text = match text.strip_suffix('/') {
            Some(bare) if exists(bare) && Self::is_plain_path(bare) => bare,
            _ => text,
        };
        Ok(Self { name: name.and_then(clean_name), text, kind })
    }

    /// Whether this can mean nothing but a path, and so needs no `./` in front.
    pub fn is_plain_path(text: &str) -> bool {
        !text.starts_with('-') && split_name(text).0.is_none() && other_meaning(text).is_none()
    }

    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| printable(self.text).into())
    }

    /// Whether it is a folder, a zip file or a source file, which a tournament would sandbox.
    pub fn has_files(&self) -> bool {
        matches!(self.kind, BotSpecKind::Files(_))
    }

    /// What to call it if it cannot be prepared.
    pub fn naming(&self) -> Naming {
        let location = match &self.kind {
            BotSpecKind::Files(source) => source.location(),
            BotSpecKind::LuaFile => Some(Location::of(Path::new(self.text), None)),
            _ => None,
        };
        let is_built_in = matches!(self.kind, BotSpecKind::BuiltIn(_));
        let spec = printable(self.text.strip_prefix(BUILT_IN).unwrap_or(self.text)).into();
        Naming { chosen: self.name.clone(), is_built_in, location, spec, ..Naming::default() }
    }

    /// Builds it if it needs that, and checks that it can start.
    pub fn prepare(&self, game: &dyn Game, options: &PrepareOptions) -> Result<Bot> {
        let bot = match &self.kind {
            BotSpecKind::BuiltIn(level) => Bot::built_in(*level),
            BotSpecKind::Url(url) => Bot::at(url.clone(), Network::Open),
            BotSpecKind::Command(command, protocol) => prepare_command(command, *protocol, options)
                .map_err(|error| error.within(&excerpt(self.text.as_bytes())))?,
            BotSpecKind::LuaFile => {
                let script = files::read_script(Path::new(self.text))
                    .map_err(|error| PrepareError::reading(self.text, &error))?;
                let content_hash = Some(blake3::hash(script.code.as_bytes()).to_string());
                Bot { content_hash, ..Bot::new(BotKind::Script(script)) }
            }
            BotSpecKind::Files(source) => folder::prepare(source, self.text, game, options, None)?,
        };
        if let Some(recognised) = &bot.recognised {
            tracing::info!("{}: {recognised}", printable(self.text));
        }
        Ok(self.name(bot))
    }

    /// Under other options. What was found out about it the first time still holds.
    pub fn prepare_again(
        &self,
        game: &dyn Game,
        options: &PrepareOptions,
        first: &Bot,
    ) -> Result<Bot> {
        let (BotSpecKind::Files(source), BotKind::Program(_, protocol)) = (&self.kind, &first.kind)
        else {
            return self.prepare(game, options);
        };
        Ok(self.name(folder::prepare(source, self.text, game, options, Some(*protocol))?))
    }

    fn name(&self, bot: Bot) -> Bot {
        let naming = Naming { written: bot.naming.written.clone(), ..self.naming() };
        Bot { naming, ..bot }
    }
}

impl fmt::Display for BotSpec<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "{name}=")?;
        }
        f.write_str(&printable(self.text))
    }
}

/// An `=` in a command or a path does not end a name.
fn split_name(argument: &str) -> (Option<&str>, &str) {
    match argument.split_once('=') {
        Some((name, text)) if !name.contains([':', '/']) => (Some(name), text),
        _ => (None, argument),
    }
}

fn exists(text: &str) -> bool {
    Path::new(text).symlink_metadata().is_ok()
}

/// What the text means if it is no path, and another way to write that.
fn other_meaning(text: &str) -> Option<(&'static str, String)> {
    if text.parse::<Level>().is_ok() {
        return Some(("a built-in bot", format!("{BUILT_IN}{text}")));
    }
    match text.split_once(':') {
        Some(("builtin", level)) => Some(("a built-in bot", level.to_owned())),
        Some((prefix @ ("run" | "stdio"), command)) => {
            Some(("a command", format!("{prefix}: {command}")))
        }
        _ if Url::is_meant_by(text) => Some(("a URL", format!("{text}?"))),
        _ if text.starts_with("./") || text.starts_with('/') => None,
        _ => {
            let (folder, revision) = revision::split(text)?;
            let spelling = format!("{}/@{revision}", folder.display());
            revision::is_in_repository(folder).then_some(("a git revision", spelling))
        }
    }
}

fn ambiguous(text: &str, meaning: &str, spelling: &str) -> InputError {
    let text = printable(text);
    let spelling = printable(spelling);
    InputError::new(format!(
        "`{text}` is both a path and {meaning}. Write './{text}' for the path (or ./* for all \
         in this folder), and '{spelling}' for {meaning}"
    ))
}

fn parse_kind(text: &str, game: &dyn Game) -> std::result::Result<BotSpecKind, InputError> {
    let command = |line: &str| {
        CommandLine::try_from(line.to_owned())
            .map_err(|error| error.within(excerpt(text.as_bytes())))
    };
    let path = Path::new(text);
    Ok(if let Ok(level) = text.parse() {
        BotSpecKind::BuiltIn(level)
    } else if let Some(level) = text.strip_prefix(BUILT_IN) {
        BotSpecKind::BuiltIn(level.parse()?)
    } else if let Some(line) = text.strip_prefix("run:") {
        BotSpecKind::Command(command(line)?, Protocol::Native)
    } else if let Some(line) = text.strip_prefix("stdio:") {
        BotSpecKind::Command(command(line)?, Protocol::Stdio)
    } else if Url::is_meant_by(text) {
        if !game.takes_urls() {
            let cause = format!("{} bots do not speak HTTP, so none has a URL", game.name());
            return Err(InputError::new(cause));
        }
        BotSpecKind::Url(text.parse()?)
    } else if path.is_dir() {
        BotSpecKind::Files(Source::Folder(path.to_owned()))
    } else if files::has_extension(path, &["lua"]) && game.takes_scripts() {
        BotSpecKind::LuaFile
    } else if path.is_file() || path.is_symlink() && !path.exists() {
        BotSpecKind::Files(Source::of_file(path))
    } else if let Some((folder, revision)) = revision::split(text) {
        let folder = folder.to_owned();
        BotSpecKind::Files(Source::Revision { folder, revision: revision.to_owned() })
    } else {
        return Err(unknown_bot(text, game));
    })
}

fn unknown_bot(text: &str, game: &dyn Game) -> InputError {
    let mut valid = Vec::from(Level::ALL.map(Level::name));
    valid.extend(["a folder", "a zip file", "a source file", "run:COMMAND", "stdio:COMMAND"]);
    if game.takes_urls() {
        valid.push("http://HOST:PORT/PATH");
    }
    InputError::unknown("bot", text, valid)
}

fn prepare_command(
    command: &CommandLine,
    protocol: Protocol,
    options: &PrepareOptions,
) -> Result<Bot> {
    let here = Path::new(".");
    let command = command.clone().with_python(toolchain::python());
    startable::check(&command, here)?;
    let content_hash = command.own_file(here).and_then(|path| files::hash(&path).ok());
    let mut program = Program::new(command, here.to_owned());
    if options.sandboxed == Sandboxed::Programs {
        program.sandbox = Some(options.sandbox(Files::Script)?);
    }
    let kind = BotKind::Program(Executable::Command(program), protocol);
    Ok(Bot { content_hash, ..Bot::new(kind) })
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
