//! The contest's configuration, and how it is read from `contest.toml`.

mod file;
mod resolved;

pub use file::{FILE_NAME, example, read};
pub use resolved::{Config, GameConfig};
