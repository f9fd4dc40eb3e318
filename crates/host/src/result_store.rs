//! What a host keeps of its matches: their numbers, seeds, replays and standings.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use botyard_core::{InputError, Replay, Seed};
use botyard_referee::{Addresses, HostEvent, RunContext, fresh_seed};
use botyard_results::{FolderLayout, ResultsFolder, WriteError, write_replay};
use botyard_stats::{RunningStandings, Standing};

use crate::{HostError, HostPlan, HostedMatch, Output};

/// Numbers a host's matches, and counts and stores their results.
pub struct ResultStore<'a> {
    plan: &'a HostPlan,
    context: &'a RunContext,
    on_finished: &'a mut dyn FnMut(&HostedMatch),
    folder: Option<ResultsFolder>,
    last_number: u64,
    /// The number of matches that this run has finished.
    played: u64,
    /// Where each name last played from in earlier runs; `None` for a bot of the host's own.
    pub earlier_addresses: BTreeMap<String, Option<SocketAddr>>,
    pub standings: RunningStandings,
}

/// The number, the seed and the replay file that are set aside for a match.
pub struct MatchSlot {
    pub number: u64,
    pub seed: Seed,
    replay_path: Option<PathBuf>,
}

/// A finished match. Its result counts even if its replay could not be saved.
pub struct SavedMatch {
    record: HostedMatch,
    replay_saved: Result<(), WriteError>,
}

impl<'a> ResultStore<'a> {
    /// Goes on from the plan's folder, if it has one. `on_finished` is shown each new match.
    pub fn open(
        plan: &'a HostPlan,
        context: &'a RunContext,
        on_finished: &'a mut dyn FnMut(&HostedMatch),
    ) -> Result<Self, HostError> {
        let mut store = Self {
            plan,
            context,
            on_finished,
            folder: None,
            last_number: 0,
            played: 0,
            earlier_addresses: BTreeMap::new(),
            standings: RunningStandings::default(),
        };
        if let Output::Folder(path) = &plan.output {
            let folder = store.resume(path)?;
            write_standings(&folder, &store.standings.rows())?;
            store.folder = Some(folder);
        }
        Ok(store)
    }

    fn resume(&mut self, path: &Path) -> Result<ResultsFolder, InputError> {
        let mut folder = ResultsFolder::lock(path, FolderLayout::Host)?;
        folder.resume(|record: HostedMatch| {
            if record.result.game != self.plan.spec.game.info.name {
                return Err(format!("this is a match of {}", record.result.game));
            }
            self.standings.add(&record.result);
            self.last_number = self.last_number.max(record.number);
            for (player, &address) in record.result.players.iter().zip(&record.addresses) {
                // A name that a bot of the host's own has had is never given to another.
                if self.earlier_addresses.get(&player.name) != Some(&None) {
                    self.earlier_addresses.insert(player.name.clone(), address);
                }
            }
            Ok(())
        })?;
        Ok(folder)
    }

    /// How many more matches the plan asks for.
    pub fn matches_left(&self) -> u64 {
        self.plan.matches.map_or(u64::MAX, |wanted| wanted.saturating_sub(self.played))
    }

    pub fn next_slot(&mut self) -> MatchSlot {
        self.last_number += 1;
        let replay_path = match (&self.folder, &self.plan.output) {
            (Some(folder), _) => {
                // A crash may have left a replay without its result.
                while folder.replay_path(self.last_number).exists() {
                    self.last_number += 1;
                }
                Some(folder.replay_path(self.last_number))
            }
            (None, Output::Replay(path)) => Some(path.clone()),
            (None, _) => None,
        };
        // Results show seeds, so the next one must not follow from the last unless that was asked.
        let counted = Seed(self.plan.spec.seed.0.wrapping_add(self.last_number - 1));
        let seed = if self.plan.seeded { counted } else { fresh_seed() };
        MatchSlot { number: self.last_number, seed, replay_path }
    }

    /// Counts the match and shows it, even if it cannot be stored.
    pub fn add(&mut self, saved: SavedMatch) -> Result<(), WriteError> {
        let SavedMatch { record, replay_saved } = saved;
        self.played += 1;
        self.standings.add(&record.result);
        let recorded = self.write_result(&record);
        (self.on_finished)(&record);
        self.context.publish(|| HostEvent::Finished {
            number: record.number,
            result: record.result,
            standings: self.standings.rows(),
        });
        replay_saved.and(recorded)
    }

    fn write_result(&mut self, record: &HostedMatch) -> Result<(), WriteError> {
        let Some(folder) = &mut self.folder else { return Ok(()) };
        folder.append(record)?;
        write_standings(folder, &self.standings.rows())
    }
}

fn write_standings(folder: &ResultsFolder, standings: &[Standing]) -> Result<(), WriteError> {
    let rows = Vec::from_iter(standings.iter().map(Standing::unrated_columns));
    folder.write_standings(&serde_json::json!({"standings": rows}), &rows)
}

impl MatchSlot {
    pub fn save(self, replay: Replay, addresses: Addresses) -> SavedMatch {
        let mut replay_saved = Ok(());
        let mut shown_path = None;
        if let Some(path) = &self.replay_path {
            replay_saved = write_replay(path, &replay);
            if replay_saved.is_ok() {
                shown_path = Some(path.display().to_string());
            }
        }
        let record = HostedMatch {
            result: replay.result,
            replay: shown_path,
            number: self.number,
            addresses,
        };
        SavedMatch { record, replay_saved }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use botyard_referee::{MatchSpec, Registry};
    use botyard_results::read_replay;

    use super::*;

    /// The folder of a host of version 0.1.0, which has played three matches with seed 7.
    const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../results/tests/host-format-1");

    #[test]
    fn a_host_goes_on_from_a_folder_of_format_1() {
        let copy = tempfile::tempdir().unwrap();
        for file in fs::read_dir(STORED).unwrap() {
            let file = file.unwrap();
            fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
        let ants = &Registry::new(vec![botyard_ants::game()]).games()[0];
        let plan = HostPlan {
            spec: MatchSpec::new(ants, Vec::new(), Seed(7)),
            seeded: true,
            players: 3,
            matches: None,
            tables: 1,
            output: Output::Folder(copy.path().to_owned()),
        };
        let context = RunContext::default();
        let mut ignore = |_: &HostedMatch| ();
        let mut store = ResultStore::open(&plan, &context, &mut ignore).unwrap();
        assert_eq!(store.earlier_addresses["greedy"], None);
        assert!(store.earlier_addresses["Zoë"].is_some());

        let slot = store.next_slot();
        assert_eq!(slot.number, 4);
        assert_eq!(slot.seed, Seed(10));
        let replay = read_replay(&copy.path().join("match-0001.replay")).unwrap();
        store.add(slot.save(replay, vec![None; 3])).unwrap();
        assert!(copy.path().join("match-0004.replay").exists());
        let csv = fs::read_to_string(copy.path().join("standings.csv")).unwrap();
        assert_eq!(csv.lines().nth(1), Some("1,greedy,4,4,0,0,100.0,4.8,0"));
    }
}
