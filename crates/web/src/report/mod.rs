//! A tournament on one page.

mod bots;
mod bracket;
mod context;
mod crosstable;
mod names;
mod pages;
mod pairs;
mod problems;
mod progress;
mod rounds;
mod standings;
#[cfg(test)]
mod tests;
mod watching;

pub(crate) use context::ReportContext;
pub use context::{Links, match_page_name};
pub(crate) use names::entrant_names;
pub use pages::{Report, report};
pub(crate) use pages::{main_page, notice_page, pair_page};
