//! The server's background work: checking new versions, playing matches and rating them.

mod checker;
mod dispatcher;
mod finals;
mod matchmaker;
mod rater;
mod sleep;
mod threads;

pub use threads::BackgroundThreads;
