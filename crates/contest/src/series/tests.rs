//! When a ladder is kept, and when it starts afresh.

use botyard_core::settings::{Override, SettingHelp};
use botyard_core::{
    AnyRules, Audience, BuiltInBot, GeneratedMap, InputError, InputWriter, Level, MatchResult,
    Mismatch, RedactError, Replay, Seed,
};
use botyard_referee::Registry;
use serde_json::Value;

use crate::background::Rater;
use crate::config::GameConfig;
use crate::testing::{TestContest, ants_with, error_of, games};

const ANTS: &str = "[games.ants]";

fn rate(test: &TestContest) {
    Rater::default().update_standings(&test.contest).unwrap();
}

#[test]
fn on_a_new_ladder_only_greedy_has_a_rating() {
    let test = TestContest::new("[games.ants]");
    rate(&test);
    let ratings = ["greedy", "champion", "random", "idle"].map(|name| test.standing(name).rating);
    assert_eq!(ratings, [Some(1600.0), None, None, None]);
}

#[test]
fn other_settings_or_seats_start_a_new_ladder_and_going_back_brings_the_old_one_back() {
    let mut test = TestContest::new("[games.ants]");
    let first_ladder = test.ladder();
    for change in ["seats = 3", "settings = { rounds = 7 }"] {
        test = test.restart(&format!("[games.ants]\n{change}")).unwrap();
        assert_ne!(test.ladder(), first_ladder);
    }
    test = test.restart("name = 'Renamed'\n[games.ants]").unwrap();
    assert_eq!(test.ladder(), first_ladder);
}

#[test]
fn fixtures_outlive_a_restart_unless_their_ladder_is_left() {
    let test = TestContest::new("[games.ants]");
    let ada = test.add_team("Ada");
    let ben = test.add_team("Ben");
    test.pair(&[ada.version, ben.version]);

    let test = test.restart("[games.ants]").unwrap();
    assert_eq!(test.fixtures().len(), 2);
    let test = test.restart("[games.ants]\nseats = 3").unwrap();
    assert!(test.fixtures().is_empty());
}

/// The same rules under the next version number.
struct NextRules(Box<dyn AnyRules>);

impl AnyRules for NextRules {
    fn version(&self) -> u32 {
        self.0.version() + 1
    }

    fn step_name(&self) -> &'static str {
        self.0.step_name()
    }

    fn describe_settings(&self) -> Vec<SettingHelp> {
        self.0.describe_settings()
    }

    fn resolve_settings(&self, overrides: &[Override]) -> Result<Value, InputError> {
        self.0.resolve_settings(overrides)
    }

    fn parse_map(&self, text: &str, players: usize) -> Result<Value, InputError> {
        self.0.parse_map(text, players)
    }

    fn generate_map(&self, players: usize, seed: Seed) -> GeneratedMap {
        self.0.generate_map(players, seed)
    }

    fn verify(&self, replay: &Replay) -> Result<MatchResult, Mismatch> {
        self.0.verify(replay)
    }

    fn redact(
        &self,
        source: &mut dyn std::io::Read,
        audience: &Audience,
        writer: &mut dyn InputWriter,
    ) -> Result<Replay, RedactError> {
        self.0.redact(source, audience, writer)
    }
}

/// A contest in which Ada has won two matches against the champion, and lost two.
fn with_rated_matches() -> TestContest {
    let test = TestContest::new(ANTS);
    let ada = test.add_team("Ada");
    let champion = test.standing("champion").details.version;
    for winner in [ada.version, champion] {
        test.pair(&[ada.version, champion]);
        test.play_fixtures(winner);
    }
    rate(&test);
    test
}

fn ants_with_next_champion() -> Registry {
    ants_with(|game| {
        let mut bots = game.info.bots.to_vec();
        bots.last_mut().unwrap().version += 1;
        game.info.bots = bots.leak();
    })
}

#[test]
fn a_contest_that_has_closed_keeps_its_rules_and_its_ladder() {
    let next_rules = ants_with(|game| game.rules = Box::new(NextRules(botyard_ants::game().rules)));
    let test = with_rated_matches();
    let before = test.standings();
    let closed = format!("deadline = 2000-01-01T00:00:00Z\n{ANTS}");
    let test = test.upgrade(next_rules, &closed).unwrap();
    assert_eq!(test.standings(), before);
    assert_eq!(test.contest.rules_version(&test.contest.config.games[0]), 1);
}

#[test]
fn a_new_version_of_the_rules_starts_a_new_ladder() {
    let next_rules = ants_with(|game| game.rules = Box::new(NextRules(botyard_ants::game().rules)));
    let test = with_rated_matches().upgrade(next_rules, ANTS).unwrap();
    rate(&test);
    assert_eq!(test.standing("Ada").tally.matches(), 0);
    assert_eq!(test.standing("Ada").rating, None);
}

#[test]
fn a_new_version_of_a_built_in_bot_takes_its_place_on_the_same_ladder() {
    let test = with_rated_matches();
    let ladder = test.ladder();
    let ada = test.standing("Ada");
    let old = test.standing("champion");

    let test = test.upgrade(ants_with_next_champion(), ANTS).unwrap();
    assert_eq!(test.ladder(), ladder);
    assert_eq!(test.standings().len(), 5);
    let new = test.standing("champion");
    assert_ne!(new.details.version, old.details.version);
    assert_eq!(new.details.number, old.details.number + 1);
    assert_eq!(new.rating, None);
    assert_eq!(new.tally.matches(), 0);

    // The matches against the old version still count as they did.
    test.write(|db| db.set_rated_matches(ladder, 0));
    rate(&test);
    assert_eq!(test.standing("Ada"), ada);

    test.pair(&[ada.details.version, new.details.version]);
    test.play_fixtures(new.details.version);
    rate(&test);
    assert_eq!(test.standing("Ada").tally.matches(), 6);
    assert_eq!(test.standing("champion").tally.wins, 2);
}

#[test]
fn a_new_version_of_the_origin_is_measured_and_moves_no_other_rating() {
    let test = TestContest::new(ANTS);
    let ada = test.add_team("Ada").version;
    test.pair(&[ada, test.standing("greedy").details.version]);
    test.play_fixtures_with(|_, _| {});
    let next_greedy = ants_with(|game| {
        let mut bots = game.info.bots.to_vec();
        bots.iter_mut().find(|bot| bot.level == Level::Greedy).unwrap().version += 1;
        game.info.bots = bots.leak();
    });
    let test = test.upgrade(next_greedy, ANTS).unwrap();
    rate(&test);
    assert_eq!(test.standing("greedy").rating, None);
    assert_eq!(test.standing("Ada").rating, Some(1600.0));

    let greedy = test.standing("greedy").details.version;
    test.pair(&[ada, greedy]);
    test.play_fixtures(greedy);
    rate(&test);
    assert!(test.standing("greedy").rating > Some(1700.0));

    let fresh_ladder = test.restart("[games.ants]\nseats = 3").unwrap();
    rate(&fresh_ladder);
    assert_eq!(fresh_ladder.standing("greedy").rating, Some(1600.0));
}

#[test]
fn the_old_version_of_a_built_in_bot_plays_no_more() {
    let test = TestContest::new(ANTS);
    let ada = test.add_team("Ada");
    let old = test.standing("champion").details;
    let greedy = test.standing("greedy").details.version;
    test.pair(&[ada.version, old.version]);
    test.pair(&[ada.version, greedy]);

    let test = test.upgrade(ants_with_next_champion(), ANTS).unwrap();
    assert_eq!(test.seatings(), [[ada.version, greedy], [greedy, ada.version]]);
    let error = error_of(test.contest.challenge(ada.id, &[old.version]));
    assert_eq!(error, format!("this server no longer has version {} of champion", old.number));
}

#[test]
fn going_back_to_an_earlier_built_in_bot_brings_its_row_back() {
    let test = with_rated_matches();
    let before = test.standings();
    let upgraded = test.upgrade(ants_with_next_champion(), ANTS).unwrap();
    assert_eq!(upgraded.upgrade(games(), ANTS).unwrap().standings(), before);
}

#[test]
fn a_ladder_has_only_the_built_in_bots_that_its_game_has() {
    const ONLY_RANDOM: &[BuiltInBot] = &[BuiltInBot::new(Level::Random, "moves at random")];
    let one_bot = ants_with(|game| game.info.bots = ONLY_RANDOM);
    let fresh = TestContest::with_games(one_bot, ANTS);
    let upgraded = TestContest::new(ANTS).upgrade(one_bot, ANTS).unwrap();
    for test in [fresh, upgraded] {
        rate(&test);
        assert_eq!(test.standings().len(), 1);
        assert_eq!(test.standing("random").rating, Some(1600.0));
    }
}

/// The configuration with which `format-1.db` was made.
const FORMAT_1_CONFIG: &str = "deadline = 2000-01-01T00:00:00Z
    [games.ao-effect]
    settings = { wait = '2s', duration = '6s' }";

#[test]
fn a_database_of_the_first_release_keeps_its_ladder_and_its_final() {
    let test = TestContest::from_stored("format-1.db", FORMAT_1_CONFIG);
    let ladder = test.ladder();
    assert_eq!(test.read(|db| db.rated_matches(ladder)), 12);
    assert_eq!(test.read(|db| db.matches_of_series(ladder, 100)).len(), 12);

    let ada = test.standing("Ada");
    assert_eq!([ada.low, ada.rating, ada.high], [Some(912.5), Some(1396.5), Some(1880.6)]);
    assert_eq!(ada.tally.draws, 8);
    assert_eq!(test.read(|db| db.history_of_version(ladder, ada.details.version)).len(), 2);
    assert_eq!(test.standing("champion").tally.draws, 2);

    let final_series = test.final_series().unwrap();
    assert_eq!(test.read(|db| db.rated_matches(final_series)), 2);
    let stored_final = test.read(|db| db.final_standings(final_series));
    rate(&test);
    assert_eq!(test.read(|db| db.final_standings(final_series)), stored_final);
}

#[test]
fn a_ladder_of_the_first_release_goes_on_for_every_game() {
    // The first release made this database, with the default settings and Ada's starter bots.
    let config_text = "[games.ants]\n[games.empire]\n[games.ao-effect]";
    let test = TestContest::from_stored("format-1-every-game.db", config_text);
    let standings_of = |game_config: &GameConfig| {
        let ladder = test.contest.ladder_of(game_config);
        test.read(|db| db.ladder_standings(ladder, game_config.name()))
    };
    let games = &test.contest.config.games;
    let stored = Vec::from_iter(games.iter().map(standings_of));

    // The stored matches are fitted anew, and only `greedy` keeps its fixed rating.
    rate(&test);
    for (game_config, stored) in games.iter().zip(stored) {
        assert!(stored.iter().any(|row| row.name == "Ada" && row.tally.matches() >= 2));
        for row in standings_of(game_config) {
            let stored_row = stored.iter().find(|stored_row| stored_row.name == row.name).unwrap();
            assert_eq!(row.tally, stored_row.tally);
            let is_origin = row.name == "greedy";
            assert_eq!(row.rating.is_some(), is_origin || row.tally.matches() >= 2, "{row:?}");
            assert_eq!(row.rating.is_some() && row.low == row.high, is_origin, "{row:?}");
        }
    }
}
