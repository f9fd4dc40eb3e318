//! The viewer: a [`Gallery`] of matches that a [`Server`] shows, or one match in one file.

mod export;
mod gallery;
mod page;
mod server;

pub use export::export;
pub use gallery::Gallery;
pub use server::{Front, Server};
