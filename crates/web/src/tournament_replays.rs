//! A tournament's replays, as its report's readers may see them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use botyard_batch::tournament::{read_manifest, replay_name};
use botyard_core::InputError;
use botyard_referee::{Game, Registry};

use crate::report::entrant_names;
use crate::{Disclosure, StoredMatch};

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

    /// One of the matches without what its readers may not see, and with the report's names.
    pub fn read(&self, number: u64) -> Result<StoredMatch, InputError> {
        let replay = botyard_results::read_replay(&self.folder.join(replay_name(number)))?;
        let players = replay.result.players.iter();
        let names = Vec::from_iter(players.map(|player| self.shown_names.get(&player.name)));
        let mut stored = StoredMatch::new(self.game, replay, self.disclosure);
        if self.disclosure == Disclosure::Public {
            for (player, name) in stored.shown_result.players.iter_mut().zip(names) {
                player.name = name.unwrap_or(&player.name).clone();
            }
        }
        Ok(stored)
    }
}
