//! The server's connections: how many there may be, and when a silent one is closed.

mod accepting;
mod activity;
mod serving;
mod threads;

pub use accepting::listen;
pub use activity::SILENCE_LIMIT;
pub use threads::serve;
