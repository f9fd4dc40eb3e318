//! Building and checking new versions, and building again what the cache has lost.

mod lane;
mod queue;
mod verdict;
mod work;

pub use queue::Checker;
