//! When a ladder is kept, and when it starts afresh.

use crate::testing::TestContest;

#[test]
fn a_new_ladder_has_the_built_in_bots_at_their_fixed_ratings() {
    let test = TestContest::new("[games.ants]");
    let expected = [("champion", 2400.0), ("greedy", 1600.0), ("random", 800.0), ("idle", 500.0)];
    assert_eq!(test.standings().len(), expected.len());
    for (name, rating) in expected {
        assert_eq!(test.standing(name).rating, Some(rating));
    }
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
}
