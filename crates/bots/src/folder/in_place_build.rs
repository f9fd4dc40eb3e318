//! Building a folder where it lies.
//!
//! A build is due unless the whole folder is as the last one left it. That needs no knowledge of
//! which files are sources. What a build has made is recorded only to keep it out of the content
//! hash and out of copies.

use std::path::Path;
use std::time::SystemTime;
use std::{fs, io, mem};

use botyard_link::{system, tree};

use super::config::FolderConfig;
use crate::error::Result;
use crate::languages::HEADER_EXTENSIONS;
use crate::plan::PlanCommand;
use crate::requirements::Libraries;
use crate::snapshot::{
    BuildRecord, HashedItem, ItemRole, LONG_AGO, LinkPolicy, Listing, Snapshot, build_record,
};
use crate::startable::has_program;
use crate::{MachineFault, PrepareError, build, cache, files};

/// The build of the user's own folder, which may or may not be due.
pub struct InPlaceBuild<'a> {
    pub config: &'a FolderConfig,
    pub step: &'a PlanCommand,
    pub root: &'a Path,
    pub libraries: Option<&'a Libraries>,
}

impl InPlaceBuild<'_> {
    /// Whether the folder is as a successful build with the same command has left it.
    pub fn is_up_to_date(&self, snapshot: &Snapshot) -> bool {
        let plan = &self.config.plan;
        if BuildRecord::read(self.root).built_state != Some(self.state_of(snapshot)) {
            return false;
        }
        if let Some(folder) = plan.output_folder()
            && !self.root.join(folder).is_dir()
        {
            return false;
        }
        let Some(run) = plan.run() else { return true };
        // The program may lie in a folder that a tool fills, where the snapshot does not look.
        let folder = self.root.join(&plan.workdir);
        !run.command.is_program_a_path() || has_program(&folder, run.command.program())
    }

    /// Builds the folder, unless another Botyard has just done so. Gives a snapshot of the result.
    pub fn run(&self) -> Result<Snapshot> {
        let _lock = BuildRecord::lock(self.root).map_err(|error| self.cannot_write(error))?;
        let before = self.take_snapshot()?;
        if self.is_up_to_date(&before) {
            return Ok(before);
        }
        self.config.check_startable(self.step, self.root)?;
        let mut record = BuildRecord::read(self.root);
        record.built_state = None;
        record.write(self.root).map_err(|error| self.cannot_write(error))?;
        self.empty_output_folder().map_err(|error| self.cannot_write(error))?;
        if let Some(last_build) = record.began {
            backdate_outputs(&before, last_build);
        }

        let began = SystemTime::now();
        let program = self.config.program(self.step, self.root, self.libraries);
        let outcome =
            build::run(&self.config.shown, &program, &self.config.options.stop, |_| Ok(()));

        let after = self.take_snapshot()?;
        let are_sources_unchanged = record_outputs(&mut record, &before, &after);
        if outcome.is_ok() {
            record.began = Some(began);
        }
        // A source that changed meanwhile may be a formatter's work or an edit that came too late.
        if outcome.is_ok() && are_sources_unchanged {
            record.built_state = Some(self.state_of(&after));
        }
        record.write(self.root).map_err(|error| self.cannot_write(error))?;
        outcome?;
        self.take_snapshot()
    }

    /// Hashes the build's command, and all of the folder but its logs.
    fn state_of(&self, snapshot: &Snapshot) -> String {
        let hash = snapshot.hash(|role| role != ItemRole::Extra);
        cache::name("built", (hash, &self.step.command))
    }

    fn take_snapshot(&self) -> Result<Snapshot> {
        Snapshot::of(Listing::of_folder(self.root, LinkPolicy::Follow)?)
    }

    fn empty_output_folder(&self) -> io::Result<()> {
        let Some(folder) = self.config.plan.output_folder() else { return Ok(()) };
        let folder = self.root.join(folder);
        tree::remove(&folder)?;
        fs::create_dir_all(&folder)
    }

    fn cannot_write(&self, error: io::Error) -> PrepareError {
        MachineFault::system(format!("cannot write to {}", self.root.display()), error).into()
    }
}

/// Dates outputs back if a build tool would overlook a change since `last_build` began. It goes by
/// the files' times, so it misses an edit that was saved during that build, and a backup that was
/// moved into place. Most Makefiles also forget their headers.
fn backdate_outputs(snapshot: &Snapshot, last_build: SystemTime) {
    let mut outputs = Vec::new();
    let mut changed_sources = Vec::new();
    for (path, HashedItem { item, role, .. }) in &snapshot.items {
        if !item.is_file() {
            continue;
        }
        if *role == ItemRole::Output {
            outputs.push(item);
        } else if *role == ItemRole::Source && item.stat.changed() > last_build {
            changed_sources.push((path, item));
        }
    }

    let Some(newest_output) = outputs.iter().map(|output| output.modified).max() else { return };
    let is_overlooked = changed_sources.iter().any(|(_, item)| item.modified <= newest_output);
    let has_new_header =
        changed_sources.iter().any(|(path, _)| files::has_extension(path, HEADER_EXTENSIONS));
    for output in outputs {
        let is_stale = is_overlooked || (has_new_header && output.is_compiled());
        // If this fails, the build tool decides as it would without Botyard.
        if is_stale {
            let _ = system::set_modified(&output.origin, *LONG_AGO);
        }
    }
}

/// Records what the build has created, and what it has compiled anew. Gives whether all other
/// files are as they were.
fn record_outputs(record: &mut BuildRecord, before: &Snapshot, after: &Snapshot) -> bool {
    let mut sources = before.items.iter().filter(|(_, old)| old.role == ItemRole::Source);
    let mut are_sources_unchanged = sources.all(|(path, _)| after.items.contains_key(path));
    let earlier_outputs = mem::take(&mut record.outputs);
    for (path, new) in &after.items {
        if new.role == ItemRole::Extra {
            continue;
        }
        let key = build_record::key(path);
        let is_output = match before.items.get(path) {
            None => true,
            Some(old) if earlier_outputs.get(&key) == Some(&old.fingerprint) => true,
            Some(old) if old.fingerprint == new.fingerprint => false,
            Some(_) if new.item.is_compiled() => true,
            Some(_) => {
                are_sources_unchanged = false;
                false
            }
        };
        if is_output {
            record.outputs.insert(key, new.fingerprint.clone());
        }
    }
    are_sources_unchanged
}
