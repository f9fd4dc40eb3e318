//! A bot that is ready to play.

use std::sync::Arc;

use botyard_core::{Fault, Level, Script};
use botyard_link::http::Url;
use botyard_link::{Network, Program};

use crate::error::Result;
use crate::folder::FolderBot;
use crate::instance::Instance;
use crate::names::Naming;
use crate::{Protocol, diagnosis, hints};

/// A bot that has been found, built and checked, and can take any number of seats.
#[derive(Debug, Clone)]
pub struct Bot {
    pub naming: Naming,
    pub kind: BotKind,
    /// The hash of its sources, of its Lua file, or of the file that its command runs.
    pub content_hash: Option<String>,
    /// The hash of its sources together with the libraries that its copy brings along, such as
    /// `node_modules`. It is `None` if there are no such libraries.
    pub hash_with_libraries: Option<String>,
    /// A sentence on what was found in a bot that has no `bot.toml` at its top.
    pub recognised: Option<String>,
    /// The end of what its build printed, if a copy of it was built.
    pub build_output: String,
}

/// How a bot takes part in a match.
#[derive(Debug, Clone)]
pub enum BotKind {
    /// One of the game's own bots.
    BuiltIn(Level),
    /// A program that Botyard starts for each match.
    Program(Executable, Protocol),
    /// A server that runs already.
    Url(Url, Network),
    /// Lua code, which the game runs.
    Script(Script),
}

/// Where a bot's program comes from.
#[derive(Debug, Clone)]
pub enum Executable {
    /// A command that the user has named with `run:` or `stdio:`.
    Command(Program),
    /// A program with files of its own.
    Folder(Arc<FolderBot>),
}

impl Bot {
    pub(crate) fn new(kind: BotKind) -> Self {
        Self {
            naming: Naming::default(),
            kind,
            content_hash: None,
            hash_with_libraries: None,
            recognised: None,
            build_output: String::new(),
        }
    }

    /// Makes one of the game's own bots.
    pub fn built_in(level: Level) -> Self {
        let naming = Naming { spec: level.to_string(), is_built_in: true, ..Naming::default() };
        Self { naming, ..Self::new(BotKind::BuiltIn(level)) }
    }

    /// Makes a bot that runs already, at this URL.
    pub fn at(url: Url, network: Network) -> Self {
        let naming = Naming { spec: url.to_string(), ..Naming::default() };
        Self { naming, ..Self::new(BotKind::Url(url, network)) }
    }

    /// Gives the bot a name, as `NAME=` does.
    pub fn named(mut self, name: &str) -> Self {
        self.naming.from_user = Some(name.to_owned());
        self
    }

    /// Gives what to call the bot until it has said its name.
    pub fn label(&self) -> String {
        self.naming.preferred_name()
    }

    /// Gives the URL of a bot that runs already. Such a bot can have only one seat at a time, as
    /// its messages name no match or seat.
    pub fn url(&self) -> Option<&Url> {
        match &self.kind {
            BotKind::Url(url, _) => Some(url),
            _ => None,
        }
    }

    /// The hash that covers the most of the bot.
    pub fn fullest_hash(&self) -> Option<&String> {
        self.hash_with_libraries.as_ref().or(self.content_hash.as_ref())
    }

    /// Whether it is a program with files of its own, but without a `bot.toml`.
    pub fn lacks_manifest(&self) -> bool {
        self.folder().is_some_and(|folder| !folder.has_manifest())
    }

    pub(crate) fn folder(&self) -> Option<&FolderBot> {
        match &self.kind {
            BotKind::Program(Executable::Folder(folder), _) => Some(folder),
            _ => None,
        }
    }

    /// Looks into a fault of its program, and gives a hint if the output points to one.
    /// An error shows that the fault was this machine's. It must not be called inside a runtime.
    pub fn diagnose(&self, fault: &Fault) -> Result<Option<String>> {
        let BotKind::Program(executable, protocol) = &self.kind else { return Ok(None) };
        if fault.exit_status.is_none() {
            return Ok(None);
        }
        let instance = executable.instance()?;
        diagnosis::check_machine(&instance.program, &fault.output)?;
        let folder = self.folder().map(FolderBot::root);
        Ok(hints::for_crash(&fault.output, *protocol, folder.as_deref()))
    }
}

impl Executable {
    /// Makes ready one start of the program. That may copy and even build, so it must not be called
    /// inside a runtime.
    pub fn instance(&self) -> Result<Instance> {
        match self {
            Self::Command(program) => Ok(Instance { program: program.clone(), workspace: None }),
            Self::Folder(folder) => folder.instance(),
        }
    }
}
