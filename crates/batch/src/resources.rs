//! The flags that say where matches are played.

use std::num::NonZero;
use std::sync::Once;

use crate::fleet::NatsFlags;

/// This many are enough for a match of four sandboxed programs.
const OPEN_FILES_PER_MATCH: u64 = 96;

static WARN_OF_FILES: Once = Once::new();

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
        let wanted = match self.jobs {
            Some(jobs) => jobs.into(),
            None => std::thread::available_parallelism().map_or(1, NonZero::get),
        };
        let open_files = botyard_link::open_file_limit();
        let most = (open_files / OPEN_FILES_PER_MATCH).max(1) as usize;
        if wanted > most {
            WARN_OF_FILES.call_once(|| {
                tracing::warn!(
                    "playing {most} at once, as this system allows only {open_files} open files"
                );
            });
        }
        wanted.min(most)
    }
}
