//! What a host keeps of its matches: their numbers, seeds, replays and standings.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use botyard_core::{InputError, Replay, Seed, lock};
use botyard_referee::{Addresses, HostEvent, MatchSpec, RunContext, fresh_seed};
use botyard_results::{FolderLayout, ResultsFolder, WriteError, write_replay};
use botyard_stats::{RunningStandings, Standing};

use crate::joiners::{Delivery, Joiners, SharedReplay};
use crate::roster::Roster;
use crate::{HostError, HostPlan, HostedMatch, Identity, Output};

/// Ratings that take no longer than this to fit are fitted after every match.
const QUICK_FIT: Duration = Duration::from_millis(5);
/// After a slower fit, the next one waits this many times as long as that took.
const PAUSE_PER_FIT: u32 = 20;

/// Numbers a host's matches, and counts and stores their results.
pub struct ResultStore<'a> {
    plan: &'a HostPlan,
    pub context: &'a RunContext,
    on_finished: &'a mut dyn FnMut(&HostedMatch),
    folder: Option<ResultsFolder>,
    last_number: u64,
    /// The number of matches that this run has finished.
    played: u64,
    next_fit: Instant,
    /// The plan's spec, with the host's own bots under the names of their rows.
    pub spec: MatchSpec,
    pub roster: Arc<Mutex<Roster>>,
    pub joiners: Joiners,
    pub standings: RunningStandings,
}

/// The number, the seed and the replay file that are set aside for a match.
pub struct MatchSlot {
    pub number: u64,
    pub seed: Seed,
    replay_path: Option<PathBuf>,
    is_in_folder: bool,
    /// Whether the students' pages will show the match.
    is_shown: bool,
    joiners: Joiners,
}

/// A finished match. Its result counts even if its replay could not be saved.
pub struct SavedMatch {
    record: HostedMatch,
    replay_saved: Result<(), WriteError>,
    /// The bytes of a replay that is to be shown, and is not in the folder.
    unsaved_replay: Option<Vec<u8>>,
    /// The replay for those who play through `botyard join`, if anyone does.
    shared_replay: Option<SharedReplay>,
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
            next_fit: Instant::now(),
            spec: plan.spec.clone(),
            roster: Arc::default(),
            joiners: Joiners::default(),
            standings: RunningStandings::new(plan.spec.map.is_some()),
        };
        if let Some(pages) = &plan.student_pages {
            lock(&store.roster).links = pages.links.clone();
        }
        if let Output::Folder(path) = &plan.output {
            store.folder = Some(store.resume(path)?);
            store.standings.fit_ratings();
            store.write_standings()?;
            context.publish(|| HostEvent::Standings(store.standings.rows()));
        }
        store.name_own_bots();
        Ok(store)
    }

    fn name_own_bots(&mut self) {
        let names = self.spec.names();
        let rows = lock(&self.roster).rows_of_own_bots(&names);
        for ((bot, name), row) in self.spec.bots.iter_mut().zip(names).zip(rows) {
            if row != name {
                tracing::warn!("{name} is a student's row, so the host's own bot plays as {row}");
                *bot = bot.clone().named(&row);
            }
        }
    }

    fn resume(&mut self, path: &Path) -> Result<ResultsFolder, InputError> {
        let mut folder = ResultsFolder::lock(path, FolderLayout::Host)?;
        folder.resume(|record: HostedMatch| {
            if record.result.game != self.plan.spec.game.info.name {
                return Err(format!("this is a match of {}", record.result.game));
            }
            self.standings.add(&record.result);
            self.last_number = self.last_number.max(record.number);
            lock(&self.roster).restore(&record);
            self.context.publish(|| HostEvent::Earlier(record.into()));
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
            (Some(folder), _) if folder.takes_more() => {
                // A crash may have left a replay without its result.
                while folder.replay_path(self.last_number).exists() {
                    self.last_number += 1;
                }
                Some(folder.replay_path(self.last_number))
            }
            (None, Output::Replay(path)) => Some(path.clone()),
            _ => None,
        };
        // Results show seeds, so the next one must not follow from the last unless that was asked.
        let counted = Seed(self.plan.spec.seed.0.wrapping_add(self.last_number - 1));
        let seed = if self.plan.seeded { counted } else { fresh_seed() };
        let is_in_folder = self.folder.is_some() && replay_path.is_some();
        let is_shown = self.plan.student_pages.is_some();
        let joiners = self.joiners.clone();
        MatchSlot { number: self.last_number, seed, replay_path, is_in_folder, is_shown, joiners }
    }

    /// Counts the match and shows it, even if it cannot be stored.
    pub fn add(&mut self, saved: SavedMatch) -> Result<(), WriteError> {
        let SavedMatch { mut record, replay_saved, unsaved_replay, shared_replay } = saved;
        for player in &record.result.players {
            let mut roster = lock(&self.roster);
            roster.note_playing(&player.name);
            record.identities.push(roster.identity_of(&player.name));
        }
        self.played += 1;
        self.standings.add(&record.result);
        self.fit_ratings_if_due();
        let stored = self.store(&record, replay_saved);
        if let Some(replay) = &shared_replay {
            self.deliver(&record, replay);
        }
        (self.on_finished)(&record);
        self.context.publish(|| HostEvent::Finished {
            finished: record.into(),
            standings: self.standings.rows(),
            unsaved_replay,
        });
        stored
    }

    fn deliver(&self, record: &HostedMatch, replay: &SharedReplay) {
        for (seat, identity) in record.identities.iter().enumerate() {
            if let Some(Identity::Process { id }) = identity {
                let delivery = Delivery { number: record.number, seat, replay: replay.clone() };
                self.joiners.deliver(id, delivery);
            }
        }
    }

    /// Gives the final standings, whose ratings follow from all matches.
    pub fn finish(mut self) -> Result<RunningStandings, WriteError> {
        if self.standings.fit_ratings() {
            self.context.publish(|| HostEvent::Standings(self.standings.rows()));
            self.write_standings()?;
        }
        Ok(self.standings)
    }

    /// A fit takes longer as the results add up, so fitting is held to a share of the time.
    fn fit_ratings_if_due(&mut self) {
        let began = Instant::now();
        if began < self.next_fit {
            return;
        }
        self.standings.fit_ratings();
        let took = began.elapsed();
        if took > QUICK_FIT {
            self.next_fit = Instant::now() + PAUSE_PER_FIT * took;
        }
    }

    fn store(
        &mut self,
        record: &HostedMatch,
        replay_saved: Result<(), WriteError>,
    ) -> Result<(), WriteError> {
        let Some(folder) = &mut self.folder else { return replay_saved };
        let replay_saved = folder.adopt_replay(record.number, replay_saved);
        let recorded = folder.append(record).and_then(|()| self.write_standings());
        replay_saved.and(recorded)
    }

    fn write_standings(&self) -> Result<(), WriteError> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let rows = Vec::from_iter(self.standings.rows().iter().map(Standing::host_columns));
        folder.write_standings(&serde_json::json!({"standings": rows}), &rows)
    }
}

impl MatchSlot {
    pub fn save(self, mut replay: Replay, addresses: Addresses) -> SavedMatch {
        let mut replay_saved = Ok(());
        let mut shown_path = None;
        if let Some(path) = &self.replay_path {
            replay_saved = write_replay(path, &replay);
            if replay_saved.is_ok() {
                shown_path = Some(path.display().to_string());
            }
        }
        let is_in_folder = self.is_in_folder && replay_saved.is_ok();
        let unsaved_replay = (self.is_shown && !is_in_folder).then(|| replay.to_bytes());
        let shared_replay = (!self.joiners.is_empty()).then(|| SharedReplay::of(&mut replay));
        let record = HostedMatch {
            result: replay.result,
            replay: shown_path,
            number: self.number,
            addresses,
            identities: Vec::new(),
        };
        SavedMatch { record, replay_saved, unsaved_replay, shared_replay }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use botyard_referee::Registry;
    use botyard_results::read_replay;

    use super::*;
    use crate::roster::{Claim, Found};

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
            student_pages: None,
        };
        let context = RunContext::default();
        let mut ignore = |_: &HostedMatch| ();
        let mut store = ResultStore::open(&plan, &context, &mut ignore).unwrap();
        let find = |name| {
            let claim = Claim::new("127.0.0.1:36091".parse().unwrap(), None, Some(name));
            lock(&store.roster).find(&claim)
        };
        assert_eq!(find("Zoë"), Found::Own("Zoë".into()));
        assert_eq!(find("=ada"), Found::Elsewhere("=ada".into()));
        assert_eq!(find("greedy"), Found::Nothing);

        let slot = store.next_slot();
        assert_eq!(slot.number, 4);
        assert_eq!(slot.seed, Seed(10));
        let replay = read_replay(&copy.path().join("match-0001.replay")).unwrap();
        store.add(slot.save(replay, vec![None; 3])).unwrap();
        assert!(copy.path().join("match-0004.replay").exists());
        let csv = fs::read_to_string(copy.path().join("standings.csv")).unwrap();
        assert!(csv.lines().nth(1).unwrap().starts_with("1,greedy,4,4,0,0,100.0,4.8,0,1"), "{csv}");
    }
}
