//! Playing jobs on workers, through NATS JetStream. `docs/fleet.md` shows the streams.

mod bucket;
mod census;
mod connect_problem;
mod connection;
mod coordinator;
mod error;
mod flags;
mod handle;
mod order_player;
mod order_writer;
mod portable_job;
mod queue;
mod remote_job;
mod reporting;
mod retry;
mod run;
mod streams;
mod warnings;
mod wire;
mod worker;

pub use error::FleetError;
pub use flags::NatsFlags;
pub(crate) use handle::Fleet;
pub use worker::work;
