//! A program with files of its own, which gives each match a view of them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use botyard_core::lock;
use botyard_link::sandbox::{Files, ViewKind};

use super::built_files::BuiltFiles;
use super::cached_build::CachedBuild;
use super::config::FolderConfig;
use super::inspection::Inspection;
use super::writable_copy::WritableCopy;
use crate::archive::Archive;
use crate::bot::Instance;
use crate::error::Result;
use crate::plan::PlanOrigin;
use crate::{Game, MachineFault, PrepareOptions, Protocol, ProtocolGuess, cache, languages};

/// Up to this size, copying a folder into a sandbox is as quick as laying a layer over it.
const MOST_COPIED_BYTES: u64 = 2 << 20;

#[derive(Debug)]
pub struct FolderBot {
    config: FolderConfig,
    ready: Mutex<Arc<BuiltFiles>>,
}

/// The files that one instance plays with. They stay in the cache while this lives.
pub struct Workspace {
    ready: Arc<BuiltFiles>,
    view: Option<WritableCopy>,
}

impl FolderBot {
    pub(super) fn new(config: FolderConfig, ready: BuiltFiles) -> Self {
        Self { config, ready: Mutex::new(Arc::new(ready)) }
    }

    /// Makes its files again if the cache has lost them, and if they are still the same.
    fn ready(&self) -> Result<Arc<BuiltFiles>> {
        let mut ready = lock(&self.ready);
        if !ready.is_present() {
            let FolderConfig { source, plan, options, .. } = &self.config;
            let inspection = Inspection::again(source, plan, options);
            *ready = match inspection
                .and_then(|inspection| BuiltFiles::make(&self.config, inspection))
            {
                Ok(made) if made.hash_with_libraries == ready.hash_with_libraries => Arc::new(made),
                Err(error) if !error.is_the_bots_fault() => return Err(error),
                _ => {
                    let doing =
                        format!("cannot make the deleted copy of {} again", self.config.shown);
                    return Err(
                        MachineFault::system(doing, "it has changed since; undo that").into()
                    );
                }
            };
        }
        Ok(ready.clone())
    }

    pub(crate) fn options(&self) -> &PrepareOptions {
        &self.config.options
    }

    pub(crate) fn is_present(&self) -> bool {
        lock(&self.ready).is_present()
    }

    pub(crate) fn is_in_place(&self) -> bool {
        self.config.is_in_place()
    }

    pub(crate) fn has_manifest(&self) -> bool {
        self.config.plan.origin == PlanOrigin::Manifest
    }

    /// Where its built files lie.
    pub(crate) fn directory(&self) -> PathBuf {
        lock(&self.ready).root()
    }

    /// Its files as they were before the build. It must not be one that plays in place.
    pub(crate) fn sources(&self) -> Result<Archive> {
        self.ready()?.stored().expect("it plays from a snapshot").sources()
    }

    pub(crate) fn instance(&self) -> Result<Instance> {
        let config = &self.config;
        let ready = self.ready()?;
        let mut view = None;
        let mut sandbox = None;
        match ready.stored().map(CachedBuild::playable) {
            Some(entry) if config.is_sandboxed() => {
                let bytes = entry.extent().room();
                let kind =
                    if bytes <= MOST_COPIED_BYTES { ViewKind::Copy } else { ViewKind::Layer };
                sandbox = Some(config.options.sandbox(Files::View {
                    root: entry.folder(),
                    bytes,
                    kind,
                })?);
            }
            Some(entry) => {
                view = Some(WritableCopy::of(entry).map_err(|error| ready.or_cache_lost(error))?)
            }
            None => {}
        }
        let root = view.as_ref().map_or_else(|| ready.root(), WritableCopy::folder);
        let step = config.plan.run().expect("only programs have instances");
        let mut program = config.program(step, &root, ready.libraries.as_ref());
        program.sandbox = sandbox;
        Ok(Instance { program, workspace: Some(Workspace { ready, view }) })
    }

    /// Only what was seen for certain is remembered.
    pub(super) fn find_protocol(&self, game: &dyn Game) -> Result<ProtocolGuess> {
        let hash = lock(&self.ready).hash_with_libraries.clone();
        let command = self.config.plan.run().map(|step| &step.command);
        let note = cache::name("protocol", (game.name(), hash, command));
        if let Some(protocol) = cache::read_note(&note) {
            return Ok(ProtocolGuess::Proven(protocol));
        }
        let instance = self.instance()?;
        let guess = game.try_protocol(&instance.program, self.config.options.startup);
        let guess = guess.map_err(|error| MachineFault::system("cannot start the bot", error))?;
        if let ProtocolGuess::Proven(protocol) = guess {
            cache::write_note(&note, &protocol);
            return Ok(guess);
        }
        instance.verify(true)?;
        // A server that reads its stdin is waiting for the keyboard.
        if languages::uses_sockets(&self.directory()) {
            return Ok(ProtocolGuess::Unproven(Protocol::Native));
        }
        Ok(guess)
    }
}

impl Workspace {
    pub fn verify(&self, misbehaved: bool) -> std::result::Result<(), MachineFault> {
        if !self.ready.is_present() || self.view.as_ref().is_some_and(WritableCopy::is_lost) {
            return Err(MachineFault::CacheLost);
        }
        if !misbehaved {
            return Ok(());
        }
        self.ready.check_whole()?;
        if self.view.is_some() && cache::is_disk_full() {
            return Err(MachineFault::system("the bot had no room", "the cache's disk is full"));
        }
        Ok(())
    }
}
