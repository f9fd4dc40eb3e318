//! How to build and start the bot that some files hold.

mod layout;
mod make;
mod manifest;
mod steps;
#[cfg(test)]
mod tests;

pub use layout::{Layout, MOST_ZIP_LEVELS};
pub use manifest::MANIFEST;
pub use steps::{ManifestLine, Plan, PlanCommand, PlanOrigin, StartMethod, locate_error};
