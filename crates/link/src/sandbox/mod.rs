//! Running a program under bubblewrap, with a loopback of its own. `docs/sandbox.md` says what
//! that protects against.

mod availability;
mod config;
mod limits;

pub use availability::{Unavailable, check_available};
pub use config::{BOT_PORT, DISCOVERY_PORT, Files, Sandbox, ViewKind};
pub use limits::{Limits, Size};

pub use crate::platform::{Opened, offers, shows};
