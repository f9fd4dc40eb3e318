//! Making the folder for a run that has no `--out`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use botyard_link::system;

use super::trim::trim;
use super::{RunInUse, RunLimits, files};
use crate::layout::JOURNAL;
use crate::{WriteError, data_folder};

const RUNS_FOLDER: &str = "runs";

/// A new folder among the kept runs. It is removed again if no match gets into it.
pub struct NewRun {
    path: PathBuf,
    /// It is taken only when the run is dropped.
    in_use: Option<RunInUse>,
}

impl NewRun {
    /// Removes old runs, and makes a folder whose name has the time and `label`.
    pub fn create(label: &str, limits: RunLimits) -> Result<Self, WriteError> {
        let Some(data) = data_folder() else {
            let source = io::Error::other("there is no home folder");
            return Err(WriteError::Folder { path: "~/.local/share".into(), source });
        };
        let root = data.join(RUNS_FOLDER);
        let created = Self::create_in(&root, label, limits);
        created.map_err(|source| WriteError::Folder { path: root, source })
    }

    fn create_in(root: &Path, label: &str, limits: RunLimits) -> io::Result<Self> {
        // Replays hold the bots' logs.
        system::create_private_folder(root)?;
        trim(root, limits)?;
        let time = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M");
        let prefix = format!("{time}-{label}-");
        let folder = tempfile::Builder::new().prefix(&prefix).rand_bytes(4).tempdir_in(root)?;
        let in_use = RunInUse::mark(folder.path())?;
        File::create(folder.path().join(botyard_bots::RESULTS_MARKER))?;
        File::create(folder.path().join(JOURNAL))?.try_lock()?;
        Ok(Self { path: folder.keep(), in_use: Some(in_use) })
    }

    /// Whether the path is among the kept runs, and has no run.
    pub fn is_removed(path: &Path) -> bool {
        let is_among_runs = |data: PathBuf| path.starts_with(data.join(RUNS_FOLDER));
        data_folder().is_some_and(is_among_runs) && !path.join(JOURNAL).exists()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn has_results(&self) -> bool {
        self.path.join(JOURNAL).metadata().is_ok_and(|journal| journal.len() > 0)
    }
}

impl Drop for NewRun {
    fn drop(&mut self) {
        if !self.has_results() {
            // If this fails, a later run trims it.
            let _ = files::remove(&self.path, self.in_use.take());
        }
    }
}
