//! A folder that is built and played where it lies.
//!
//! A build is due unless the whole folder is as the last one left it. That needs no knowledge of
//! which files are sources. What a build has made is recorded only to keep it out of the content
//! hash and out of copies.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use botyard_link::tree;

use super::config::FolderConfig;
use crate::error::Result;
use crate::languages::HEADER_EXTENSIONS;
use crate::plan::PlanCommand;
use crate::requirements::Libraries;
use crate::snapshot::{
    BuildRecord, FileStat, ItemRole, LONG_AGO, LinkPolicy, Listing, Snapshot, SnapshotItem,
    build_record,
};
use crate::{MachineFault, PrepareError, build, cache, files};

#[derive(Debug)]
pub struct InPlace {
    root: PathBuf,
    /// As they were before the bot played.
    logs: BTreeMap<PathBuf, FileStat>,
    /// Likewise. A folder's stamp changes when a file appears in it.
    folders: BTreeMap<PathBuf, FileStat>,
}

impl InPlace {
    pub fn build(
        config: &FolderConfig,
        listing: Listing,
        libraries: Option<&Libraries>,
    ) -> Result<(Self, Snapshot)> {
        let root = listing.place.clone();
        let logs = logs_in(&listing);
        let subfolders = listing.items.iter().filter(|(_, item)| item.is_folder());
        let mut folders =
            BTreeMap::from_iter(subfolders.map(|(path, item)| (path.clone(), item.stat)));
        folders.insert(PathBuf::new(), stat_of(&root).unwrap_or_default());
        let mut snapshot = Snapshot::of(listing)?;
        if let Some(step) = &config.plan.build {
            let builder = Builder { config, step, root: &root, libraries };
            if !builder.is_built(&snapshot) {
                snapshot = builder.build()?;
            }
        }
        Ok((Self { root, logs, folders }, snapshot))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn record_logs(&self) -> Option<()> {
        let mut watched = self.folders.iter().chain(&self.logs);
        if watched.all(|(path, stat)| stat_of(&self.root.join(path)) == Some(*stat)) {
            return Some(());
        }
        let mut logs = logs_in(&Listing::of_folder(&self.root, LinkPolicy::Keep).ok()?);
        let known = BuildRecord::read(&self.root);
        logs.retain(|path, stat| self.logs.get(path) != Some(stat) && !known.is_log(path));
        if logs.is_empty() {
            return Some(());
        }
        let _lock = BuildRecord::lock(&self.root).ok()?;
        let mut record = BuildRecord::read(&self.root);
        record.logs.extend(logs.keys().map(|path| build_record::key(path)));
        record.write(&self.root).ok()
    }
}

impl Drop for InPlace {
    /// A log that a match has written does not make another bot of it. One that cannot be
    /// recorded only counts as a source.
    fn drop(&mut self) {
        self.record_logs();
    }
}

fn stat_of(path: &Path) -> Option<FileStat> {
    path.metadata().ok().map(|metadata| FileStat::of(&metadata))
}

fn logs_in(listing: &Listing) -> BTreeMap<PathBuf, FileStat> {
    let logs =
        listing.items.iter().filter(|(path, _)| files::has_extension(path, &["log", "replay"]));
    logs.map(|(path, item)| (path.clone(), item.stat)).collect()
}

struct Builder<'a> {
    config: &'a FolderConfig,
    step: &'a PlanCommand,
    root: &'a Path,
    libraries: Option<&'a Libraries>,
}

impl Builder<'_> {
    fn state(&self, snapshot: &Snapshot) -> String {
        cache::name("built", (snapshot.hash(|role| role != ItemRole::Extra), &self.step.command))
    }

    fn is_built(&self, snapshot: &Snapshot) -> bool {
        let plan = &self.config.plan;
        let output = plan.output_folder();
        // It may lie in a folder that a tool fills, where the snapshot does not look.
        let program =
            plan.run().map(|step| step.command.program()).filter(|name| name.contains('/'));
        BuildRecord::read(self.root).built == Some(self.state(snapshot))
            && output.is_none_or(|folder| self.root.join(folder).is_dir())
            && program.is_none_or(|name| self.root.join(&plan.workdir).join(name).exists())
    }

    fn snapshot(&self) -> Result<Snapshot> {
        Snapshot::of(Listing::of_folder(self.root, LinkPolicy::Follow)?)
    }

    fn build(&self) -> Result<Snapshot> {
        let _lock = BuildRecord::lock(self.root).map_err(|error| self.cannot_write(error))?;
        let before = self.snapshot()?;
        if self.is_built(&before) {
            return Ok(before);
        }
        self.config.check_startable(self.step, self.root)?;
        let mut record = BuildRecord { built: None, ..BuildRecord::read(self.root) };
        record.write(self.root).map_err(|error| self.cannot_write(error))?;
        if let Some(folder) = self.config.plan.output_folder().map(|folder| self.root.join(folder))
        {
            let emptied = tree::remove(&folder).and_then(|()| fs::create_dir_all(&folder));
            emptied.map_err(|error| self.cannot_write(error))?;
        }

        if let Some(began) = record.began {
            backdate_outputs(&before, began);
        }
        let began = SystemTime::now();
        let program = self.config.program(self.step, self.root, self.libraries);
        let outcome = build::run(&self.config.shown, &program, |_| Ok(()));
        let after = self.snapshot()?;
        let are_sources_unchanged = note_outputs(&mut record, &before, &after);
        if outcome.is_ok() {
            record.began = Some(began);
        }
        // A source that changed meanwhile may be a formatter's work or an edit that came too late.
        if outcome.is_ok() && are_sources_unchanged {
            record.built = Some(self.state(&after));
        }
        record.write(self.root).map_err(|error| self.cannot_write(error))?;
        outcome?;
        self.snapshot()
    }

    fn cannot_write(&self, error: io::Error) -> PrepareError {
        MachineFault::system(format!("cannot write to {}", self.root.display()), error).into()
    }
}

/// Dates outputs back if a build tool would overlook a change since `last_build` began. It goes by
/// the files' times, so it misses an edit that was saved during that build, and a backup that was
/// moved into place. Most Makefiles also forget their headers.
fn backdate_outputs(snapshot: &Snapshot, last_build: SystemTime) {
    let files = snapshot.members.iter().filter(|(_, member)| member.item.is_file());
    let (outputs, sources): (Vec<_>, Vec<_>) =
        files.partition(|(_, member)| member.role == ItemRole::Output);
    let newest_output = outputs.iter().map(|(_, member)| member.item.modified).max();
    let mut is_overlooked = false;
    let mut has_new_header = false;
    for (path, SnapshotItem { item, role, .. }) in sources {
        if *role == ItemRole::Source && item.stat.changed() > last_build {
            is_overlooked |= Some(item.modified) <= newest_output;
            has_new_header |= files::has_extension(path, HEADER_EXTENSIONS);
        }
    }
    for (_, SnapshotItem { item, .. }) in outputs {
        if is_overlooked || has_new_header && item.is_compiled() {
            // If this fails, the build tool decides as it would without Botyard.
            let _ = File::open(&item.origin).and_then(|file| file.set_modified(*LONG_AGO));
        }
    }
}

/// Records what the build has created, and what it has compiled anew. Gives whether all other
/// files are as they were.
fn note_outputs(record: &mut BuildRecord, before: &Snapshot, after: &Snapshot) -> bool {
    let is_still_there = |(path, member): (&PathBuf, &SnapshotItem)| {
        member.role != ItemRole::Source || after.members.contains_key(path)
    };
    let mut are_sources_unchanged = before.members.iter().all(is_still_there);
    let earlier = std::mem::take(&mut record.outputs);
    for (path, member) in after.members.iter().filter(|(_, member)| member.role != ItemRole::Extra)
    {
        let key = build_record::key(path);
        let is_output = match before.members.get(path) {
            None => true,
            Some(old) if earlier.get(&key) == Some(&old.fingerprint) => true,
            Some(old) if old.fingerprint == member.fingerprint => false,
            Some(_) if member.item.is_compiled() => true,
            Some(_) => {
                are_sources_unchanged = false;
                false
            }
        };
        if is_output {
            record.outputs.insert(key, member.fingerprint.clone());
        }
    }
    are_sources_unchanged
}
