//! From a bot as a user names it to one that can start. `docs/bots.md` tells users the same.
//!
//! ```text
//! BotSpec -> Source -> Listing -> Plan -> Snapshot -> build -> Bot -> an Instance for each match
//! ```
//!
//! A [`BotSpec`] is a parsed argument. A folder, zip file, source file or git revision is listed,
//! and a plan says how to build and start what it holds. The snapshot fixes its contents and gives
//! the content hash. It is then built in place, or copied into the cache and built there.

pub mod archive;
mod argument;
mod bot;
mod build;
pub mod bundle;
mod cache;
pub mod class;
mod diagnosis;
mod error;
mod file_tree;
pub mod files;
mod folder;
mod game;
mod hints;
mod instance;
mod languages;
pub mod names;
mod options;
mod pattern;
mod plan;
mod platform;
mod requirements;
mod revision;
mod run;
mod snapshot;
mod source;
mod spec;
mod startable;

pub use bot::{Bot, BotKind, Executable};
pub use cache::is_disk_full as is_cache_disk_full;
pub use error::{BuildFailed, MachineFault, PrepareError};
pub use folder::read_lua;
pub use game::{Protocol, ProtocolGuess, TargetGame};
pub use instance::Instance;
pub use languages::is_source;
pub use options::{PrepareOptions, Sandboxed};
pub use plan::{Layout, MANIFEST, MOST_ZIP_LEVELS};
pub use snapshot::{RESULTS_MARKER, is_ignored};
pub use spec::BotSpec;
