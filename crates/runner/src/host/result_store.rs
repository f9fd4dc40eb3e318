//! What a host keeps of its matches: their numbers, seeds, replays and standings.

use std::path::{Path, PathBuf};

use botyard_core::{InputError, Replay, Seed};
use botyard_referee::Addresses;
use botyard_results::{FolderLayout, ResultsFolder, WriteError, write_replay};
use botyard_stats::{RunningStandings, Standing};

use super::{HostPlan, Keep, Record};
use crate::{HostEvent, RunContext, fresh_seed};

/// Numbers a host's matches, and counts and stores their results.
pub struct ResultStore<'a> {
    plan: &'a HostPlan,
    context: &'a RunContext,
    folder: Option<ResultsFolder>,
    last_number: u64,
    /// The number of matches that this run has finished.
    pub played: u64,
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
    record: Record,
    replay_saved: Result<(), WriteError>,
}

impl<'a> ResultStore<'a> {
    /// Goes on from the plan's folder, if it has one, and shows `earlier` each match in it.
    pub fn open(
        plan: &'a HostPlan,
        context: &'a RunContext,
        earlier: impl FnMut(&Record),
    ) -> anyhow::Result<Self> {
        let standings = RunningStandings::default();
        let mut store = Self { plan, context, folder: None, last_number: 0, played: 0, standings };
        if let Keep::Folder(path) = &plan.keep {
            let folder = store.resume(path, earlier)?;
            write_standings(&folder, &store.standings.rows())?;
            store.folder = Some(folder);
        }
        Ok(store)
    }

    fn resume(
        &mut self,
        path: &Path,
        mut earlier: impl FnMut(&Record),
    ) -> Result<ResultsFolder, InputError> {
        let mut folder = ResultsFolder::lock(path, FolderLayout::Host)?;
        folder.resume(|record: Record| {
            if record.result.game != self.plan.spec.game {
                return Err(format!("this is a match of {}", record.result.game));
            }
            self.standings.add(&record.result);
            self.last_number = self.last_number.max(record.number);
            earlier(&record);
            Ok(())
        })?;
        Ok(folder)
    }

    pub fn next_slot(&mut self) -> MatchSlot {
        self.last_number += 1;
        let replay_path = match (&self.folder, &self.plan.keep) {
            (Some(folder), _) => {
                // A crash may have left a replay without its result.
                while folder.replay_path(self.last_number).exists() {
                    self.last_number += 1;
                }
                Some(folder.replay_path(self.last_number))
            }
            (None, Keep::Replay(path)) => Some(path.clone()),
            (None, _) => None,
        };
        // Results show seeds, so the next one must not follow from the last unless that was asked.
        let counted = Seed(self.plan.spec.seed.0.wrapping_add(self.last_number - 1));
        let seed = if self.plan.seeded { counted } else { fresh_seed() };
        MatchSlot { number: self.last_number, seed, replay_path }
    }

    /// Counts the match and shows it to `finished`, even if it cannot be stored.
    pub fn add(
        &mut self,
        saved: SavedMatch,
        finished: &mut dyn FnMut(&Record),
    ) -> Result<(), WriteError> {
        let SavedMatch { record, replay_saved } = saved;
        self.played += 1;
        self.standings.add(&record.result);
        let recorded = self.write_result(&record);
        finished(&record);
        self.context.publish(|| HostEvent::Finished(record, self.standings.rows()));
        replay_saved.and(recorded)
    }

    fn write_result(&mut self, record: &Record) -> Result<(), WriteError> {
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
        let record =
            Record { result: replay.result, replay: shown_path, number: self.number, addresses };
        SavedMatch { record, replay_saved }
    }
}
