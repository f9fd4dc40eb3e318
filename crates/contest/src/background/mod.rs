//! The server's background work: checking new versions, playing matches and rating them.

mod checker;
mod disk_watch;
mod dispatcher;
mod finals;
mod game_failures;
mod housekeeper;
mod matchmaker;
mod rater;
mod sleep;
mod threads;

#[cfg(test)]
pub use finals::begin_finals;
#[cfg(test)]
pub use rater::Rater;
pub use threads::BackgroundThreads;
