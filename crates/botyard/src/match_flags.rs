//! The flags that say what kind of match to play.

use std::path::{Path, PathBuf};

use botyard_bots::files::read_text_file;
use botyard_core::{InputError, Seed};
use botyard_referee::{Game, MatchSpec};

use crate::setting_flags::{FolderMode, SettingFlags};
use crate::watching::WatchFlags;

pub const BOT_HELP: &str = "idle, random, greedy, champion, a folder, a zip file, a source \
    file, DIR@REV, run:COMMAND, stdio:COMMAND or a URL, each with an optional NAME= in front";

#[derive(clap::Args)]
pub struct MatchFlags {
    /// The seed of the map, the rules' chance and the bots' own seeds [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Play on this map instead of a generated one
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
    /// Save the replay
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    #[command(flatten)]
    pub watching: WatchFlags,
    /// Wait for every bot for ever, so that one can sit in a debugger
    #[arg(long)]
    no_timeout: bool,
    /// Show on stderr what the bots print
    #[arg(long)]
    pub logs: bool,
    /// Print each result as one line of JSON
    #[arg(long)]
    pub json: bool,
}

impl MatchFlags {
    /// Prepares the bots for a match. It checks all that is quick to check before it builds any.
    pub fn spec(
        &self,
        game: &'static Game,
        bots: &[String],
        players: usize,
        folders: FolderMode,
    ) -> anyhow::Result<MatchSpec> {
        game.info.check_players(players)?;
        let map = self.map.as_deref().map(|path| read_map(game, path, players)).transpose()?;
        if let Some(path) = &self.replay {
            botyard_results::OutputFile::create(path, botyard_results::FileKind::REPLAY)?;
        }
        let spec = self.settings.spec(game, bots, folders)?;
        Ok(MatchSpec {
            seed: self.seed.map_or(spec.seed, Seed),
            map,
            no_timeout: self.no_timeout,
            has_drawings: self.replay.is_some() || self.watching.watch,
            ..spec
        })
    }
}

/// Reads a map file for a match of this many players.
pub fn read_map(game: &Game, path: &Path, players: usize) -> Result<serde_json::Value, InputError> {
    let text = read_text_file(path)?;
    game.rules.parse_map(&text, players).map_err(|error| error.within(path.display()))
}
