//! The flags that `tournament`, `compare` and `grade` share.

use std::path::PathBuf;

use botyard_batch::{BatchError, Resources};
use botyard_bots::{PrepareOptions, Sandboxed};
use botyard_core::{InputError, Seed};
use botyard_referee::{Game, MatchSpec};

use crate::match_flags::read_map;
use crate::setting_flags::SettingFlags;

/// The flags of a command that plays a series of matches.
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
    /// Gives a spec without bots, and the options for preparing them. Folders are always copied.
    pub fn resolve(
        &self,
        game: &'static Game,
        seats: usize,
        sandboxed_by_default: Sandboxed,
    ) -> Result<(MatchSpec, PrepareOptions), InputError> {
        game.info.check_players(seats)?;
        let sandboxed = if self.no_sandbox {
            Sandboxed::Nothing
        } else if self.resources.nats.is_given() {
            Sandboxed::Folders
        } else {
            sandboxed_by_default
        };
        let (mut spec, options) = self.settings.resolve(game, sandboxed)?;
        spec.map = self.map.as_deref().map(|path| read_map(game, path, seats)).transpose()?;
        spec.seed = self.seed.map_or(spec.seed, Seed);
        spec.no_timeout = self.no_timeout;
        Ok((spec, PrepareOptions { copies: true, ..options }))
    }

    /// The flags that make `botyard play` play the same kind of match.
    pub fn for_play(&self, options: &PrepareOptions) -> Vec<String> {
        let mut flags = Vec::new();
        if let Some(path) = &self.map {
            flags.extend(["--map".to_owned(), path.display().to_string()]);
        }
        flags.extend(self.settings.as_typed());
        if options.sandboxes_folders() {
            flags.push("--sandbox".to_owned());
        }
        if self.no_timeout {
            flags.push("--no-timeout".to_owned());
        }
        flags
    }

    /// Offers `--no-sandbox` if the error is the lack of a sandbox that the user did not ask for.
    pub fn offer_no_sandbox(&self, error: &BatchError) -> Option<anyhow::Error> {
        let BatchError::MachineFaults(faults) = error else { return None };
        if self.settings.sandbox {
            return None;
        }
        let cause = faults.missing_sandbox()?;
        Some(anyhow::anyhow!("{cause}\n--no-sandbox runs the bots with your own rights"))
    }
}
