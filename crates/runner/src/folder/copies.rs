//! Copies of bots' folders in the user's cache, one for each content, each built once.

use std::fs::{self, DirBuilder, File, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::Context;
use botyard_core::InputError;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::sources::{Tally, is_cache, is_clutter};
use crate::archive;

const KEPT_UNUSED: Duration = Duration::from_hours(30 * 24);

/// While this lives, another Botyard that needs the same copy waits.
pub struct Copy {
    pub folder: PathBuf,
    /// The same as `folder`, unless a build changes that.
    pub sources: PathBuf,
    pub content_hash: String,
    /// Empty until the copy is ready. Its time is that of the last use.
    stamp: File,
}

impl Copy {
    /// A sandboxed bot's links are kept as links, so that they lead to nothing outside.
    pub fn take(original: &Path, is_sandboxed: bool, is_built: bool) -> anyhow::Result<Self> {
        let draft = draft()?;
        let is_wanted = |entry: &DirEntry| !(is_clutter(entry) || is_built && is_cache(entry));
        let content_hash = copy_tree(original, draft.path(), !is_sandboxed, is_wanted)
            .map_err(|error| blame(error, original))?;
        let kind = if is_sandboxed { "sandboxed" } else { "trusted" };
        let home = cache()?.join(format!("{kind}-{}", &content_hash[..32]));
        fs::create_dir_all(&home)?;
        let stamp = File::options().append(true).create(true).open(home.join("stamp"))?;
        stamp.lock()?;
        stamp.set_modified(SystemTime::now())?;
        let (folder, sources) =
            (home.join("bot"), home.join(if is_built { "sources" } else { "bot" }));
        let copy = Self { folder, sources, content_hash, stamp };
        if !copy.is_ready() {
            copy.stamp.set_len(0)?;
            put_in_place(draft, &copy.sources)?;
            if is_built {
                copy.refill_from(&copy.sources)?;
            }
            forget_unused(&cache()?);
        }
        Ok(copy)
    }

    pub fn is_ready(&self) -> bool {
        self.stamp.metadata().is_ok_and(|stamp| stamp.len() > 0)
            && self.folder.is_dir()
            && self.sources.is_dir()
    }

    pub fn mark_ready(&self) -> io::Result<()> {
        self.stamp.set_len(1)
    }

    pub fn build_log(&self) -> PathBuf {
        self.folder.with_file_name("build.log")
    }

    /// With the sources, or with what a sandboxed build has made of them.
    pub fn refill_from(&self, folder: &Path) -> anyhow::Result<()> {
        let draft = draft()?;
        copy_tree(folder, draft.path(), false, |_| true).map_err(|error| blame(error, folder))?;
        Ok(put_in_place(draft, &self.folder)?)
    }
}

fn put_in_place(draft: TempDir, place: &Path) -> io::Result<()> {
    if place.exists() {
        fs::remove_dir_all(place)?;
    }
    fs::rename(draft.path(), place)
}

/// A copy fails for what the folder holds, unless there is no room for it.
fn blame(error: anyhow::Error, folder: &Path) -> anyhow::Error {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match error.downcast_ref().map(io::Error::kind) {
        Some(FileTooLarge | QuotaExceeded | StorageFull) => error,
        _ => InputError::new(format!("{error:#}")).within(folder.display()).into(),
    }
}

/// Only its owner can enter it, so what lies inside can be readable for a sandbox's user.
fn cache() -> anyhow::Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let caches = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache = caches.context("there is no home folder to copy the bot to")?.join("botyard/bots");
    (DirBuilder::new().recursive(true).mode(0o700).create(&cache)).with_context(|| {
        format!("cannot make {}; XDG_CACHE_HOME names another place", cache.display())
    })?;
    Ok(cache)
}

pub fn draft() -> anyhow::Result<TempDir> {
    Ok(TempDir::with_prefix_in("draft-", cache()?)?)
}

fn forget_unused(cache: &Path) {
    for home in fs::read_dir(cache).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let used = home.join("stamp").metadata().or_else(|_| home.metadata());
        let idle = used.ok().and_then(|used| used.modified().ok()?.elapsed().ok());
        if idle.is_some_and(|idle| idle > KEPT_UNUSED) {
            // What stays is tried again next time.
            let _ = fs::remove_dir_all(home);
        }
    }
}

/// Gives the hash of what was copied.
fn copy_tree(
    from: &Path,
    to: &Path,
    follows_links: bool,
    is_wanted: impl Fn(&DirEntry) -> bool,
) -> anyhow::Result<String> {
    let (mut hasher, mut tally) = (blake3::Hasher::new(), Tally::default());
    let walk = WalkDir::new(from).follow_links(follows_links).sort_by_file_name().min_depth(1);
    let entries = walk.into_iter().filter_entry(is_wanted).filter_map(|entry| tally.count(entry));
    fs::set_permissions(to, Permissions::from_mode(0o755))?;
    for entry in entries.collect::<anyhow::Result<Vec<_>>>()? {
        let relative = entry.path().strip_prefix(from)?;
        let content = copy_entry(&entry, &to.join(relative))
            .with_context(|| format!("cannot copy {}", relative.display()))?;
        hasher.update(relative.as_os_str().as_encoded_bytes()).update(b"\0");
        hasher.update(content.as_bytes()).update(b"\0");
    }
    Ok(hasher.finalize().to_string())
}

/// Gives a text that changes when the entry does.
fn copy_entry(entry: &DirEntry, to: &Path) -> io::Result<String> {
    let kind = entry.file_type();
    if kind.is_symlink() {
        let target = fs::read_link(entry.path())?;
        return symlink(&target, to).map(|()| format!("link {}", target.display()));
    }
    let mode = archive::mode(archive::has_x_bit(entry.path().metadata()?.permissions().mode()));
    let content = if kind.is_dir() {
        fs::create_dir(to).map(|()| "folder".to_owned())?
    } else if kind.is_file() {
        fs::copy(entry.path(), to).and_then(|_| crate::files::hash(to))?
    } else {
        return Ok(String::new());
    };
    fs::set_permissions(to, Permissions::from_mode(mode))?;
    Ok(format!("{mode:o} {content}"))
}
