//! The lobby page of a host, for a projector, and that of a game's prompt.

mod room_names;
mod state;
mod status;
#[cfg(test)]
mod tests;

pub use state::{LobbyState, ShownMatch};
pub use status::{LobbyStanding, LobbyStatus};
