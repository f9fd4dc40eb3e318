//! What Botyard shows in a browser: the viewer, and a tournament's report. A [`Server`] shows a
//! [`Site`]; [`export`] and [`report`] make files that need none.

mod export;
pub mod figures;
mod gallery;
mod lobby_status;
pub mod page;
mod report;
pub mod screening;
mod server;
mod site;

pub use export::export;
pub use gallery::Gallery;
pub use lobby_status::LobbyStatus;
pub use report::{Links, report};
pub use server::Server;
pub use site::{Front, Site};
