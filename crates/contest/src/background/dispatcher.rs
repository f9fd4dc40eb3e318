//! Taking fixtures from the database to the pool, and results back.

use std::collections::HashMap;

use botyard_batch::{FinishedJob, JobFailure, MatchJob, PlayedMatch, Pool, with_causes};
use botyard_bots::Bot;

use super::matchmaker::Matchmaker;
use crate::contest::Contest;
use crate::error::{ContestError, Result};
use crate::store::{Fixture, Version};

/// Keeps the pool busy with the contest's matches.
pub struct Dispatcher {
    pool: Pool,
    /// The fixtures that the pool has, by their id.
    in_play: HashMap<u64, Fixture>,
    matchmaker: Matchmaker,
}

impl Dispatcher {
    pub fn new(pool: Pool) -> Self {
        Self { pool, in_play: HashMap::new(), matchmaker: Matchmaker::new() }
    }

    /// Records a match if one has ended, and gives the pool new ones.
    pub fn step(&mut self, contest: &Contest) -> Result<()> {
        if let Some(FinishedJob { id, outcome }) = self.pool.poll()? {
            let fixture = self.in_play.remove(&id).expect("it was submitted");
            match outcome {
                Ok(played) => {
                    self.matchmaker.game_failures.clear(&fixture.versions()?);
                    record(contest, &fixture, &played)?;
                }
                Err(failure) => self.record_failure(contest, &fixture, &failure)?,
            }
        }
        self.fill_pool(contest)
    }

    fn fill_pool(&mut self, contest: &Contest) -> Result<()> {
        loop {
            let room = self.pool.width().saturating_sub(self.in_play.len());
            if room == 0 {
                return Ok(());
            }
            let unready = contest.rebuilds.pending_ids();
            let limit = room + self.in_play.len();
            let mut due = contest.store.read(|db| db.due_fixtures(limit, &unready))?;
            due.retain(|fixture| !self.in_play.contains_key(&fixture.id));
            if due.is_empty() {
                let has_added = self.matchmaker.add_fixtures(contest)?;
                if !has_added {
                    return Ok(());
                }
            }
            for fixture in due.into_iter().take(room) {
                self.submit(contest, fixture)?;
            }
        }
    }

    fn submit(&mut self, contest: &Contest, fixture: Fixture) -> Result<()> {
        match self.job_for(contest, &fixture) {
            Ok(None) => Ok(()),
            Ok(Some(job)) => {
                self.pool.submit(job);
                self.in_play.insert(fixture.id, fixture);
                Ok(())
            }
            Err(error) => {
                self.record_failure(contest, &fixture, &JobFailure::Machine(with_causes(&error)))
            }
        }
    }

    /// Gives `None` if a bot must be built first. The fixture then waits, and others go ahead.
    fn job_for(&mut self, contest: &Contest, fixture: &Fixture) -> Result<Option<MatchJob>> {
        let mut bots = Vec::new();
        for id in fixture.versions()? {
            let version = contest.store.read(|db| db.version(id))?;
            match bot_or_request(contest, &version) {
                Ok(bot) => bots.push(bot),
                Err(error) => {
                    self.matchmaker.suspend(id);
                    let source = Box::new(error);
                    return Err(ContestError::CannotPrepare { title: version.title(), source });
                }
            }
        }
        let Some(bots) = bots.into_iter().collect() else { return Ok(None) };
        let game_config = contest.config.game(&fixture.game_name)?;
        let mut spec = game_config.match_spec(bots, fixture.seed);
        spec.rules_version = contest.rules_version(game_config);
        Ok(Some(MatchJob { id: fixture.id, spec, wants_replay: true }))
    }

    fn record_failure(
        &mut self,
        contest: &Contest,
        fixture: &Fixture,
        failure: &JobFailure,
    ) -> Result<()> {
        let cause = failure.to_string();
        let message = if fixture.is_final {
            "a match of a final could not be played, and the final waits for it"
        } else {
            "a match could not be played, and is not rated"
        };
        tracing::error!(game = fixture.game_name, cause, "{message}");
        contest.metrics.count_unplayed_match();
        match *failure {
            JobFailure::Game(_) => self.matchmaker.game_failures.count(&fixture.versions()?),
            JobFailure::BotRefused { seat, .. } => {
                self.matchmaker.suspend(fixture.versions()?[seat]);
            }
            JobFailure::Machine(_) => {}
        }
        self.matchmaker.pause();
        contest.store.write(|db| db.record_failure(fixture, failure))
    }
}

/// Gives a version's bot, or else asks the checker to build it.
fn bot_or_request(contest: &Contest, version: &Version) -> Result<Option<Bot>> {
    let bot = contest.bot_without_building(version, &contest.stop)?;
    if bot.is_none() {
        contest.rebuilds.request(version)?;
    }
    Ok(bot)
}

fn record(contest: &Contest, fixture: &Fixture, played: &PlayedMatch) -> Result<()> {
    contest.store.write(|db| {
        db.record_match(fixture, &played.result, &played.replay)?;
        db.prune_replays(contest.config.replay_space.0)
    })?;
    contest.metrics.count_match(&fixture.game_name);
    Ok(())
}
