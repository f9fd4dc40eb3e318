//! The bot that plays is the one that was handed in, in whatever form it came.

mod bots;
mod builds;
mod cache;
mod forms;
mod machine_faults;
mod manifests;
mod names;
mod packages;
mod revisions;
mod shared_cases;
mod views;
