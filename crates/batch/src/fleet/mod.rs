//! Playing jobs on workers, through NATS JetStream. `docs/fleet.md` shows the streams.

mod connection;
mod coordinator;
mod error;
mod handle;
mod order_player;
mod order_writer;
mod portable_job;
mod run;
mod warnings;
mod wire;
mod worker;

pub use connection::NatsFlags;
pub use error::FleetError;
pub(crate) use handle::Fleet;
pub use worker::work;
