//! The files that one start of a bot plays with.

use std::sync::Arc;

use super::built_files::BuiltFiles;
use super::writable_copy::WritableCopy;
use crate::{MachineFault, cache};

/// The files of one instance. They stay in the cache while this lives.
pub struct Workspace {
    pub(super) built: Arc<BuiltFiles>,
    /// The instance's own copy, if it plays neither in place nor in a sandbox.
    pub(super) copy: Option<WritableCopy>,
}

impl Workspace {
    /// Checks that this machine has kept the files, and thoroughly so if the bot has misbehaved.
    pub fn verify(&self, misbehaved: bool) -> Result<(), MachineFault> {
        if !self.built.is_present() || self.copy.as_ref().is_some_and(WritableCopy::is_lost) {
            return Err(MachineFault::CacheLost);
        }
        if !misbehaved {
            return Ok(());
        }
        self.built.check_whole()?;
        if self.copy.is_some() && cache::is_disk_full() {
            return Err(MachineFault::system("the bot had no room", "the cache's disk is full"));
        }
        Ok(())
    }
}
