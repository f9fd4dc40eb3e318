//! What the rater makes of a contest's matches.

use botyard_core::Status;

use super::Rater;
use crate::background::finals::begin_finals;
use crate::testing::{PAST_DEADLINE, TestContest, result_of};

fn rate(rater: &mut Rater, test: &TestContest) {
    rater.update_standings(&test.contest).unwrap();
}

#[test]
fn a_bot_is_rated_between_the_built_in_bots_that_it_beats_and_loses_to() {
    let test = TestContest::new("[games.ants]");
    let ada = test.add_team("Ada");
    let greedy = test.standing("greedy").details.version;
    let champion = test.standing("champion").details.version;
    for (opponent, winner) in [(greedy, ada.version), (champion, champion)].repeat(5) {
        test.pair(&[ada.version, opponent]);
        test.play_fixtures(winner);
    }
    rate(&mut Rater::default(), &test);

    let standing = test.standing("Ada");
    assert_eq!(standing.rank, 2);
    assert_eq!([standing.tally.wins, standing.tally.losses], [10, 10]);
    assert_eq!(test.standing("champion").rank, 1);
    assert_eq!(test.standing("greedy").rating, Some(1600.0));
    let history = test.read(|db| db.history_of_version(test.ladder(), ada.version));
    assert_eq!(Some(history[0].rating), standing.rating);
}

#[test]
fn equal_teams_are_rated_alike_whichever_built_in_bot_they_have_met() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name).version);
    let [idle, random, greedy] =
        ["idle", "random", "greedy"].map(|name| test.standing(name).details.version);
    for table in [[ada, idle], [ben, random], [idle, greedy], [random, greedy]].repeat(5) {
        test.pair(&table);
    }
    test.play_fixtures_with(|_, _| {});
    rate(&mut Rater::default(), &test);
    for name in ["Ada", "Ben", "idle", "random"] {
        assert_eq!(test.standing(name).rating, Some(1600.0), "{name}");
    }
}

#[test]
fn a_repeated_match_counts_as_a_win_but_narrows_no_interval() {
    let test = TestContest::new("[games.ants]");
    let ada = test.add_team("Ada").version;
    let greedy = test.standing("greedy").details.version;
    let after_more_maps = |maps| {
        for _ in 0..maps {
            test.pair(&[ada, greedy]);
        }
        for fixture in test.fixtures() {
            let mut result = result_of(&fixture, |version, player| {
                player.score = (version == ada).into();
            });
            result.digest = "the same".to_owned();
            test.write(|db| db.record_match(&fixture, &result, b""));
        }
        rate(&mut Rater::default(), &test);
        test.standing("Ada")
    };
    let first = after_more_maps(1);
    let later = after_more_maps(9);
    assert_eq!(later.estimate(), first.estimate());
    assert_eq!(later.tally.wins, 20);
    assert_eq!(test.read(|db| db.repeated_matches(test.ladder())), 18);
}

#[test]
fn a_rater_that_starts_afresh_agrees_with_one_that_has_followed_along() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    let mut following = Rater::default();
    for winner in [ada.version, ben.version, ada.version] {
        test.pair(&[ada.version, ben.version]);
        test.play_fixtures(winner);
        rate(&mut following, &test);
    }
    let followed = test.standings();
    assert_eq!(test.standing("Ada").tally.wins, 4);

    test.write(|db| db.set_rated_matches(test.ladder(), 0));
    rate(&mut Rater::default(), &test);
    assert_eq!(test.standings(), followed);
}

#[test]
fn a_removal_counts_as_a_fault() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    test.play_fixtures_with(|version, player| {
        if version == ben.version {
            player.status = Status::Timeout;
        }
    });
    rate(&mut Rater::default(), &test);
    assert_eq!(test.standing("Ada").tally.faults, 0);
    assert_eq!(test.standing("Ben").tally.faults, 2);
}

#[test]
fn a_challenge_is_not_rated() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.contest.challenge(ada.id, &[ben.version]).unwrap();
    test.play_fixtures(ada.version);
    rate(&mut Rater::default(), &test);
    assert_eq!(test.standing("Ada").tally.matches(), 0);
    assert_eq!(test.standing("Ada").rating, None);
}

#[test]
fn a_withdrawn_teams_matches_count_in_no_final_until_it_is_readmitted() {
    let test = TestContest::new(&format!("{PAST_DEADLINE}\nfinal_games = 1\n[games.ants]"));
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    assert!(begin_finals(&test.contest).unwrap());
    let series = test.final_series().unwrap();
    test.play_fixtures(ada.version);

    let mut rater = Rater::default();
    for (is_withdrawn, expected_wins) in [(false, 2), (true, 0), (false, 2)] {
        test.write(|db| db.set_withdrawn(ben.id, is_withdrawn));
        assert_eq!(test.read(|db| db.final_with_id(series)).unplayed, 2);
        rate(&mut rater, &test);
        let leader = test.read(|db| db.final_standings(series)).remove(0);
        assert_eq!(leader.name, "Ada");
        assert_eq!(leader.tally.wins, expected_wins);
        assert_eq!(test.read(|db| db.final_with_id(series)).unplayed, 0);
    }
}
