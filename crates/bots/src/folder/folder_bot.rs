//! A program with files of its own, which gives each match a writable copy or overlay of them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use botyard_core::lock;
use botyard_link::sandbox::{Files, ViewKind};
use tokio_util::sync::CancellationToken;

use super::built_files::BuiltFiles;
use super::cached_build::CachedBuild;
use super::config::FolderConfig;
use super::inspection::Inspection;
use super::workspace::Workspace;
use super::writable_copy::WritableCopy;
use crate::archive::Archive;
use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::instance::Instance;
use crate::plan::PlanOrigin;
use crate::{MachineFault, PrepareOptions, Protocol, ProtocolGuess, TargetGame, languages};

/// Up to this size, copying a folder into a sandbox is as quick as laying a layer over it.
const MAX_COPIED_BYTES: u64 = 2 << 20;

/// A built program that came as a folder, a zip file, a source file or a git revision.
#[derive(Debug)]
pub struct FolderBot {
    config: FolderConfig,
    /// The built files, which are replaced if the cache loses them.
    built: Mutex<Arc<BuiltFiles>>,
    /// It is held while they are made again. `built` is not, so that a look at it never waits.
    rebuilding: Mutex<()>,
}

impl FolderBot {
    pub(super) fn new(mut config: FolderConfig, built: BuiltFiles) -> Self {
        // Whoever has prepared the bot has no say over a later rebuild.
        config.options.stop = CancellationToken::new();
        Self { config, built: Mutex::new(Arc::new(built)), rebuilding: Mutex::default() }
    }

    pub(crate) fn options(&self) -> &PrepareOptions {
        &self.config.options
    }

    /// Checks quickly that the cache still has the bot's files.
    pub(crate) fn is_present(&self) -> bool {
        lock(&self.built).is_present()
    }

    pub(crate) fn is_in_place(&self) -> bool {
        self.config.is_in_place()
    }

    pub(crate) fn has_manifest(&self) -> bool {
        self.config.plan.origin == PlanOrigin::Manifest
    }

    /// Gives the folder that holds the built files.
    pub(crate) fn root(&self) -> PathBuf {
        lock(&self.built).root()
    }

    /// Gives the files as they were before the build, or `None` for a folder that plays in place.
    pub(crate) fn sources(&self) -> Result<Option<Archive>> {
        let built = self.built_files()?;
        built.cached().map(CachedBuild::sources).transpose()
    }

    pub(crate) fn instance(&self) -> Result<Instance> {
        let config = &self.config;
        let built = self.built_files()?;
        let mut copy = None;
        let mut sandbox = None;
        if let Some(cached) = built.cached() {
            let entry = cached.playable();
            if config.is_sandboxed() {
                sandbox = Some(config.options.sandbox(view_of(entry))?);
            } else {
                copy = Some(WritableCopy::of(entry).map_err(|error| built.or_cache_lost(error))?);
            }
        }
        let root = match &copy {
            Some(copy) => copy.folder(),
            None => built.root(),
        };
        let run = config.plan.run().expect("only a plan with a program makes a `FolderBot`");
        let mut program = config.program(run, &root, built.libraries.as_ref());
        program.sandbox = sandbox;
        Ok(Instance { program, workspace: Some(Workspace { built, copy }) })
    }

    /// Starts the program to see which protocol it speaks. The cache remembers only what was seen
    /// for certain.
    pub(super) fn find_protocol(
        &self,
        game: &dyn TargetGame,
        options: &PrepareOptions,
    ) -> Result<ProtocolGuess> {
        let hash = lock(&self.built).hash_with_libraries.clone();
        let command = self.config.plan.run().map(|run| &run.command);
        let note_name = cache::name("protocol", (game.name(), hash, command));
        if let Some(protocol) = cache::read_note(&note_name) {
            return Ok(ProtocolGuess::Proven(protocol));
        }
        let instance = self.instance()?;
        let guess = game
            .try_protocol(&instance.program, options)
            .map_err(|error| MachineFault::system("cannot start the bot", error))?;
        if let ProtocolGuess::Proven(protocol) = guess {
            cache::write_note(&note_name, &protocol);
            return Ok(guess);
        }
        instance.verify(true)?;
        // A server that reads its stdin is waiting for the keyboard.
        if languages::uses_sockets(&self.root()) {
            return Ok(ProtocolGuess::Unproven(Protocol::Native));
        }
        Ok(guess)
    }

    /// Gives the built files, and first makes them again if the cache has lost them.
    fn built_files(&self) -> Result<Arc<BuiltFiles>> {
        let _rebuilding = lock(&self.rebuilding);
        let built = lock(&self.built).clone();
        if built.is_present() {
            return Ok(built);
        }
        let rebuilt = Arc::new(self.rebuild(&built.hash_with_libraries)?);
        *lock(&self.built) = rebuilt.clone();
        Ok(rebuilt)
    }

    /// Builds the bot again, which only counts if its files still have the same hash.
    fn rebuild(&self, hash_with_libraries: &str) -> Result<BuiltFiles> {
        let FolderConfig { source, shown, plan, options, .. } = &self.config;
        let rebuilt = Inspection::with_plan(source, plan, options)
            .and_then(|inspection| BuiltFiles::make(&self.config, inspection));
        match rebuilt {
            Ok(built) if built.hash_with_libraries == hash_with_libraries => Ok(built),
            Err(error) if !error.is_the_bots_fault() => Err(error),
            _ => {
                let doing = format!("cannot make the deleted copy of {shown} again");
                Err(MachineFault::system(doing, "it has changed since; undo that").into())
            }
        }
    }
}

/// Describes a sandbox's writable view of an entry in the cache.
fn view_of(entry: &CacheEntry) -> Files {
    let bytes = entry.disk_bytes();
    let kind = if bytes <= MAX_COPIED_BYTES { ViewKind::Copy } else { ViewKind::Layer };
    Files::View { root: entry.folder(), bytes, kind }
}
