//! Deciding what is played next: a ladder's table, or after the deadline the finals.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use botyard_core::Rng;
use botyard_runner::fresh_seed;
use botyard_stats::pairing::{Contender, ladder_table, round_robin};
use jiff::{SignedDuration, Timestamp};

use crate::config::GameConfig;
use crate::contest::Contest;
use crate::store::{Db, Figures, Occasion, SeriesKind, Standing, Version};

/// How long a ladder that has been read is gone by.
const FRESH: Duration = Duration::from_millis(500);
/// For a version that this machine cannot build just now.
const BENCHED: Duration = Duration::from_mins(5);
/// How long after the deadline a final waits for a version that this server cannot check.
const STALLED_WAIT: SignedDuration = SignedDuration::from_hours(1);
const UNRATED: (f64, f64) = (1500.0, 800.0);

pub struct Matchmaker {
    rng: Rng,
    tables: u64,
    last_seated: HashMap<u64, u64>,
    benched: HashMap<u64, Instant>,
    /// In the order of the games.
    ladders: Vec<Vec<Standing>>,
    next_game: usize,
    look_again: Instant,
}

impl Matchmaker {
    pub fn new() -> Self {
        let (tables, last_seated, benched, ladders, next_game) = Default::default();
        let (rng, look_again) = (Rng::new(fresh_seed(), "ladder"), Instant::now());
        Self { rng, tables, last_seated, benched, ladders, next_game, look_again }
    }

    pub fn bench(&mut self, version: u64) {
        self.benched.insert(version, Instant::now());
    }

    /// Keeps a machine that fails every match from doing nothing else.
    pub fn pause(&mut self) {
        self.ladders.clear();
        self.look_again = Instant::now() + 4 * FRESH;
    }

    /// Says whether it has added any fixtures. The games take turns.
    pub fn arrange(&mut self, contest: &Contest) -> Result<bool> {
        let games = &contest.config.games;
        if self.look_again <= Instant::now() {
            (self.ladders, self.look_again) = (Vec::new(), Instant::now() + FRESH);
            if contest.config.is_closed() {
                return begin_finals(contest);
            }
            let ladder =
                |game| contest.store.read(|db| db.ladder(contest.ladder(game), game.name()));
            self.ladders = games.iter().map(ladder).collect::<Result<_>>()?;
            self.benched.retain(|_, since| since.elapsed() < BENCHED);
        }
        for _ in 0..self.ladders.len() {
            self.next_game = (self.next_game + 1) % games.len();
            let game = &games[self.next_game];
            if let Some(table) = self.table(game, contest.config.matches_per_bot.into()) {
                let occasion = Occasion::Series(contest.ladder(game));
                return contest
                    .store
                    .write(|db| db.pair(game.name(), occasion, &table))
                    .map(|_| true);
            }
        }
        Ok(false)
    }

    fn table(&mut self, game: &GameConfig, enough_matches: u64) -> Option<Vec<u64>> {
        let ladder = &self.ladders[self.next_game];
        let contender = |(place, row): (usize, &Standing)| {
            let (rating, margin) = row.estimate().map_or(UNRATED, |it| (it.value, it.margin()));
            let is_due = row.team.is_some() && row.matches() < enough_matches;
            let last_seated = self.last_seated.get(&row.version).copied().unwrap_or(0);
            Contender { bot: place, rating, margin, is_due, last_seated }
        };
        let fit =
            ladder.iter().enumerate().filter(|(_, row)| !self.benched.contains_key(&row.version));
        let table = ladder_table(&Vec::from_iter(fit.map(contender)), game.seats, &mut self.rng)?;
        self.tables += 1;
        let versions = Vec::from_iter(table.iter().map(|&place| ladder[place].version));
        self.last_seated.extend(versions.iter().map(|&version| (version, self.tables)));
        Some(versions)
    }
}

/// They wait for the checks of all that was entered in time.
fn begin_finals(contest: &Contest) -> Result<bool> {
    let deadline = contest.config.deadline.unwrap_or_default();
    let is_given_up = |version: &Version| {
        contest.stalled.has(version.id) && Timestamp::now().duration_since(deadline) > STALLED_WAIT
    };
    let mut has_begun = false;
    for game in &contest.config.games {
        if contest.store.read(|db| contest.final_of(db, game))?.is_none() {
            has_begun |= contest.store.write(|db| {
                let playing = db.playing_versions(game.name())?;
                let is_replaced = |old: &Version| {
                    playing.iter().any(|new| new.team == old.team && new.id > old.id)
                };
                let is_ready = db.unchecked_versions()?.iter().all(|version| {
                    version.game != game.name() || is_replaced(version) || is_given_up(version)
                });
                is_ready.then(|| begin_final(contest, db, game)).transpose().map(|it| it.is_some())
            })?;
        }
    }
    Ok(has_begun)
}

fn begin_final(contest: &Contest, db: Db, game: &GameConfig) -> Result<()> {
    let series = db.add_series(game.name(), SeriesKind::Final, contest.final_terms(game))?;
    let entrants = db.playing_versions(game.name())?.into_iter().filter(|it| it.team.is_some());
    let entrants = Vec::from_iter(entrants.map(|version| version.id as usize));
    entrants.iter().try_for_each(|&id| db.set_figures(series, id as u64, &Figures::default()))?;
    let tables = round_robin(&entrants, game.seats.min(entrants.len()).max(2));
    for table in (0..contest.config.final_games).flat_map(|_| &tables) {
        let table = Vec::from_iter(table.iter().map(|&id| id as u64));
        db.pair(game.name(), Occasion::Series(series), &table)?;
    }
    tracing::info!(game = game.name(), entrants = entrants.len(), "the final begins");
    Ok(())
}
