//! One start of a bot's program.

use botyard_link::Program;

use crate::MachineFault;
use crate::folder::Workspace;

/// What one seat of one match starts. It must outlive the process.
pub struct Instance {
    pub program: Program,
    /// The files that the program plays with, unless it is a bare command.
    pub(crate) workspace: Option<Workspace>,
}

impl Instance {
    /// Checks, after a match, that this machine has kept the bot's files for it. If the bot has
    /// `misbehaved`, the check is a thorough one.
    pub fn verify(&self, misbehaved: bool) -> Result<(), MachineFault> {
        match &self.workspace {
            Some(workspace) => workspace.verify(misbehaved),
            None => Ok(()),
        }
    }
}
