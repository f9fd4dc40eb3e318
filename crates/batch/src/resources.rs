//! The flags that say where matches are played.

use std::num::NonZero;

use crate::fleet::NatsFlags;

/// How many matches this machine plays at once, and the fleet that plays them instead, if any.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Resources {
    /// The most matches at once on this machine [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    #[command(flatten)]
    pub nats: NatsFlags,
}

impl Resources {
    /// The number of matches that this machine plays at once.
    pub fn cores(&self) -> usize {
        match self.jobs {
            Some(jobs) => jobs.into(),
            None => std::thread::available_parallelism().map_or(1, NonZero::get),
        }
    }
}
