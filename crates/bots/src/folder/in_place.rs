//! A folder that plays where it lies, and the logs that matches leave in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::config::FolderConfig;
use super::in_place_build::InPlaceBuild;
use crate::error::Result;
use crate::files::has_extension;
use crate::requirements::Libraries;
use crate::snapshot::{BuildRecord, FileStat, LinkPolicy, Listing, Snapshot, build_record};

/// The user's own folder, built and ready to play. Dropping it records the logs that have appeared.
#[derive(Debug)]
pub struct InPlaceFolder {
    root: PathBuf,
    /// The log files, as they were before the bot played.
    logs: BTreeMap<PathBuf, FileStat>,
    /// The folders, as they were before the bot played. A new file changes its folder's stat.
    folders: BTreeMap<PathBuf, FileStat>,
}

impl InPlaceFolder {
    /// Builds the folder if a build is due. Also gives a snapshot of it as it is then.
    pub fn build(
        config: &FolderConfig,
        listing: Listing,
        libraries: Option<&Libraries>,
    ) -> Result<(Self, Snapshot)> {
        let root = listing.origin.clone();
        let logs = logs_in(&listing);
        let folders = folders_in(&listing);
        let mut snapshot = Snapshot::of(listing)?;
        if let Some(step) = &config.plan.build {
            let build = InPlaceBuild { config, step, root: &root, libraries };
            if !build.is_up_to_date(&snapshot) {
                snapshot = build.run()?;
            }
        }
        Ok((Self { root, logs, folders }, snapshot))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn may_have_new_logs(&self) -> bool {
        let mut watched = self.folders.iter().chain(&self.logs);
        watched.any(|(path, stat)| stat_of(&self.root.join(path)) != Some(*stat))
    }

    /// Records the logs that were written since the build, so that they do not change the bot's
    /// hash. One that cannot be recorded only counts as a source.
    fn record_new_logs(&self) {
        let Ok(listing) = Listing::of_folder(&self.root, LinkPolicy::Keep) else { return };
        let known = BuildRecord::read(&self.root);
        let mut new_logs = logs_in(&listing);
        new_logs.retain(|path, stat| self.logs.get(path) != Some(stat) && !known.is_log(path));
        if new_logs.is_empty() {
            return;
        }
        let Ok(_lock) = BuildRecord::lock(&self.root) else { return };
        let mut record = BuildRecord::read(&self.root);
        record.logs.extend(new_logs.keys().map(|path| build_record::key(path)));
        let _ = record.write(&self.root);
    }
}

impl Drop for InPlaceFolder {
    fn drop(&mut self) {
        if self.may_have_new_logs() {
            self.record_new_logs();
        }
    }
}

fn stat_of(path: &Path) -> Option<FileStat> {
    let metadata = path.metadata().ok()?;
    FileStat::of(path, &metadata).ok()
}

fn logs_in(listing: &Listing) -> BTreeMap<PathBuf, FileStat> {
    let logs = listing.items.iter().filter(|(path, _)| has_extension(path, &["log", "replay"]));
    logs.map(|(path, item)| (path.clone(), item.stat)).collect()
}

/// Gives the listed folders, and the top one under the empty path.
fn folders_in(listing: &Listing) -> BTreeMap<PathBuf, FileStat> {
    let subfolders = listing.items.iter().filter(|(_, item)| item.is_folder());
    let mut folders = BTreeMap::from_iter(subfolders.map(|(path, item)| (path.clone(), item.stat)));
    folders.insert(PathBuf::new(), stat_of(&listing.origin).unwrap_or_default());
    folders
}
