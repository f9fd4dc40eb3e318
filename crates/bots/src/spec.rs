//! A bot as a user names it on the command line, and how each kind of bot is prepared.

use std::fmt;
use std::path::{Path, is_separator};

use botyard_core::InputError;
use botyard_core::text::{clean_name, excerpt, printable};
use botyard_link::sandbox::Files;
use botyard_link::{CommandLine, Network, Program, toolchain};

use crate::argument::{BUILT_IN, BotSpecKind, OtherMeaning, exists, parse_kind, split_name};
use crate::bot::{BotKind, Executable};
use crate::error::Result;
use crate::names::{Location, Naming};
use crate::{
    Bot, PrepareError, PrepareOptions, Protocol, Sandboxed, TargetGame, files, folder, startable,
};

/// A parsed argument. The bot may still fail to build or to start.
pub struct BotSpec<'a> {
    /// The name that the user has chosen with `NAME=`.
    pub(crate) name: Option<String>,
    /// The rest of the argument.
    pub(crate) text: &'a str,
    pub(crate) kind: BotSpecKind,
}

impl<'a> BotSpec<'a> {
    /// Reads an argument. One that could mean both a path and something else is refused.
    pub fn parse(
        argument: &'a str,
        game: &dyn TargetGame,
    ) -> std::result::Result<Self, InputError> {
        let (name, text) = split_name(argument);
        if let Some(name) = name
            && exists(argument)
        {
            let meaning = OtherMeaning::new("a bot under a name", format!("{name} ={text}"));
            return Err(meaning.ambiguous(argument));
        }
        if let Some(meaning) = OtherMeaning::of(text)
            && exists(text)
        {
            return Err(meaning.ambiguous(text));
        }
        let kind = parse_kind(text, game)?;
        // A shell's completion adds the slash, and its patterns do not.
        let text = match text.strip_suffix(is_separator) {
            Some(bare) if exists(bare) && Self::is_plain_path(bare) => bare,
            _ => text,
        };
        Ok(Self { name: name.and_then(clean_name), text, kind })
    }

    /// Whether this can mean nothing but a path, and so needs no `./` in front.
    pub fn is_plain_path(text: &str) -> bool {
        let (name, _) = split_name(text);
        !text.starts_with('-') && name.is_none() && OtherMeaning::of(text).is_none()
    }

    /// Gives the chosen name, or else the argument, for a message.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| printable(self.text).into())
    }

    /// Whether it is a folder, a zip file or a source file, which a tournament would sandbox.
    pub fn has_files(&self) -> bool {
        matches!(self.kind, BotSpecKind::Files(_))
    }

    /// Whether the user has chosen its name, with `NAME=`.
    pub fn is_named(&self) -> bool {
        self.name.is_some()
    }

    /// Gives all that is known of the bot's name before the bot is prepared.
    pub fn naming(&self) -> Naming {
        let location = match &self.kind {
            BotSpecKind::Files(source) => source.location(),
            BotSpecKind::LuaFile => Some(Location::of(Path::new(self.text), None)),
            _ => None,
        };
        let is_built_in = matches!(self.kind, BotSpecKind::BuiltIn(_));
        let without_prefix = self.text.strip_prefix(BUILT_IN).unwrap_or(self.text);
        let spec = printable(without_prefix).into();
        Naming { from_user: self.name.clone(), is_built_in, location, spec, ..Naming::default() }
    }

    /// Builds the bot if it needs that, and checks that it can start. A program that has no
    /// `bot.toml` is also run once, to find out which protocol it speaks.
    pub fn prepare(&self, game: &dyn TargetGame, options: &PrepareOptions) -> Result<Bot> {
        let bot = self.prepare_silently(game, options)?;
        if let Some(recognised) = &bot.recognised {
            tracing::info!("{}: {recognised}", printable(self.text));
        }
        Ok(bot)
    }

    pub(crate) fn prepare_silently(
        &self,
        game: &dyn TargetGame,
        options: &PrepareOptions,
    ) -> Result<Bot> {
        let bot = match &self.kind {
            BotSpecKind::BuiltIn(level) => Bot::built_in(*level),
            BotSpecKind::Url(url) => Bot::at(url.clone(), Network::Open),
            BotSpecKind::Command(command, protocol) => prepare_command(command, *protocol, options)
                .map_err(|error| error.within(&excerpt(self.text.as_bytes())))?,
            BotSpecKind::LuaFile => prepare_lua_file(self.text)?,
            BotSpecKind::Files(source) => folder::prepare(source, self.text, game, options, None)?,
        };
        Ok(self.with_naming(bot))
    }

    /// Prepares the bot under other options. The protocol that was found for `first` still holds.
    pub fn prepare_again(
        &self,
        game: &dyn TargetGame,
        options: &PrepareOptions,
        first: &Bot,
    ) -> Result<Bot> {
        if let BotSpecKind::Files(source) = &self.kind
            && let BotKind::Program(_, protocol) = &first.kind
        {
            let bot = folder::prepare(source, self.text, game, options, Some(*protocol))?;
            return Ok(self.with_naming(bot));
        }
        self.prepare(game, options)
    }

    fn with_naming(&self, bot: Bot) -> Bot {
        let naming = Naming { from_manifest: bot.naming.from_manifest.clone(), ..self.naming() };
        Bot { naming, ..bot }
    }
}

impl Bot {
    /// Parses an argument, and prepares the bot in place and with the user's rights.
    pub fn prepare(argument: &str, game: &dyn TargetGame) -> Result<Self> {
        BotSpec::parse(argument, game)?.prepare(game, &PrepareOptions::default())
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

fn prepare_lua_file(path: &str) -> Result<Bot> {
    let script =
        files::read_script(Path::new(path)).map_err(|error| PrepareError::reading(path, &error))?;
    let content_hash = Some(blake3::hash(script.code.as_bytes()).to_string());
    Ok(Bot { content_hash, ..Bot::new(BotKind::Script(script)) })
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
    if options.sandboxed == Sandboxed::AllPrograms {
        program.sandbox = Some(options.sandbox(Files::Script)?);
    }
    let kind = BotKind::Program(Executable::Command(program), protocol);
    Ok(Bot { content_hash, ..Bot::new(kind) })
}
