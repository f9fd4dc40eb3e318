//! HTTP/1 with JSON bodies, from the side that asks and from the side that answers.

mod body;
mod client;
mod server;
mod socket;
mod url;

pub use client::Client;
pub use server::{HttpCall, HttpReply, serve_connection};
pub use socket::cryptography;
pub use url::Url;
