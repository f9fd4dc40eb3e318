//! The HTML pages, and the forms on them.

mod chart;
mod downloads;
mod error_page;
mod finals;
mod forms;
mod front;
mod kits;
mod ladder;
mod layout;
mod manual;
mod match_query;
mod match_table;
mod matches;
mod organiser;
mod routes;
mod rules;
mod server_offer;
mod sign_in;
mod standings;
mod start;
mod team;
mod team_forms;
mod team_matches;
mod version;
mod widgets;

pub use error_page::{error_page, pruned_match_page};
pub use routes::router;
