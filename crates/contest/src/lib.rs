//! The contest server. Teams enter bots, the `background` threads check, play and rate them, and
//! `web` shows the results. All that these parts share goes through the [`Store`], so a crash loses
//! only the matches that are in play.

mod actions;
mod api_error;
mod background;
mod backup;
mod cached_uploads;
mod choice;
mod client;
mod config;
mod contest;
mod deadline;
mod downloads;
mod error;
mod final_status;
mod health;
mod metrics;
mod page_cache;
mod quotas;
mod rebuilds;
mod sent_forms;
mod series;
mod serve;
mod stalled_checks;
mod store;
#[cfg(test)]
mod testing;
mod toolchains;
mod upload;
mod version_bots;
mod web;

pub use backup::back_up;
pub use client::{ContestClient, Receipt, Submission, SubmitError};
pub use error::ContestError;
pub use serve::ContestServer;
pub use store::{CheckStatus, Credentials, Principal, Store, Team};
