//! HTTP/1 with JSON bodies, from the side that asks and from the side that answers.

mod client;
mod server;
mod socket;
mod url;

pub use client::Client;
pub use server::{Call, Reply, serve_connection};
pub use socket::cryptography;
pub use url::Url;

const JSON: &str = "application/json";
