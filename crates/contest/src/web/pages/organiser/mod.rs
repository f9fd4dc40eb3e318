//! The organiser's pages and forms.

mod confirmation;
mod deadline;
mod overview;
mod routes;
mod server_state;
mod team_changes;
mod team_list;
mod tokens;

pub use routes::router;
