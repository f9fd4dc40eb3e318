//! The HTTP side of the contest: the JSON API, the pages and the viewer.

mod api;
mod caller;
mod client_address;
mod connections;
mod error_response;
mod errors;
mod pages;
mod request_body;
mod routes;
mod server_url;
#[cfg(test)]
mod site_tests;
mod standing_body;
#[cfg(test)]
mod tests;
mod version_details;
mod viewer;

pub use connections::{listen, serve};
pub use routes::router;
