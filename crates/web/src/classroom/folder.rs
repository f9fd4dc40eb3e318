//! Showing a host's folder, to which a host may still be adding.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;
use std::{fs, io};

use botyard_core::{InputError, lock};
use botyard_host::HostedMatch;
use botyard_referee::{Game, HostEvent, Registry};
use botyard_results::{JournalReader, ResultsFolder};
use botyard_stats::{HostColumns, RunningStandings, Standing};
use serde::Deserialize;

use super::class_state::ClassState;
use crate::Disclosure;

const RESULTS: &str = "results.jsonl";
const STANDINGS: &str = "standings.json";

/// A host's folder, which is read again whenever it has changed.
pub struct FollowedFolder {
    pub game: &'static Game,
    disclosure: Disclosure,
    path: PathBuf,
    /// The state of its files when they were last read.
    read_at: Mutex<Stamp>,
}

/// The length and the time of the results and of the standings.
type Stamp = [Option<(u64, SystemTime)>; 2];

#[derive(Deserialize)]
struct StoredStandings {
    standings: Vec<HostColumns>,
}

/// Whether a folder has results that are not a tournament's.
pub fn is_host_folder(path: &Path) -> bool {
    let Ok(results) = path.join(RESULTS).metadata() else { return false };
    // A tournament that is still getting its bots ready has only an empty file of results.
    let has_begun = results.len() > 0 || path.join(STANDINGS).exists();
    has_begun && !path.join("tournament.json").exists()
}

impl FollowedFolder {
    /// Gives the folder with its state as it is now.
    pub fn open(
        path: &Path,
        games: Registry,
        disclosure: Disclosure,
    ) -> Result<(Self, ClassState), InputError> {
        let read_at = Mutex::new(stamp(path));
        let game = game_of(path, games).map_err(|error| error.within(path.display()))?;
        let state = read_state(path, game, disclosure)?;
        Ok((Self { game, disclosure, path: path.to_owned(), read_at }, state))
    }

    /// Replaces the state, if the folder has changed since it was last read.
    pub fn update(&self, state: &Mutex<ClassState>) -> io::Result<()> {
        let mut read_at = lock(&self.read_at);
        let now = stamp(&self.path);
        if now == *read_at {
            return Ok(());
        }
        let fresh = read_state(&self.path, self.game, self.disclosure).map_err(|error| {
            // Only the log has the cause, which names a path.
            tracing::warn!("{error}");
            io::Error::other("cannot read the results")
        })?;
        *lock(state) = fresh;
        *read_at = now;
        Ok(())
    }
}

fn stamp(folder: &Path) -> Stamp {
    [RESULTS, STANDINGS].map(|name| {
        let metadata = fs::metadata(folder.join(name)).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    })
}

/// Only its results say which game a folder is of.
fn game_of(folder: &Path, games: Registry) -> Result<&'static Game, InputError> {
    let file = fs::File::open(folder.join(RESULTS)).map_err(InputError::new)?;
    let first = JournalReader::new(file).next_record::<HostedMatch>();
    match first.map_err(|error| InputError::new(error).within(RESULTS))? {
        Some(record) => games.find(&record.result.game),
        None => Err(InputError::new("its host has not finished a match yet")),
    }
}

fn read_state(
    folder: &Path,
    game: &'static Game,
    disclosure: Disclosure,
) -> Result<ClassState, InputError> {
    let mut state = ClassState::new(game, disclosure, usize::MAX);
    let mut counted = RunningStandings::new(false);
    let mut seats = 0;
    ResultsFolder::read_records(folder, |record: HostedMatch| {
        if record.result.game != game.info.name {
            return Err(format!("this is a match of {}", record.result.game));
        }
        counted.add(&record.result);
        seats += record.result.players.len() as u64;
        state.handle(&HostEvent::Earlier(record.into()));
        Ok(())
    })?;
    let rows = stored_standings(folder, seats).unwrap_or_else(|| {
        counted.fit_ratings();
        counted.rows().iter().map(Standing::host_columns).collect()
    });
    state.lobby.set_standings(rows);
    Ok(state)
}

/// The host's own standings, if they have ratings and count so many seats. Only the host knew
/// whether all matches had the same map, which a rating depends on.
fn stored_standings(folder: &Path, seats: u64) -> Option<Vec<HostColumns>> {
    let json = fs::read(folder.join(STANDINGS)).ok()?;
    let rows = serde_json::from_slice::<StoredStandings>(&json).ok()?.standings;
    let is_current = rows.iter().map(|row| row.matches).sum::<u64>() == seats;
    (is_current && rows.iter().any(|row| row.rating.is_some())).then_some(rows)
}
