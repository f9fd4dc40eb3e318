//! Deciding what is played next: a table of a ladder, or after the deadline the finals.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use botyard_core::Rng;
use botyard_referee::fresh_seed;
use botyard_stats::pairing::{Contender, ladder_table};

use super::finals::begin_finals;
use super::game_failures::GameFailures;
use crate::config::GameConfig;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::VersionStanding;

/// How long the ladders are used before they are read from the database again.
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);
/// How long a version is left out after this machine has failed to build it.
const SUSPENSION: Duration = Duration::from_mins(5);
/// The rating that a version counts as having until it is rated.
const UNRATED_RATING: f64 = 1500.0;
const UNRATED_MARGIN: f64 = 800.0;
/// After this many matches a built-in bot is measured well enough, and only plays as an opponent.
const MATCHES_PER_BUILT_IN_BOT: u64 = 100;

/// Chooses the versions that meet in the next matches.
pub struct Matchmaker {
    pub game_failures: GameFailures,
    rng: Rng,
    tables_chosen: u64,
    /// For each version, the number of the latest table at which it had a seat.
    last_seated: HashMap<u64, u64>,
    /// For each suspended version, when its suspension began.
    suspended_at: HashMap<u64, Instant>,
    /// The standings of each game's ladder, in the order of the configuration.
    ladders: Vec<Vec<VersionStanding>>,
    /// The index of the game that had the latest turn.
    game_index: usize,
    next_refresh: Instant,
}

impl Matchmaker {
    pub fn new() -> Self {
        Self {
            game_failures: GameFailures::default(),
            rng: Rng::new(fresh_seed(), "ladder"),
            tables_chosen: 0,
            last_seated: HashMap::new(),
            suspended_at: HashMap::new(),
            ladders: Vec::new(),
            game_index: 0,
            next_refresh: Instant::now(),
        }
    }

    /// Leaves a version out of the ladder's tables for a while.
    pub fn suspend(&mut self, version: u64) {
        self.suspended_at.insert(version, Instant::now());
    }

    /// Adds no fixtures for a moment, so that a machine that fails every match does not spin.
    pub fn pause(&mut self) {
        self.ladders.clear();
        self.next_refresh = Instant::now() + PAUSE_AFTER_FAILURE;
    }

    /// Adds the fixtures of one table, or of the finals, and says whether there were any to add.
    pub fn add_fixtures(&mut self, contest: &Contest) -> Result<bool> {
        if self.next_refresh <= Instant::now() {
            self.ladders.clear();
            self.next_refresh = Instant::now() + REFRESH_INTERVAL;
            if contest.deadline.has_passed() {
                return begin_finals(contest);
            }
            self.ladders = read_ladders(contest)?;
            self.suspended_at.retain(|_, since| since.elapsed() < SUSPENSION);
        }
        self.add_ladder_table(contest)
    }

    /// The games take turns.
    fn add_ladder_table(&mut self, contest: &Contest) -> Result<bool> {
        let enough_matches = contest.config.matches_per_bot.into();
        let unready = contest.rebuilds.pending_ids();
        for _ in 0..self.ladders.len() {
            self.game_index = (self.game_index + 1) % self.ladders.len();
            let game_config = &contest.config.games[self.game_index];
            if let Some(table) = self.choose_table(game_config, enough_matches, &unready) {
                let ladder = contest.ladder_of(game_config);
                contest
                    .store
                    .write(|db| db.add_ladder_table(game_config.name(), ladder, &table))?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Chooses versions from the ladder whose turn it is, unless all have had enough matches.
    /// The versions in `unready` are being built, and get no seat.
    fn choose_table(
        &mut self,
        game_config: &GameConfig,
        enough_matches: u64,
        unready: &[u64],
    ) -> Option<Vec<u64>> {
        let ladder = &self.ladders[self.game_index];
        if ladder.iter().all(|standing| standing.details.team.is_none()) {
            return None;
        }
        let mut contenders = Vec::new();
        for (index, standing) in ladder.iter().enumerate() {
            let version = standing.details.version;
            let is_away = self.suspended_at.contains_key(&version) || unready.contains(&version);
            if is_away || self.game_failures.rules_out(version) {
                continue;
            }
            let estimate = standing.estimate();
            let wanted_matches = match standing.details.team {
                Some(_) => enough_matches,
                None => enough_matches.min(MATCHES_PER_BUILT_IN_BOT),
            };
            contenders.push(Contender {
                bot: index,
                rating: estimate.map_or(UNRATED_RATING, |estimate| estimate.value),
                margin: estimate.map_or(UNRATED_MARGIN, |estimate| estimate.margin()),
                is_due: standing.tally.matches() < wanted_matches,
                last_seated: self.last_seated.get(&version).copied().unwrap_or(0),
            });
        }
        if contenders.len() < game_config.fewest_seats() {
            return None;
        }
        let chosen = ladder_table(&contenders, game_config.seats, &mut self.rng)?;
        let table = Vec::from_iter(chosen.iter().map(|&index| ladder[index].details.version));
        self.tables_chosen += 1;
        for &version in &table {
            self.last_seated.insert(version, self.tables_chosen);
        }
        Some(table)
    }
}

fn read_ladders(contest: &Contest) -> Result<Vec<Vec<VersionStanding>>> {
    let mut ladders = Vec::new();
    for game_config in &contest.config.games {
        let ladder = contest.ladder_of(game_config);
        ladders.push(contest.store.read(|db| db.ladder_standings(ladder, game_config.name()))?);
    }
    Ok(ladders)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::background::rater::Rater;
    use crate::testing::{TestContest, ants_with};

    fn add_tables(matchmaker: &mut Matchmaker, test: &TestContest, count: usize) {
        for _ in 0..count {
            assert!(matchmaker.add_fixtures(&test.contest).unwrap());
        }
    }

    #[test]
    fn nothing_is_played_until_a_team_has_a_bot() {
        let test = TestContest::new("[games.ants]");
        assert!(!Matchmaker::new().add_fixtures(&test.contest).unwrap());
    }

    #[test]
    fn a_table_has_each_bot_in_each_seat_and_before_each_other_equally_often() {
        for (seats, maps) in [(2, 1), (3, 2), (4, 1), (5, 2)] {
            let test = TestContest::new(&format!("[games.ants]\nseats = {seats}"));
            test.add_team("Ada");
            add_tables(&mut Matchmaker::new(), &test, 1);

            let seeds = test.fixtures().into_iter().map(|fixture| fixture.seed.0);
            assert_eq!(Vec::from_iter(seeds.counts().into_values()), vec![seats; maps]);
            test.assert_seats_and_neighbours_are_even();
        }
    }

    #[test]
    fn the_ladder_waits_once_every_bot_has_had_its_matches_until_another_is_entered() {
        let test = TestContest::new("matches_per_bot = 2\n[games.ants]");
        let ada = test.add_team("Ada");
        while Matchmaker::new().add_fixtures(&test.contest).unwrap() {
            test.play_fixtures(ada.version);
            Rater::default().update_standings(&test.contest).unwrap();
        }
        // The built-in bots are measured too.
        assert!(test.standings().iter().all(|standing| standing.rating.is_some()));

        let ben = test.add_team("Ben");
        add_tables(&mut Matchmaker::new(), &test, 1);
        assert!(test.seatings()[0].contains(&ben.version));
    }

    #[test]
    fn a_suspended_version_gets_no_seat() {
        let test = TestContest::new("[games.ants]");
        let ada = test.add_team("Ada");
        test.add_team("Ben");
        let mut matchmaker = Matchmaker::new();
        matchmaker.suspend(ada.version);
        add_tables(&mut matchmaker, &test, 20);
        assert!(!test.seatings().concat().contains(&ada.version));
    }

    #[test]
    fn the_games_take_turns() {
        let test = TestContest::new("[games.ants]\n[games.empire]");
        let ada = test.add_team("Ada");
        test.write(|db| {
            let version = db.add_upload("empire", ada.id, b"")?;
            db.record_check(version.id, crate::CheckStatus::Ready, "")
        });
        add_tables(&mut Matchmaker::new(), &test, 4);
        let mut fixtures = test.fixtures();
        fixtures.sort_by_key(|fixture| fixture.id);
        let first_fixtures = fixtures.into_iter().step_by(2);
        let game_names = Vec::from_iter(first_fixtures.map(|fixture| fixture.game_name));
        assert_eq!(game_names, ["empire", "ants", "empire", "ants"]);
    }

    #[test]
    fn a_ladder_waits_until_it_has_enough_bots_for_its_game() {
        let games = ants_with(|game| {
            game.info.players = 3..=3;
            game.info.bots = &game.info.bots[..1];
        });
        let test = TestContest::with_games(games, "[games.ants]");
        test.add_team("Ada");
        assert!(!Matchmaker::new().add_fixtures(&test.contest).unwrap());
        test.add_team("Ben");
        add_tables(&mut Matchmaker::new(), &test, 1);
        assert_eq!(test.seatings()[0].len(), 3);
    }
}
