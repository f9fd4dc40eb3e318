//! The classroom: match after match with bots that others start, with results and standings.
//!
//! A game is hosted at tables or in a persistent arena. Both start the host's own bots as `play`
//! does, and both number, store and count their matches through one result store.

mod addresses;
mod arena;
mod error;
mod host;
pub mod joiners;
mod matchmaker;
mod plan;
mod private_links;
mod queue;
mod result_store;
mod roster;
mod shared_port;
mod table;
mod tables;

pub use addresses::reachable_addresses;
pub use error::HostError;
pub use host::{host, run_prompt};
pub use plan::{HostPlan, HostedMatch, Identity, Output, StudentPages};
pub use private_links::PrivateLinks;
