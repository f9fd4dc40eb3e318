//! The contest's configuration, and how it is read from `contest.toml`.

mod copy;
mod file;
mod resolved;

pub use copy::copy_into;
pub use file::{FILE_NAME, example, parse_time, read};
pub use resolved::{Config, GameConfig};
