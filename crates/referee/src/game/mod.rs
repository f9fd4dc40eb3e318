//! A game as a value, and the registry that holds all games.

mod entry;
mod info;
mod registry;

pub use entry::{DevTools, Game, HostMode, Hosting};
pub use info::{FileFlag, GameInfo, ManualPage, ViewerInfo};
pub use registry::Registry;
