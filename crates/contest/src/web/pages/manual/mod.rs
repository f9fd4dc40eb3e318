//! Botyard's manual on the site, so that every link in a game's rules leads somewhere.

mod files;
mod markdown;
mod pages;

pub use files::{markdown_of, picture_of};
pub use markdown::Document;
pub use pages::page;
