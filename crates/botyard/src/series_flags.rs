//! The flags that `tournament` and `compare` share.

use std::path::PathBuf;

use botyard_batch::{MachineFaults, Resources};
use botyard_bots::{MachineFault, PrepareError, PrepareOptions, Sandboxed};
use botyard_core::{InputError, Seed};
use botyard_runner::MatchSpec;

use crate::match_flags::{GameArg, SettingFlags, read_map};

#[derive(clap::Args)]
pub struct SeriesFlags {
    /// The seed that all the matches' seeds follow from [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Play every match on this map instead of generated ones
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
    /// Run folders outside the sandbox, with your own rights
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
    /// Wait for every bot for ever
    #[arg(long)]
    no_timeout: bool,
    /// Print the result as one line of JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub resources: Resources,
}

impl SeriesFlags {
    /// A spec without bots, and how to prepare them. Folders are always copied.
    pub fn resolve(
        &self,
        game: GameArg,
        seats: usize,
        usual: Sandboxed,
    ) -> Result<(MatchSpec, PrepareOptions), InputError> {
        game.info().check_players(seats)?;
        let sandboxed = match (self.no_sandbox, self.resources.nats.is_given()) {
            (true, _) => Sandboxed::Nothing,
            (false, true) => Sandboxed::Folders,
            (false, false) => usual,
        };
        let (spec, options) = self.settings.resolve(game, sandboxed)?;
        let map = self.map.as_deref().map(|path| read_map(game, path, seats)).transpose()?;
        let seed = self.seed.map_or(spec.seed, Seed);
        let spec = MatchSpec { seed, map, no_timeout: self.no_timeout, ..spec };
        Ok((spec, PrepareOptions { copies: true, ..options }))
    }

    /// What makes `play` play the same kind of match.
    pub fn for_play(&self, options: &PrepareOptions) -> Vec<String> {
        let map = self.map.iter().flat_map(|path| ["--map".to_owned(), path.display().to_string()]);
        let switches =
            [("--sandbox", options.sandboxes_folders()), ("--no-timeout", self.no_timeout)];
        let switches =
            switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_owned());
        map.chain(self.settings.as_typed()).chain(switches).collect()
    }

    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let faults = error.downcast_ref::<MachineFaults>().into_iter().flat_map(|faults| &faults.0);
        for (_, fault) in faults {
            if let Some(PrepareError::Machine(MachineFault::NoSandbox(cause))) =
                fault.downcast_ref()
                && !self.settings.sandbox
            {
                return anyhow::anyhow!("{cause}\n--no-sandbox runs the bots with your own rights");
            }
        }
        error
    }
}
