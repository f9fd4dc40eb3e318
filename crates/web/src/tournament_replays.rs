//! A tournament's replays, as its report's readers may see them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use botyard_batch::tournament::{read_manifest, replay_name};
use botyard_core::{InputError, Replay};
use botyard_referee::{Game, Registry};

use crate::Disclosure;
use crate::report::entrant_names;

/// The replays of the tournament that a folder had when it was opened.
pub struct TournamentReplays {
    pub game: &'static Game,
    folder: PathBuf,
    disclosure: Disclosure,
    /// The name that the report shows for each entrant, by the name that it has played under.
    shown_names: HashMap<String, String>,
}

impl TournamentReplays {
    pub fn open(
        folder: &Path,
        games: Registry,
        disclosure: Disclosure,
    ) -> Result<Self, InputError> {
        let manifest = read_manifest(folder)?;
        let names = manifest.entrants.iter().map(|entrant| entrant.name.clone());
        Ok(Self {
            game: games.find(&manifest.config.game)?,
            folder: folder.to_owned(),
            disclosure,
            shown_names: names.zip(entrant_names(&manifest, disclosure)).collect(),
        })
    }

    pub fn read(&self, number: u64) -> Result<Replay, InputError> {
        self.as_shown(botyard_results::read_replay(&self.folder.join(replay_name(number)))?)
    }

    /// One of the replays without what its readers may not see, and with the report's names.
    pub fn as_shown(&self, replay: Replay) -> Result<Replay, InputError> {
        if self.disclosure == Disclosure::Everything {
            return Ok(replay);
        }
        self.game.info.check_players(replay.result.players.len())?;
        let mut public = replay.to_public(&*self.game.rules)?;
        let players = replay.result.players.iter().zip(&public.result.players);
        let names = players
            .map(|(player, public)| self.shown_names.get(&player.name).unwrap_or(&public.name));
        public.rename(names.cloned().collect());
        Ok(public)
    }
}
