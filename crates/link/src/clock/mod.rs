//! Deadlines that measure a bot's own time, and not the load on this machine.
//!
//! A bot's own time is the time in which it computes or sleeps. The time in which it waits for a
//! core that others hold is not its own, and neither is the time in which Botyard is suspended.

mod location;
mod machine_sleep;
mod overtime;
mod stopwatch;
mod timer;

pub use machine_sleep::MachineSleep;
pub use timer::{Clock, Precision, Starved, Timed, Timer};
