//! Packing a bot into a reference and a bundle, and preparing it from them again.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use botyard_core::{Level, lock};
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use crate::archive::{self, Archive, Capacity};
use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::names::Naming;
use crate::source::Source;
use crate::{
    Bot, BotKind, Executable, MachineFault, PrepareOptions, Protocol, Sandboxed, TargetGame, files,
    folder, requirements,
};

/// A reference to a bot. It cannot name a command, a URL or a path, so whoever takes one runs only
/// sandboxed code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotRef {
    spec: String,
    name: Option<String>,
    content_hash: Option<String>,
    kind: BundleKind,
}

/// What a reference stands for. `bundle` is the hash of the bundle that holds the code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum BundleKind {
    BuiltIn(Level),
    /// The bundle is the script as JSON.
    Script {
        bundle: String,
    },
    /// The bundle is a zip file of the sources.
    Folder {
        bundle: String,
        run: Option<CommandLine>,
        protocol: Option<Protocol>,
        limits: Limits,
        startup: Duration,
    },
}

/// A function that gets the bundle with a given hash, or says why it cannot.
pub type Fetch<'a> = &'a dyn Fn(&str) -> std::result::Result<Vec<u8>, String>;

/// Gives the hash that a bundle is known by.
pub fn hash(bundle: &[u8]) -> String {
    blake3::hash(bundle).to_string()
}

impl BotRef {
    /// Refers to an uploaded zip file. `startup` is how long the bot may take to show its protocol.
    pub fn for_zip(bundle: String, spec: String, limits: Limits, startup: Duration) -> Self {
        let content_hash = Some(bundle.clone());
        let kind = BundleKind::Folder { bundle, run: None, protocol: None, limits, startup };
        Self { spec, name: None, content_hash, kind }
    }

    /// Gives the hash of the bot's bundle, if it has one.
    pub fn bundle(&self) -> Option<&str> {
        match &self.kind {
            BundleKind::BuiltIn(_) => None,
            BundleKind::Script { bundle } | BundleKind::Folder { bundle, .. } => Some(bundle),
        }
    }

    fn fetch(&self, bundle: &str, fetch: Fetch) -> Result<Vec<u8>> {
        let fault = |cause| MachineFault::system(format!("cannot fetch {}", self.spec), cause);
        let bytes = fetch(bundle).map_err(fault)?;
        if hash(&bytes) != bundle {
            return Err(fault("it is damaged".to_owned()).into());
        }
        Ok(bytes)
    }

    /// Unpacks a bundle into the cache. The source that it gives lasts as long as the entry.
    fn unpacked(&self, bundle: &str, fetch: Fetch) -> Result<(Source, CacheEntry)> {
        let name = entry_name(bundle);
        let entry = CacheEntry::get_or_make(&name, |folder| {
            let zip = self.fetch(bundle, fetch)?;
            unpack(&zip, folder)?;
            Ok(String::new())
        })?;
        Ok((Source::Bundle(name), entry))
    }

    /// Whether the bot has a build or packages to install, either of which can take minutes.
    pub fn needs_build(&self, game: &dyn TargetGame, fetch: Fetch) -> Result<bool> {
        let BundleKind::Folder { bundle, run, .. } = &self.kind else { return Ok(false) };
        let (source, _entry) = self.unpacked(bundle, fetch)?;
        let sandboxed = Sandboxed::Folders;
        let options = PrepareOptions { sandboxed, run: run.clone(), ..PrepareOptions::default() };
        folder::needs_build(&source, &self.spec, game, &options)
    }

    /// Builds the bot in the sandbox, unless the same sources have been built before.
    pub(super) fn prepare(
        &self,
        game: &dyn TargetGame,
        fetch: Fetch,
        stop: CancellationToken,
    ) -> Result<Bot> {
        let bot = match self.kind.clone() {
            BundleKind::BuiltIn(level) => Bot::built_in(level),
            BundleKind::Script { bundle } => {
                let json = self.fetch(&bundle, fetch)?;
                let script = serde_json::from_slice(&json)
                    .map_err(|error| MachineFault::system("cannot read a script", error))?;
                Bot::new(BotKind::Script(script))
            }
            BundleKind::Folder { bundle, run, protocol, limits, startup } => {
                let (source, _entry) = self.unpacked(&bundle, fetch)?;
                let sandboxed = Sandboxed::Folders;
                let options =
                    PrepareOptions { sandboxed, limits, copies: true, run, startup, stop };
                folder::prepare(&source, &self.spec, game, &options, protocol)?
            }
        };
        let naming = Naming { from_user: self.name.clone(), spec: self.spec.clone(), ..bot.naming };
        Ok(Bot { naming, content_hash: self.content_hash.clone(), ..bot })
    }
}

/// Gives the name of the cache's entry that holds a bundle's files.
pub(super) fn entry_name(bundle: &str) -> String {
    cache::name("bundle", bundle)
}

fn unpack(zip: &[u8], folder: &Path) -> Result<()> {
    // An archive is in memory as a whole, and may be many times as large as its zip file.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = lock(&ONE_AT_A_TIME);
    let mut archive = Archive::from_zip(zip, Capacity::OF_A_FOLDER)?;
    // In format 1 this file had no meaning, and the bot was checked without its packages.
    if archive::is_format_1(zip) {
        archive.0.retain(|path, _| !files::is_called(Path::new(path), requirements::FILE));
    }
    archive.write_to(folder).map_err(cache::fault)
}

impl Bot {
    /// Whether a worker can play it. A bare command cannot, nor a bot at a URL.
    pub fn is_portable(&self) -> bool {
        matches!(self.kind, BotKind::BuiltIn(_) | BotKind::Script(_))
            || self.folder().is_some_and(|folder| !folder.is_in_place())
    }

    /// Makes the reference and the bundle of a portable bot. A built-in bot's bundle is empty.
    pub fn pack(&self) -> Result<(BotRef, Vec<u8>)> {
        let not_portable = || MachineFault::system(self.label(), "it can only play here");
        let (kind, bundle) = match &self.kind {
            BotKind::BuiltIn(level) => (BundleKind::BuiltIn(*level), Vec::new()),
            BotKind::Script(script) => {
                let json = serde_json::to_vec(script).expect("a script is JSON");
                (BundleKind::Script { bundle: hash(&json) }, json)
            }
            BotKind::Program(Executable::Folder(folder), protocol) if !folder.is_in_place() => {
                let sources = folder.sources()?.ok_or_else(not_portable)?;
                let zip = sources.to_zip();
                let PrepareOptions { run, limits, startup, .. } = folder.options().clone();
                let protocol = Some(*protocol);
                let bundle = hash(&zip);
                (BundleKind::Folder { bundle, run, protocol, limits, startup }, zip)
            }
            _ => return Err(not_portable().into()),
        };
        let reference = BotRef {
            spec: self.naming.spec.clone(),
            name: self.naming.fixed(),
            content_hash: self.content_hash.clone(),
            kind,
        };
        Ok((reference, bundle))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn only_an_upload_of_format_1_has_no_packages_installed() {
        let mut old = ZipWriter::new(Cursor::new(Vec::new()));
        old.start_file(requirements::FILE, SimpleFileOptions::DEFAULT).unwrap();
        let old = old.finish().unwrap().into_inner();
        let new = Archive::from_zip(&old, Capacity::OF_A_FOLDER).unwrap().to_zip();
        let has_list = |zip: &[u8]| {
            let folder = tempfile::tempdir().unwrap();
            unpack(zip, folder.path()).unwrap();
            folder.path().join(requirements::FILE).exists()
        };
        assert!(!has_list(&old));
        assert!(has_list(&new));
    }
}
