//! The user's cache of snapshots, builds and libraries. All of it can be made again.
//!
//! ```text
//! KIND-HASH/content   the files of an entry, which never change
//! KIND-HASH/summary   written last. Its time is that of the last use
//! notes/              small facts, such as the hashes of unchanged files
//! users/ID/           one running Botyard: the entries that it uses, and its scratch folders
//! ```

mod entry;
mod lease;
mod trim;

use std::fs::{self, DirBuilder, Permissions};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::PathBuf;
use std::{env, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use entry::{CacheEntry, CacheSlot};
pub use lease::scratch;

use crate::{MachineFault, PrepareError};

const NOTES: &str = "notes";
/// Below this, a disk counts as full.
const LEAST_ROOM: u64 = 1 << 20;

fn root() -> io::Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(caches.ok_or_else(|| io::Error::other("there is no home folder"))?.join("botyard/bots"))
}

/// Only its owner can enter it, so what lies inside can be open to a sandbox's user.
fn make_root() -> io::Result<PathBuf> {
    let root = root()?;
    let tag = root.join("CACHEDIR.TAG");
    if !tag.exists() {
        DirBuilder::new().recursive(true).mode(0o700).create(&root)?;
        fs::set_permissions(&root, Permissions::from_mode(0o700))?;
        fs::write(tag, "Signature: 8a477f597d28d172789f06886806bc55\n")?;
    }
    Ok(root)
}

/// For an error in writing to the cache.
pub fn fault(error: io::Error) -> PrepareError {
    let place = root().unwrap_or_default();
    let doing = format!("cannot use the cache {} (XDG_CACHE_HOME moves it)", place.display());
    MachineFault::system(doing, error).into()
}

/// The name of an entry or a note, from all that it depends on.
pub fn name(kind: &str, inputs: impl std::fmt::Debug) -> String {
    format!("{kind}-{}", &blake3::hash(format!("{inputs:?}").as_bytes()).to_hex()[..32])
}

pub fn is_disk_full() -> bool {
    let disk = root().ok().and_then(|root| rustix::fs::statvfs(root).ok());
    disk.is_some_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_ROOM)
}

/// A note that is missing or damaged only costs the work that it would have saved.
pub fn read_note<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_slice(&fs::read(root().ok()?.join(NOTES).join(name)).ok()?).ok()
}

/// Likewise one that cannot be written.
pub fn write_note(name: &str, note: &impl Serialize) {
    let write = || {
        let folder = make_root()?.join(NOTES);
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(&serde_json::to_vec(note)?)?;
        file.persist(folder.join(name)).map_err(io::Error::from)
    };
    let _ = write();
}
