//! The contest server: teams enter bots, the `arena` checks, plays and rates them, and `web` shows
//! it. All that they share goes through the [`Store`], so a crash loses only matches in play.

mod actions;
mod arena;
mod backup;
mod client;
mod config;
mod contest;
mod metrics;
mod refusal;
mod serve;
mod store;
mod upload;
mod web;

pub use backup::back_up;
pub use client::{Client, Entry, Receipt};
use refusal::Refusal;
pub use serve::Server;
pub use store::{Credentials, Holder, Status, Store, Team};
