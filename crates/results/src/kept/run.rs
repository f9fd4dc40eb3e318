//! Holding a run that is being played to its share of the disk.

use std::cell::Cell;
use std::collections::VecDeque;
use std::error::Error;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_link::sandbox::Size;

use super::files::{self, SIZE_NOTE};
use super::{RunInUse, RunLimits};
use crate::WriteError;

const WITHOUT_LIMITS: &str = "--out with a folder of your own, or this one renamed, has no limits";

/// A kept run that is being played. Nobody asked for its files, so a failure to write them only
/// ends the keeping.
pub struct KeptRun {
    folder: PathBuf,
    limits: RunLimits,
    /// Each replay with its size, the oldest first.
    replays: VecDeque<(PathBuf, u64)>,
    replay_bytes: u64,
    has_dropped_replays: bool,
    has_stopped: Cell<bool>,
    _in_use: RunInUse,
}

impl KeptRun {
    pub fn open(folder: &Path, in_use: RunInUse) -> Result<Self, InputError> {
        let mut run = Self {
            folder: folder.to_owned(),
            limits: RunLimits::from_environment()?,
            replays: VecDeque::new(),
            replay_bytes: 0,
            has_dropped_replays: false,
            has_stopped: Cell::new(false),
            _in_use: in_use,
        };
        // Only a run that has ended before has one.
        let _ = fs::remove_file(folder.join(SIZE_NOTE));
        for replay in files::replays(folder) {
            run.add_replay(replay);
        }
        Ok(run)
    }

    pub fn has_stopped(&self) -> bool {
        self.has_stopped.get()
    }

    /// Does a write, unless the keeping has ended.
    pub fn attempt(&self, write: impl FnOnce() -> Result<(), WriteError>) {
        if !self.has_stopped()
            && let Err(error) = write()
        {
            let cause = error.source().map(ToString::to_string).unwrap_or_default();
            self.stop(format!("{error}: {cause}"));
        }
    }

    /// Counts a new replay, and removes the oldest ones that no longer fit.
    pub fn add_replay(&mut self, path: PathBuf) {
        let bytes = files::disk_bytes(&path);
        self.replays.push_back((path, bytes));
        self.replay_bytes += bytes;
        while self.replay_bytes > self.limits.replay_bytes
            && let Some((oldest, bytes)) = self.replays.pop_front()
        {
            // The user may have moved it away.
            let _ = fs::remove_file(oldest);
            self.replay_bytes -= bytes;
            if !std::mem::replace(&mut self.has_dropped_replays, true) {
                let limit = Size(self.limits.replay_bytes);
                tracing::warn!(
                    "this run keeps only its latest {limit} of replays; {WITHOUT_LIMITS}"
                );
            }
        }
    }

    /// Ends the keeping once the journal has used up its share.
    pub fn check_journal(&self, bytes: u64) {
        if bytes > self.limits.result_bytes && !self.has_stopped() {
            self.stop(format!("its results have reached {}", Size(self.limits.result_bytes)));
        }
    }

    fn stop(&self, reason: impl Display) {
        self.has_stopped.set(true);
        tracing::warn!("the run goes on, but its further matches are not kept: {reason}");
    }
}

impl Drop for KeptRun {
    fn drop(&mut self) {
        if self.has_stopped() {
            tracing::warn!("the kept run has only its first matches; {WITHOUT_LIMITS}");
        }
        // Without the note, the run is measured when it is needed.
        let _ = fs::write(self.folder.join(SIZE_NOTE), files::measure(&self.folder).to_string());
    }
}
