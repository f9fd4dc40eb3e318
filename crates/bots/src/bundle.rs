//! A bot on its way to a worker or out of a database: a small reference, and a bundle with its code.

use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use botyard_core::{Level, lock};
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use lru::LruCache;
use serde::{Deserialize, Serialize};

use crate::archive::{self, Archive, Capacity};
use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::folder::{self, FolderBot};
use crate::names::Naming;
use crate::source::Source;
use crate::{
    Bot, BotKind, Executable, Game, MachineFault, PrepareOptions, Protocol, Sandboxed, files,
    requirements,
};

/// It cannot name a command, a URL or a path, so whoever takes one runs only sandboxed code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotRef {
    spec: String,
    name: Option<String>,
    content_hash: Option<String>,
    kind: BundleKind,
}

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

/// Gets the bundle that has this hash.
pub type Fetch<'a> = &'a dyn Fn(&str) -> std::result::Result<Vec<u8>, String>;

/// What a bundle is known by.
pub fn hash(bundle: &[u8]) -> String {
    blake3::hash(bundle).to_string()
}

impl BotRef {
    /// `startup` is how long the bot may take to show its protocol.
    pub fn for_zip(bundle: String, spec: String, limits: Limits, startup: Duration) -> Self {
        let content_hash = Some(bundle.clone());
        let kind = BundleKind::Folder { bundle, run: None, protocol: None, limits, startup };
        Self { spec, name: None, content_hash, kind }
    }

    /// The hash of its bundle, if it has one.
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

    /// Builds the bot in the sandbox, unless the same sources have been built before.
    fn prepare(&self, game: &dyn Game, fetch: Fetch) -> Result<Bot> {
        let bot = match self.kind.clone() {
            BundleKind::BuiltIn(level) => Bot::built_in(level),
            BundleKind::Script { bundle } => {
                let script = serde_json::from_slice(&self.fetch(&bundle, fetch)?)
                    .map_err(|error| MachineFault::system("cannot read a script", error))?;
                Bot::new(BotKind::Script(script))
            }
            BundleKind::Folder { bundle, run, protocol, limits, startup } => {
                let name = cache::name("bundle", &bundle);
                let _unpacked = CacheEntry::get_or_make(&name, |folder| {
                    unpack(&self.fetch(&bundle, fetch)?, folder)
                })?;
                let sandboxed = Sandboxed::Folders;
                let options = PrepareOptions { sandboxed, limits, copies: true, run, startup };
                folder::prepare(&Source::Bundle(name), &self.spec, game, &options, protocol)?
            }
        };
        let naming = Naming { chosen: self.name.clone(), spec: self.spec.clone(), ..bot.naming };
        Ok(Bot { naming, content_hash: self.content_hash.clone(), ..bot })
    }
}

fn unpack(zip: &[u8], folder: &Path) -> Result<String> {
    let mut archive = Archive::from_zip(zip, Capacity::OF_A_FOLDER)?;
    // In format 1 this file had no meaning, and the bot was checked without its packages.
    if archive::is_format_1(zip) {
        archive.0.retain(|path, _| !files::is_called(Path::new(path), requirements::FILE));
    }
    archive.write_to(folder).map_err(cache::fault)?;
    Ok(String::new())
}

impl Bot {
    /// Whether a worker can play it. A bare command cannot, nor a bot at a URL.
    pub fn is_portable(&self) -> bool {
        matches!(self.kind, BotKind::BuiltIn(_) | BotKind::Script(_))
            || self.folder().is_some_and(|folder| !folder.is_in_place())
    }

    /// For a portable bot. A built-in bot's bundle is empty.
    pub fn pack(&self) -> Result<(BotRef, Vec<u8>)> {
        let (kind, bundle) = match &self.kind {
            BotKind::BuiltIn(level) => (BundleKind::BuiltIn(*level), Vec::new()),
            BotKind::Script(script) => {
                let json = serde_json::to_vec(script).expect("a script is JSON");
                (BundleKind::Script { bundle: hash(&json) }, json)
            }
            BotKind::Program(Executable::Folder(folder), protocol) if !folder.is_in_place() => {
                let zip = folder.sources()?.to_zip();
                let PrepareOptions { run, limits, startup, .. } = folder.options().clone();
                let protocol = Some(*protocol);
                (BundleKind::Folder { bundle: hash(&zip), run, protocol, limits, startup }, zip)
            }
            _ => return Err(MachineFault::system(self.label(), "it can only play here").into()),
        };
        let spec = self.naming.spec.clone();
        let content_hash = self.content_hash.clone();
        Ok((BotRef { spec, name: self.naming.fixed(), content_hash, kind }, bundle))
    }
}

/// The bots that were prepared from references lately, each with the time of its last use.
pub struct BotCache(Mutex<LruCache<String, (Instant, Bot)>>);

impl BotCache {
    /// While a bot is kept here, its files cannot be trimmed from the cache on the disk.
    const KEPT_UNUSED: Duration = Duration::from_mins(10);
    const MOST_BOTS: NonZero<usize> = NonZero::new(1024).unwrap();

    pub fn bot(&self, reference: &BotRef, game: &dyn Game, fetch: Fetch) -> Result<Bot> {
        let key = format!("{:?}", (game.name(), reference));
        let mut bots = lock(&self.0);
        while bots.peek_lru().is_some_and(|(_, (used, _))| used.elapsed() > Self::KEPT_UNUSED) {
            bots.pop_lru();
        }
        let known = bots.get_mut(&key).map(|(used, bot)| {
            *used = Instant::now();
            bot.clone()
        });
        drop(bots);
        if let Some(bot) = known.filter(|bot| bot.folder().is_none_or(FolderBot::is_present)) {
            return Ok(bot);
        }
        let bot = reference.prepare(game, fetch)?;
        lock(&self.0).put(key, (Instant::now(), bot.clone()));
        Ok(bot)
    }
}

impl Default for BotCache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(Self::MOST_BOTS)))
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
        assert_eq!([has_list(&old), has_list(&new)], [false, true]);
    }
}
