//! The HTML pages, and the forms on them.

mod chart;
mod forms;
mod ladder;
mod layout;
mod organiser;
mod routes;
mod rules;
mod sign_in;
mod team;
mod team_forms;
mod version;
mod widgets;

pub use routes::router;
