//! Doing the checks and the matches that a grading lacks.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;

use botyard_core::lock;
use botyard_results::{FolderLayout, WriteError};
use itertools::Itertools;

use super::checkpoint::Checkpoint;
use super::entrants::Entrants;
use super::entry::Entry;
use super::folder::GradingFolder;
use super::grades::Grades;
use super::level::{Fixture, GradedMatch, Matches, Pairing, STUDENT, Unplayed};
use super::manifest::GradingManifest;
use super::opponents::Opponent;
use super::spreadsheet::to_csv;
use crate::tournament::MatchRecord;
use crate::{BatchError, FinishedJob, MatchJob, Pool};

/// A grading whose opponents are ready.
pub struct OpenGrading {
    pub(super) manifest: GradingManifest,
    pub(super) matches: Matches,
    pub(super) opponents: Vec<Opponent>,
    pub(super) entrants: Entrants,
    pub(super) folder: GradingFolder,
    pub(super) pool: Pool,
}

/// A step of the playing, for showing its progress.
pub enum Event {
    /// So many matches come next. Each round after the first is for the close results.
    Round {
        number: usize,
        matches: u64,
    },
    Played,
}

/// A match that is still to be played.
struct Wanted {
    pairing: Pairing,
    /// The opponent's index.
    opponent: usize,
    fixture: Fixture,
}

impl OpenGrading {
    /// Enters this run's submissions, and builds and checks those that are new or changed.
    pub fn review(
        &mut self,
        without: &[String],
        rechecks: bool,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<(), BatchError> {
        self.entrants.enter(&mut self.manifest, without, rechecks)?;
        let mut entries = self.manifest.entries.clone();
        let new = self.entrants.unreviewed(&entries);
        let stop = self.entrants.stop.clone();
        let checkpoint = Mutex::new(Checkpoint::new(&mut self.manifest, &mut self.folder, stop));
        let reviewed = self.entrants.review(&mut entries, &new, &|index, review| {
            let done = lock(&checkpoint).add(index, review);
            progress(done, new.len());
        });
        if reviewed.is_ok() {
            self.manifest.entries = entries;
        }
        self.folder.write_manifest(&self.manifest)?;
        reviewed
    }

    /// Plays until each level has its result, or this machine has failed at it.
    pub fn play(&mut self, mut progress: impl FnMut(Event)) -> Result<(), BatchError> {
        let mut given_up = HashSet::new();
        let mut first_id = 0;
        for round in 1.. {
            let mut wanted = self.wanted_matches();
            wanted.retain(|wanted| !given_up.contains(&wanted.pairing));
            let hashes = wanted.iter().map(|wanted| &wanted.pairing.submission).collect();
            self.entrants.prepare(&mut self.manifest.entries, &hashes)?;
            wanted.retain(|wanted| self.entrants.bots.contains_key(&wanted.pairing.submission));
            if wanted.is_empty() {
                break;
            }
            progress(Event::Round { number: round, matches: wanted.len() as u64 });
            given_up.extend(self.play_round(round, &wanted, first_id, &mut progress)?);
            first_id += wanted.len() as u64;
        }
        Ok(())
    }

    fn wanted_matches(&self) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        let opponents = self.opponents.iter().enumerate().unique_by(|(_, opponent)| &opponent.hash);
        for hash in self.manifest.entries.iter().filter_map(Entry::playing_hash).unique() {
            for (index, opponent) in opponents.clone() {
                let pairing = Pairing { submission: hash.clone(), opponent: opponent.hash.clone() };
                if let Err(Unplayed(fixtures)) = self.matches.level(&pairing, self.manifest.mark) {
                    let of_pairing =
                        |fixture| Wanted { pairing: pairing.clone(), opponent: index, fixture };
                    wanted.extend(fixtures.into_iter().map(of_pairing));
                }
            }
        }
        // Slow and quick bots then take turns, so that the time left can be told.
        wanted.sort_by_key(|wanted| wanted.fixture);
        wanted
    }

    /// Gives the pairings of which a match could not be played.
    fn play_round(
        &mut self,
        round: usize,
        wanted: &[Wanted],
        first_id: u64,
        progress: &mut impl FnMut(Event),
    ) -> Result<Vec<Pairing>, BatchError> {
        let terms = &self.manifest.terms;
        let jobs = wanted.iter().zip(first_id..).map(|(wanted, id)| {
            let mut bots = vec![self.opponents[wanted.opponent].bot.clone(); terms.seats];
            bots[wanted.fixture.seat] = self.entrants.bots[&wanted.pairing.submission].clone();
            let mut spec = self.entrants.spec.with_bots(bots);
            spec.seed = terms.seed.for_map(wanted.fixture.map);
            MatchJob { id, spec, wants_replay: true }
        });
        let mut failed = Vec::new();
        self.pool.play_all(jobs, |FinishedJob { id, outcome }| {
            let Wanted { pairing, fixture, .. } = &wanted[(id - first_id) as usize];
            let played = match outcome {
                Ok(played) => played,
                Err(failure) => {
                    note_fault(&mut self.manifest.entries, pairing, &failure.to_string());
                    failed.push(pairing.clone());
                    return Ok(ControlFlow::Continue(()));
                }
            };
            let number = self.matches.next_number();
            let mut bots = vec![STUDENT + 1; terms.seats];
            bots[fixture.seat] = STUDENT;
            let record = MatchRecord {
                number,
                round,
                map: fixture.map,
                bots,
                result: played.result,
                replay: Some(FolderLayout::Grading.replay_name(number)),
                replies: played.replies,
                problems: played.problems,
            };
            let graded = GradedMatch { pairing: pairing.clone(), record };
            self.folder.add(&graded, &played.replay)?;
            self.matches.add(graded).expect("it has the grading's seats");
            progress(Event::Played);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(failed)
    }

    pub fn grades(&self) -> Grades<'_> {
        Grades::of(&self.manifest, &self.opponents, &self.matches)
    }

    /// Writes `grades.csv` and `grades.json`.
    pub fn write_grades(&mut self) -> Result<(), WriteError> {
        let grades = self.grades();
        let csv = to_csv(&grades);
        let json = serde_json::to_string(&grades).expect("grades are JSON");
        self.folder.write_grades(&mut self.manifest, &csv, &json)
    }
}

fn note_fault(entries: &mut [Entry], pairing: &Pairing, cause: &str) {
    for entry in entries {
        if entry.hash.as_ref() == Some(&pairing.submission) {
            entry.machine_fault = Some(cause.to_owned());
        }
    }
}
