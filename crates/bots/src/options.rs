//! How far bots are trusted, and where they run.

use std::time::Duration;

use botyard_link::CommandLine;
use botyard_link::sandbox::{self, Files, Limits, Sandbox, Unavailable};
use tokio_util::sync::CancellationToken;

use crate::snapshot::LinkPolicy;

/// How bots are prepared. By default a folder runs in place, with the user's rights.
#[derive(Debug, Clone)]
pub struct PrepareOptions {
    pub sandboxed: Sandboxed,
    /// What a bot or its build may use in the sandbox.
    pub limits: Limits,
    /// Whether a folder plays from a snapshot, so that editing it changes nothing and no match
    /// sees another's files. In a sandbox it always does.
    pub copies: bool,
    /// How to start bots that have no `bot.toml`.
    pub run: Option<CommandLine>,
    /// How long a bot may take to show which protocol it speaks.
    pub startup: Duration,
    /// Calls off the preparation, with any build that is under way.
    pub stop: CancellationToken,
}

/// Which bots run in the sandbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sandboxed {
    /// No bot.
    Nothing,
    /// Folders, zip files and source files, but not the user's own commands.
    Folders,
    /// Every program, the user's own commands too.
    AllPrograms,
}

impl Default for PrepareOptions {
    fn default() -> Self {
        Self {
            sandboxed: Sandboxed::Nothing,
            limits: Limits::default(),
            copies: false,
            run: None,
            startup: Duration::from_secs(20),
            stop: CancellationToken::new(),
        }
    }
}

impl PrepareOptions {
    /// Whether bots that come as files run in the sandbox.
    pub fn sandboxes_folders(&self) -> bool {
        self.sandboxed != Sandboxed::Nothing
    }

    pub(crate) fn links(&self) -> LinkPolicy {
        if self.sandboxes_folders() { LinkPolicy::Keep } else { LinkPolicy::Follow }
    }

    /// Describes a sandbox with these files, after checking that this machine can make one.
    pub(crate) fn sandbox(&self, files: Files) -> Result<Sandbox, Unavailable> {
        sandbox::check_available()?;
        Ok(Sandbox { limits: self.limits.clone(), files })
    }
}
