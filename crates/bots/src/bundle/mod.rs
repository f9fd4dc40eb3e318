//! A bot as a worker or a database holds it: a small reference, and a bundle with its code.

mod bot_cache;
mod reference;

pub use bot_cache::BotCache;
pub use reference::{BotRef, Fetch, hash};
