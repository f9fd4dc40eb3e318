//! Taking fixtures from the database to the pool, and results back.

use std::collections::HashMap;

use anyhow::{Context, Result};
use botyard_batch::{FinishedJob, MatchJob, Pool};

use super::matchmaker::Matchmaker;
use crate::contest::Contest;
use crate::store::Fixture;

pub struct Steward {
    pool: Pool,
    in_play: HashMap<u64, Fixture>,
    matchmaker: Matchmaker,
}

impl Steward {
    pub fn new(pool: Pool) -> Self {
        Self { pool, in_play: HashMap::new(), matchmaker: Matchmaker::new() }
    }

    pub fn step(&mut self, contest: &Contest) -> Result<()> {
        if let Some(FinishedJob { id, outcome }) = self.pool.poll()? {
            let fixture = self.in_play.remove(&id).expect("it was submitted");
            match outcome {
                Ok(played) => {
                    contest.store.write(|db| {
                        db.record(&fixture, &played)?;
                        db.prune_replays(contest.config.replay_space.0)
                    })?;
                    contest.metrics.matches.get_or_create(&[("game", fixture.game)]).inc();
                }
                Err(cause) => self.put_off(contest, &fixture, &cause)?,
            }
        }
        self.fill(contest)
    }

    fn fill(&mut self, contest: &Contest) -> Result<()> {
        while let room @ 1.. = self.pool.width().saturating_sub(self.in_play.len()) {
            let mut due = contest.store.read(|db| db.due_fixtures(room + self.in_play.len()))?;
            due.retain(|fixture| !self.in_play.contains_key(&fixture.id));
            if due.is_empty() && !self.matchmaker.arrange(contest)? {
                break;
            }
            for fixture in due.into_iter().take(room) {
                match self.job(contest, &fixture) {
                    Ok(job) => {
                        self.pool.submit(job);
                        self.in_play.insert(fixture.id, fixture);
                    }
                    Err(error) => self.put_off(contest, &fixture, &format!("{error:#}"))?,
                }
            }
        }
        Ok(())
    }

    fn job(&mut self, contest: &Contest, fixture: &Fixture) -> Result<MatchJob> {
        let bot = |id| {
            let version = contest.store.read(|db| db.version(id))?;
            let bot = contest.bot(&version).inspect_err(|_| self.matchmaker.bench(id));
            bot.with_context(|| version.title())
        };
        let bots = fixture.versions()?.into_iter().map(bot).collect::<Result<_>>()?;
        let spec = contest.config.game(&fixture.game)?.spec(bots, fixture.seed);
        Ok(MatchJob { id: fixture.id, spec, wants_replay: true })
    }

    fn put_off(&mut self, contest: &Contest, fixture: &Fixture, cause: &str) -> Result<()> {
        tracing::error!(
            game = fixture.game,
            cause,
            "a match could not be played, and is not rated"
        );
        contest.metrics.unplayed.inc();
        self.matchmaker.pause();
        contest.store.write(|db| db.put_off(fixture, cause))
    }
}
