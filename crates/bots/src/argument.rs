//! Telling what an argument names: a built-in bot, a command, a URL, a path or a git revision.

use std::path::{Path, is_separator};

use botyard_core::text::{excerpt, printable};
use botyard_core::{InputError, Level};
use botyard_link::http::Url;
use botyard_link::{CommandLine, shell};

use crate::source::Source;
use crate::{Protocol, TargetGame, files, revision};

/// The prefix that marks a built-in bot.
pub const BUILT_IN: &str = "builtin:";

/// What an argument names.
#[derive(Clone)]
pub enum BotSpecKind {
    BuiltIn(Level),
    Command(CommandLine, Protocol),
    Url(Url),
    LuaFile,
    Files(Source),
}

/// What an argument means if it is not taken as a path.
pub struct OtherMeaning {
    /// The kind of thing that it names, for a message.
    description: &'static str,
    /// Another way to write it, which no file is likely to be called.
    spelling: String,
}

impl OtherMeaning {
    pub fn new(description: &'static str, spelling: String) -> Self {
        Self { description, spelling }
    }

    pub fn of(text: &str) -> Option<Self> {
        if text.parse::<Level>().is_ok() {
            return Some(Self::new("a built-in bot", format!("{BUILT_IN}{text}")));
        }
        if let Some(level) = text.strip_prefix(BUILT_IN) {
            return Some(Self::new("a built-in bot", level.to_owned()));
        }
        if let Some((prefix @ ("run" | "stdio"), command)) = text.split_once(':') {
            return Some(Self::new("a command", format!("{prefix}: {command}")));
        }
        if Url::is_meant_by(text) {
            return Some(Self::new("a URL", format!("{text}?")));
        }
        if text.strip_prefix('.').unwrap_or(text).starts_with(is_separator) {
            return None;
        }
        let (folder, revision) = revision::split(text)?;
        if !revision::is_in_repository(folder) {
            return None;
        }
        Some(Self::new("a git revision", format!("{}/@{revision}", folder.display())))
    }

    /// Makes the error for a text that has this meaning and is a path as well.
    pub fn ambiguous(&self, text: &str) -> InputError {
        let text = printable(text);
        let meaning = self.description;
        let path = shell::quote(&format!("./{text}")).into_owned();
        let spelling = shell::quote(&printable(&self.spelling)).into_owned();
        InputError::new(format!(
            "`{text}` is both a path and {meaning}. Write {path} for the path (or ./* for all \
             in this folder), and {spelling} for {meaning}"
        ))
    }
}

/// Splits `NAME=` off an argument. An `=` in a command or a path does not end a name.
pub fn split_name(argument: &str) -> (Option<&str>, &str) {
    match argument.split_once('=') {
        Some((name, text)) if !name.contains(':') && !name.contains(is_separator) => {
            (Some(name), text)
        }
        _ => (None, argument),
    }
}

/// Whether something, even a broken link, lies at this path.
pub fn exists(text: &str) -> bool {
    Path::new(text).symlink_metadata().is_ok()
}

pub fn parse_kind(text: &str, game: &dyn TargetGame) -> Result<BotSpecKind, InputError> {
    let command = |line: &str| {
        CommandLine::try_from(line.to_owned())
            .map_err(|error| error.within(excerpt(text.as_bytes())))
    };
    let path = Path::new(text);
    let kind = if let Ok(level) = text.parse() {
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
    } else if path.is_file() || (path.is_symlink() && !path.exists()) {
        BotSpecKind::Files(Source::of_file(path))
    } else if let Some((folder, revision)) = revision::split(text) {
        let folder = folder.to_owned();
        BotSpecKind::Files(Source::Revision { folder, revision: revision.to_owned() })
    } else {
        return Err(unknown_bot(text, game));
    };
    if let BotSpecKind::BuiltIn(level) = kind
        && !game.built_in_bots().contains(&level)
    {
        return Err(unknown_bot(text, game));
    }
    Ok(kind)
}

fn unknown_bot(text: &str, game: &dyn TargetGame) -> InputError {
    let mut valid = Vec::from_iter(game.built_in_bots().into_iter().map(Level::name));
    valid.extend(["a folder", "a zip file", "a source file", "run:COMMAND", "stdio:COMMAND"]);
    if game.takes_urls() {
        valid.push("http://HOST:PORT/PATH");
    }
    InputError::unknown("bot", text, valid)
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
