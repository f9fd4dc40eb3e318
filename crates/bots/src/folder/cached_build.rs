//! A snapshot in the cache, and what its build has made of it.

use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use botyard_core::InputError;
use botyard_link::sandbox::{Files, ViewKind};
use botyard_link::tree;
use itertools::Itertools;
use walkdir::WalkDir;

use super::config::FolderConfig;
use crate::archive::Archive;
use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::plan::{PlanCommand, PlanOrigin};
use crate::requirements::Libraries;
use crate::snapshot::{ItemKind, ItemRole, LinkPolicy, Listing, Snapshot};
use crate::startable::toolchain_identity;
use crate::{MachineFault, PrepareError, build};

const MAX_BUILT_BYTES: u64 = 4 << 30;

/// A bot's files in the cache, before and after its build.
#[derive(Debug)]
pub struct CachedBuild {
    sources: CacheEntry,
    /// The result of the build, if the bot has one. Its remark is the end of the build's output.
    built: Option<CacheEntry>,
}

impl CachedBuild {
    /// Copies the listed files into the cache and builds them there. Also gives their snapshot.
    pub fn make(
        config: &FolderConfig,
        listing: Listing,
        libraries: Option<&Libraries>,
    ) -> Result<(Self, Snapshot)> {
        let mut snapshot = take_snapshot(config, listing)?;
        let cached = Self::of(config, &snapshot, libraries);
        // A file that appeared during a build in place is an output only if a build here makes it
        // too. It may be one that its author saved meanwhile, or a download.
        let mut missing = Vec::from_iter(snapshot.plain_outputs().cloned());
        match &cached {
            Ok(cached) => missing.retain(|path| !cached.playable().folder().join(path).exists()),
            Err(PrepareError::Build(failure)) if failure.needs_network => {}
            Err(_) => missing.clear(),
        }
        if missing.is_empty() {
            return Ok((cached?, snapshot));
        }
        snapshot.include_outputs(&missing);
        Ok((Self::of(config, &snapshot, libraries)?, snapshot))
    }

    fn of(
        config: &FolderConfig,
        snapshot: &Snapshot,
        libraries: Option<&Libraries>,
    ) -> Result<Self> {
        // The same files may build differently if their times are in another order.
        let order = if config.plan.build.is_some() { Some(order_of_times(snapshot)) } else { None };
        let name = cache::name("files", (snapshot.hash_up_to(ItemRole::Extra), order));
        config.source.note_derived_entry(&name);
        let sources = CacheEntry::get_or_make(&name, |folder| {
            snapshot.copy_to(folder)?;
            Ok(String::new())
        })?;
        let built = match &config.plan.build {
            Some(step) => Some(built_from(&sources, config, step, libraries)?),
            None => None,
        };
        Ok(Self { sources, built })
    }

    /// Gives the entry that matches are played from.
    pub fn playable(&self) -> &CacheEntry {
        self.built.as_ref().unwrap_or(&self.sources)
    }

    pub fn build_output(&self) -> &str {
        self.playable().remark()
    }

    /// Reads the files as they were before the build.
    pub fn sources(&self) -> Result<Archive> {
        let read = || {
            let listing = Listing::of_folder(&self.sources.folder(), LinkPolicy::Keep)?;
            let snapshot = Snapshot::with_libraries(listing, LinkPolicy::Keep, |_| true)?;
            Archive::of_snapshot(&snapshot)
        };
        let archive = read();
        if self.sources.is_whole() { archive } else { Err(MachineFault::CacheLost.into()) }
    }
}

pub fn take_snapshot(config: &FolderConfig, listing: Listing) -> Result<Snapshot> {
    let plan = &config.plan;
    let is_recognised = matches!(plan.origin, PlanOrigin::Recognised { .. });
    let is_wanted = |kind: &ItemKind| match kind {
        ItemKind::Venv => !is_recognised,
        // Without a build, the program itself may lie in it.
        ItemKind::Cache => !is_recognised && plan.build.is_none(),
        _ => true,
    };
    let mut snapshot = Snapshot::with_libraries(listing, config.options.links(), is_wanted)?;
    if let Some(folder) = plan.output_folder() {
        snapshot.add_extra_folder(folder);
    }
    // A build tool takes a file for up to date if it is as old as its sources, as after unzipping.
    for path in plan.started_files() {
        if let Some(hashed) = snapshot.items.get_mut(&path) {
            hashed.item.modified -= Duration::from_micros(1);
        }
    }
    Ok(snapshot)
}

/// Counts, for each source file, how many different times come before its own.
fn order_of_times(snapshot: &Snapshot) -> Vec<usize> {
    let files = snapshot
        .copied()
        .filter(|(_, hashed)| hashed.role == ItemRole::Source && hashed.item.is_file());
    let times = Vec::from_iter(files.map(|(_, hashed)| hashed.item.modified));
    let distinct = Vec::from_iter(times.iter().sorted().dedup());
    times.iter().map(|time| distinct.partition_point(|earlier| *earlier < time)).collect()
}

/// Finds the build of these sources in the cache, or makes it.
fn built_from(
    sources: &CacheEntry,
    config: &FolderConfig,
    step: &PlanCommand,
    libraries: Option<&Libraries>,
) -> Result<CacheEntry> {
    let files = (sources.folder(), libraries.map(|libraries| libraries.entry.folder()));
    let toolchain = toolchain_identity(step.command.program());
    let inputs = (files, &step.command, &config.plan.workdir, config.is_sandboxed(), toolchain);
    let name = cache::name("built", inputs);
    config.source.note_derived_entry(&name);
    CacheEntry::get_or_make(&name, |folder| {
        match build_into(folder, config, step, sources, libraries) {
            Err(_) if !sources.is_whole() => Err(MachineFault::CacheLost.into()),
            outcome => outcome,
        }
    })
}

/// Builds the sources into an empty folder, and gives the end of the build's output.
fn build_into(
    folder: &Path,
    config: &FolderConfig,
    step: &PlanCommand,
    sources: &CacheEntry,
    libraries: Option<&Libraries>,
) -> Result<String> {
    let root = sources.folder();
    config.check_startable(step, &root)?;
    let fill_from = |original: &Path| tree::copy(original, folder).map_err(cache::fault);
    if !config.is_sandboxed() {
        fill_from(&root)?;
        let program = config.program(step, folder, libraries);
        return build::run(&config.shown, &program, &config.options.stop, |_| Ok(()));
    }
    let mut program = config.program(step, &root, libraries);
    let files = Files::View { root, bytes: sources.disk_bytes(), kind: ViewKind::Copy };
    program.sandbox = Some(config.options.sandbox(files)?);
    build::run(&config.shown, &program, &config.options.stop, |view| {
        check_result(view)?;
        fill_from(view)
    })
}

/// What a stranger's build has left must be readable and within the limits, or else the bot and
/// not this machine is at fault. A sparse file would grow on its way to the disk.
fn check_result(view: &Path) -> Result<()> {
    let refusal = |cause: &dyn Display| {
        InputError::new(format!("what its build has left cannot be kept: {cause}"))
    };
    let mut bytes = 0;
    for entry in WalkDir::new(view) {
        let entry = entry.map_err(|error| refusal(&error))?;
        if entry.file_type().is_file() {
            File::open(entry.path()).map_err(|error| refusal(&error))?;
            let metadata = entry.metadata().map_err(|error| refusal(&error))?;
            bytes = metadata.len().saturating_add(bytes);
        }
    }
    if bytes > MAX_BUILT_BYTES {
        return Err(refusal(&format!("it is over {} GiB", MAX_BUILT_BYTES >> 30)).into());
    }
    Ok(())
}
