//! The user's cache of snapshots, builds and libraries. All of it can be made again.
//!
//! ```text
//! KIND-HASH/content   the files of an entry, which never change
//! KIND-HASH/summary   written last. Its time is that of the last use
//! KIND-HASH/derived   the names of the entries that were made from it, if it is a bundle
//! notes/              small facts, such as the hashes of unchanged files
//! users/ID/           one running Botyard: the entries that it uses, and its scratch folders
//! ```

mod derived;
mod entry;
mod lease;
mod notes;
mod root;
mod slot;
mod summary;
mod trim;
mod users;

pub use derived::{note_derived, remove_with_derived};
pub use entry::CacheEntry;
pub use lease::scratch;
pub use notes::{read_note, write_note};
pub use root::{fault, is_disk_full, name};
pub use slot::CacheSlot;
