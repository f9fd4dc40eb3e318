//! Where the cache lies, and what the things in it are called.

use std::fmt::Debug;
use std::path::PathBuf;
use std::{fs, io};

use botyard_link::system;

use crate::{MachineFault, PrepareError, files};

/// Gives the cache's folder, which may not exist yet.
pub fn root() -> io::Result<PathBuf> {
    let caches =
        system::cache_folder().ok_or_else(|| io::Error::other("there is no home folder"))?;
    Ok(caches.join("botyard").join("bots"))
}

/// Makes the cache's folder if it is missing. Only its owner can enter it, so what lies inside can
/// be open to a sandbox's user.
pub fn make_root() -> io::Result<PathBuf> {
    let root = root()?;
    let tag = root.join("CACHEDIR.TAG");
    if !tag.exists() {
        system::create_private_folder(&root)?;
        system::set_mode(&root, 0o700)?;
        fs::write(tag, "Signature: 8a477f597d28d172789f06886806bc55\n")?;
    }
    Ok(root)
}

/// Turns an error in using the cache into a fault of this machine's.
pub fn fault(error: io::Error) -> PrepareError {
    let folder = root().unwrap_or_default();
    MachineFault::CacheUnusable { folder, cause: error.to_string() }.into()
}

/// Names an entry or a note by a hash of all that it depends on.
///
/// What is hashed is the `Debug` text of `inputs`. Renaming a type or a field in it therefore makes
/// every user's machine build its bots again.
pub fn name(kind: &str, inputs: impl Debug) -> String {
    let hash = blake3::hash(format!("{inputs:?}").as_bytes()).to_hex();
    format!("{kind}-{}", &hash[..32])
}

/// Whether the disk that the cache lies on, or is to lie on, is full.
pub fn is_disk_full() -> bool {
    let Ok(root) = root() else { return false };
    let free_bytes = root.ancestors().find_map(|folder| system::free_bytes(folder).ok());
    free_bytes.is_some_and(|free_bytes| free_bytes < files::MIN_FREE_BYTES)
}

#[cfg(test)]
mod tests {
    use botyard_link::CommandLine;

    use crate::snapshot::{FileStat, LinkPolicy};

    #[test]
    fn the_texts_that_entries_are_named_by_stay_the_same() {
        let stat = "Stamp { inode: 0, bytes: 0, modified: 0, changed: 0 }";
        assert_eq!(format!("{:?}", FileStat::default()), stat);
        assert_eq!(format!("{:?}", CommandLine::of(["cc"])), r#"CommandLine { words: ["cc"] }"#);
        assert_eq!(format!("{:?}", [LinkPolicy::Keep, LinkPolicy::Follow]), "[Keep, Follow]");
    }
}
