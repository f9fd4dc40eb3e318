//! A folder that is built and played where it lies.
//!
//! A build is due unless the whole folder is as the last one left it. That needs no knowledge of
//! which files are sources. What a build has made is recorded only to keep it out of the content
//! hash and out of copies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use botyard_link::tree;

use super::recipe::Recipe;
use crate::error::Result;
use crate::plan::Step;
use crate::requirements::Libraries;
use crate::snapshot::{Links, Listing, Member, Record, Role, Snapshot, Stamp, record};
use crate::{MachineFault, PrepareError, build, cache, files};

#[derive(Debug)]
pub struct InPlace {
    root: PathBuf,
    /// As they were before the bot played.
    logs: BTreeMap<PathBuf, Stamp>,
}

impl InPlace {
    pub fn build(
        recipe: &Recipe,
        listing: Listing,
        libraries: Option<&Libraries>,
    ) -> Result<(Self, Snapshot)> {
        let root = listing.place.clone();
        let logs = logs_in(&listing);
        let mut snapshot = Snapshot::of(listing)?;
        if let Some(step) = &recipe.plan.build {
            let builder = Builder { recipe, step, root: &root, libraries };
            if !builder.is_built(&snapshot) {
                snapshot = builder.build()?;
            }
        }
        Ok((Self { root, logs }, snapshot))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn record_logs(&self) -> Option<()> {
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
        let output = self.recipe.plan.output_folder();
        Record::read(self.root).built == Some(self.state(snapshot))
            && output.is_none_or(|folder| self.root.join(folder).is_dir())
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

        let program = self.recipe.program(self.step, self.root, self.libraries);
        let outcome = build::run(&self.recipe.shown, &program, |_| Ok(()));
        let after = self.snapshot()?;
        let are_sources_unchanged = note_outputs(&mut record, &before, &after);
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
