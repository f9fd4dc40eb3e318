//! A bot that is ready to play, and one start of it.

use std::sync::Arc;

use botyard_core::{Fault, Level, Script};
use botyard_link::http::Url;
use botyard_link::{Network, Program};

use crate::error::Result;
use crate::folder::{FolderBot, Workspace};
use crate::names::Naming;
use crate::{BotSpec, Game, MachineFault, PrepareOptions, Protocol, diagnosis, hints};

#[derive(Debug, Clone)]
pub struct Bot {
    pub naming: Naming,
    pub kind: BotKind,
    /// The hash of its sources, of its Lua file, or of the file that its command runs.
    pub content_hash: Option<String>,
    /// Likewise with the libraries that its copy brings along, such as `node_modules`, if it has any.
    pub hash_with_libraries: Option<String>,
    /// A sentence on what was found in a bot that has no `bot.toml` at its top.
    pub recognised: Option<String>,
    /// The end of what its build printed, if a copy of it was built.
    pub build_output: String,
}

#[derive(Debug, Clone)]
pub enum BotKind {
    BuiltIn(Level),
    Program(Executable, Protocol),
    Url(Url, Network),
    Script(Script),
}

#[derive(Debug, Clone)]
pub enum Executable {
    /// From `run:` or `stdio:`.
    Command(Program),
    Folder(Arc<FolderBot>),
}

/// What one seat of one match starts. It must outlive the process.
pub struct Instance {
    pub program: Program,
    pub(crate) workspace: Option<Workspace>,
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

    /// In place, and with the user's rights.
    pub fn prepare(argument: &str, game: &dyn Game) -> Result<Self> {
        BotSpec::parse(argument, game)?.prepare(game, &PrepareOptions::default())
    }

    pub fn built_in(level: Level) -> Self {
        let naming = Naming { spec: level.to_string(), is_built_in: true, ..Naming::default() };
        Self { naming, ..Self::new(BotKind::BuiltIn(level)) }
    }

    pub fn at(url: Url, network: Network) -> Self {
        let naming = Naming { spec: url.to_string(), ..Naming::default() };
        Self { naming, ..Self::new(BotKind::Url(url, network)) }
    }

    pub fn named(mut self, name: &str) -> Self {
        self.naming.chosen = Some(name.to_owned());
        self
    }

    /// What to call the bot until it gives a name.
    pub fn label(&self) -> String {
        self.naming.preferred_name()
    }

    /// Where the bot runs already. Its messages name no match or seat, so it can have only one.
    pub fn url(&self) -> Option<&Url> {
        match &self.kind {
            BotKind::Url(url, _) => Some(url),
            _ => None,
        }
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
        let folder = self.folder().map(FolderBot::directory);
        Ok(hints::for_crash(&fault.output, *protocol, folder.as_deref()))
    }
}

impl Executable {
    /// It may copy and even build, so it must not be called inside a runtime.
    pub fn instance(&self) -> Result<Instance> {
        match self {
            Self::Command(program) => Ok(Instance { program: program.clone(), workspace: None }),
            Self::Folder(folder) => folder.instance(),
        }
    }
}

impl Instance {
    /// After a match: whether this machine has kept the bot's files for it. If the bot has
    /// `misbehaved`, the look is a thorough one.
    pub fn verify(&self, misbehaved: bool) -> std::result::Result<(), MachineFault> {
        self.workspace.as_ref().map_or(Ok(()), |workspace| workspace.verify(misbehaved))
    }
}
