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

use super::recipe::Recipe;
use crate::error::Result;
use crate::languages::HEADER_EXTENSIONS;
use crate::plan::Step;
use crate::requirements::Libraries;
use crate::snapshot::{LONG_AGO, Links, Listing, Member, Record, Role, Snapshot, Stamp, record};
use crate::{MachineFault, PrepareError, build, cache, files};

#[derive(Debug)]
pub struct InPlace {
    root: PathBuf,
    /// As they were before the bot played.
    logs: BTreeMap<PathBuf, Stamp>,
    /// Likewise. A folder's stamp changes when a file appears in it.
    folders: BTreeMap<PathBuf, Stamp>,
}

impl InPlace {
    pub fn build(
        recipe: &Recipe,
        listing: Listing,
        libraries: Option<&Libraries>,
    ) -> Result<(Self, Snapshot)> {
        let root = listing.place.clone();
        let logs = logs_in(&listing);
        let subfolders = listing.items.iter().filter(|(_, item)| item.is_folder());
        let mut folders =
            BTreeMap::from_iter(subfolders.map(|(path, item)| (path.clone(), item.stamp)));
        folders.insert(PathBuf::new(), stamp_of(&root).unwrap_or_default());
        let mut snapshot = Snapshot::of(listing)?;
        if let Some(step) = &recipe.plan.build {
            let builder = Builder { recipe, step, root: &root, libraries };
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
        if watched.all(|(path, stamp)| stamp_of(&self.root.join(path)) == Some(*stamp)) {
            return Some(());
        }
        let mut logs = logs_in(&Listing::of_folder(&self.root, Links::Keep).ok()?);
        let known = Record::read(&self.root);
        logs.retain(|path, stamp| self.logs.get(path) != Some(stamp) && !known.is_log(path));
        if logs.is_empty() {
            return Some(());
        }
        let _lock = Record::lock(&self.root).ok()?;
        let mut record = Record::read(&self.root);
        record.logs.extend(logs.keys().map(|path| record::key(path)));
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

fn stamp_of(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|metadata| Stamp::of(&metadata))
}

fn logs_in(listing: &Listing) -> BTreeMap<PathBuf, Stamp> {
    let logs =
        listing.items.iter().filter(|(path, _)| files::has_extension(path, &["log", "replay"]));
    logs.map(|(path, item)| (path.clone(), item.stamp)).collect()
}

struct Builder<'a> {
    recipe: &'a Recipe,
    step: &'a Step,
    root: &'a Path,
    libraries: Option<&'a Libraries>,
}

impl Builder<'_> {
    fn state(&self, snapshot: &Snapshot) -> String {
        cache::name("built", (snapshot.hash(|role| role != Role::Extra), &self.step.command))
    }

    fn is_built(&self, snapshot: &Snapshot) -> bool {
        let plan = &self.recipe.plan;
        let output = plan.output_folder();
        // It may lie in a folder that a tool fills, where the snapshot does not look.
        let program =
            plan.run().map(|step| step.command.program()).filter(|name| name.contains('/'));
        Record::read(self.root).built == Some(self.state(snapshot))
            && output.is_none_or(|folder| self.root.join(folder).is_dir())
            && program.is_none_or(|name| self.root.join(&plan.workdir).join(name).exists())
    }

    fn snapshot(&self) -> Result<Snapshot> {
        Snapshot::of(Listing::of_folder(self.root, Links::Follow)?)
    }

    fn build(&self) -> Result<Snapshot> {
        let _lock = Record::lock(self.root).map_err(|error| self.cannot_write(error))?;
        let before = self.snapshot()?;
        if self.is_built(&before) {
            return Ok(before);
        }
        self.recipe.check_startable(self.step, self.root)?;
        let mut record = Record { built: None, ..Record::read(self.root) };
        record.write(self.root).map_err(|error| self.cannot_write(error))?;
        if let Some(folder) = self.recipe.plan.output_folder().map(|folder| self.root.join(folder))
        {
            let emptied = tree::remove(&folder).and_then(|()| fs::create_dir_all(&folder));
            emptied.map_err(|error| self.cannot_write(error))?;
        }

        if let Some(began) = record.began {
            outdate_outputs(&before, began);
        }
        let began = SystemTime::now();
        let program = self.recipe.program(self.step, self.root, self.libraries);
        let outcome = build::run(&self.recipe.shown, &program, |_| Ok(()));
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
fn outdate_outputs(snapshot: &Snapshot, last_build: SystemTime) {
    let files = snapshot.members.iter().filter(|(_, member)| member.item.is_file());
    let (outputs, sources): (Vec<_>, Vec<_>) =
        files.partition(|(_, member)| member.role == Role::Output);
    let newest_output = outputs.iter().map(|(_, member)| member.item.modified).max();
    let mut is_overlooked = false;
    let mut has_new_header = false;
    for (path, Member { item, role, .. }) in sources {
        if *role == Role::Source && item.stamp.changed() > last_build {
            is_overlooked |= Some(item.modified) <= newest_output;
            has_new_header |= files::has_extension(path, HEADER_EXTENSIONS);
        }
    }
    for (_, Member { item, .. }) in outputs {
        if is_overlooked || has_new_header && item.is_compiled() {
            // If this fails, the build tool decides as it would without Botyard.
            let _ = File::open(&item.origin).and_then(|file| file.set_modified(*LONG_AGO));
        }
    }
}

/// Records what the build has created, and what it has compiled anew. Gives whether all other
/// files are as they were.
fn note_outputs(record: &mut Record, before: &Snapshot, after: &Snapshot) -> bool {
    let is_still_there = |(path, member): (&PathBuf, &Member)| {
        member.role != Role::Source || after.members.contains_key(path)
    };
    let mut are_sources_unchanged = before.members.iter().all(is_still_there);
    let earlier = std::mem::take(&mut record.outputs);
    for (path, member) in after.members.iter().filter(|(_, member)| member.role != Role::Extra) {
        let key = record::key(path);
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
