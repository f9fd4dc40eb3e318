//! Playing a tournament's rounds.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::ControlFlow;

use botyard_bots::Bot;
use botyard_referee::MatchSpec;
use botyard_stats::schedule::{Fixture, Round};

use super::folder::TournamentFolder;
use super::{MatchRecord, Results, replay_name};
use crate::{BatchError, FinishedJob, MatchJob, Pool};

/// A tournament whose bots are ready.
pub struct OpenTournament {
    pub results: Results,
    /// What all matches share. It has no bots.
    pub(super) spec: MatchSpec,
    /// Each entrant's bot, or `None` for an entrant that is withdrawn.
    pub(super) bots: Vec<Option<Bot>>,
    pub(super) folder: Option<TournamentFolder>,
    pub(super) pool: Pool,
}

impl OpenTournament {
    /// Plays what is left, and calls `progress` after each match.
    /// After an error too, the results and the folder hold all that was played.
    pub fn play(&mut self, mut progress: impl FnMut()) -> Result<(), BatchError> {
        let played = self.play_rounds(&mut progress);
        let saved = match &self.folder {
            Some(folder) => folder.write_standings(&self.results),
            None => Ok(()),
        };
        played?;
        Ok(saved?)
    }

    fn play_rounds(&mut self, progress: &mut impl FnMut()) -> Result<(), BatchError> {
        while let Some(round) = self.results.schedule().unfinished_round() {
            self.play_round(&round, progress)?;
            let unplayed =
                round.matches() - self.results.schedule().tallies.matches_in(round.number);
            if unplayed > 0 {
                return Err(BatchError::UnplayedMatches(unplayed));
            }
        }
        let players = self.results.manifest.players().len();
        if players < self.results.manifest.plan().sizes.fewest {
            return Err(BatchError::TooFewBots(players));
        }
        Ok(())
    }

    fn play_round(&mut self, round: &Round, progress: &mut impl FnMut()) -> Result<(), BatchError> {
        let seed = self.results.manifest.config.seed;
        let wants_replay = self.folder.is_some();
        let played_before = self.results.played().clone();
        // A round may have millions of fixtures, so only those in play are kept.
        let in_play = RefCell::new(HashMap::new());
        let fixtures = round.fixtures().filter(|fixture| !played_before.contains(&fixture.number));
        let jobs = fixtures.map(|fixture| {
            let bots = fixture.bots.iter().filter_map(|&bot| self.bots[bot].clone());
            let mut spec = self.spec.with_bots(bots.collect());
            spec.seed = seed.for_map(fixture.map);
            let id = fixture.number;
            in_play.borrow_mut().insert(id, fixture);
            MatchJob { id, spec, wants_replay }
        });
        self.pool.play_all(jobs, |FinishedJob { id, outcome }| {
            let Fixture { number, map, bots } =
                in_play.borrow_mut().remove(&id).expect("a job comes back once");
            let Ok(played) = outcome else { return Ok(ControlFlow::Continue(())) };
            let record = MatchRecord {
                number,
                round: round.number,
                map,
                bots,
                result: played.result,
                replay: wants_replay.then(|| replay_name(number)),
                replies: played.replies,
                problems: played.problems,
            };
            if let Some(folder) = &mut self.folder {
                folder.add(&record, &played.replay)?;
            }
            self.results.add(&record)?;
            progress();
            Ok(ControlFlow::Continue(()))
        })
    }
}
