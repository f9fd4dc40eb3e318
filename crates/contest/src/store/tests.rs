//! What the database keeps, and what it refuses.

use botyard_batch::JobFailure;
use botyard_core::Status;

use super::{CheckStatus, FILE_NAME, MATCHES_PER_PAGE, Principal, SeriesKind, Store};
use crate::testing::{REPLAY_BYTES, TestContest, error_of, result_of};

fn ants_contest() -> TestContest {
    TestContest::new("[games.ants]")
}

/// Adds the fixtures of a final between two versions.
fn pair_in_final(test: &TestContest, versions: [u64; 2]) {
    test.write(|db| {
        let series = db.add_series("ants", SeriesKind::Final, "{}")?;
        db.add_ladder_table("ants", series, &versions)
    });
}

#[test]
fn a_pasted_name_is_tidied_and_found_in_any_case() {
    let test = ants_contest();
    test.write(|db| db.add_teams(&["\u{feff} Team \t Ada\r"]));
    assert_eq!(test.read(|db| db.team_named("team ADA ")).name, "Team Ada");
}

#[test]
fn one_bad_name_adds_no_team() {
    let test = ants_contest();
    let too_long = "x".repeat(101);
    let cases = [
        (" ", "a name has 1 to 100 characters"),
        (&too_long, "a name has 1 to 100 characters"),
        ("bell\u{7}", "a name has no control characters"),
        ("Champion", "a built-in bot has this name"),
        ("ADA", "it is in the list twice"),
    ];
    for (name, problem) in cases {
        let error = error_of(test.contest.store.write(|db| db.add_teams(&["Ada", name])));
        assert!(error.ends_with(&format!("{problem}, so no team was added")), "{error}");
    }
    let error = error_of(test.contest.store.write(|db| db.add_teams(&["idle", "Bo", "bo"])));
    assert!(error.contains("`idle`") && error.contains("`bo`"), "{error}");
    assert!(test.read(|db| db.teams()).is_empty());
    assert!(!test.contest.store.has_write_failed());
}

#[test]
fn a_new_token_replaces_only_its_own_principals_earlier_one() {
    let test = ants_contest();
    let ada = test.add_team("Ada");
    let principal_of = |token: &str| test.read(|db| db.principal_of(token));
    let earlier = test.write(|db| db.new_token(Principal::Organiser));
    let later = test.write(|db| db.new_token(Principal::Organiser));
    assert_eq!(principal_of(&earlier), None);
    assert_eq!(principal_of(&later), Some(Principal::Organiser));
    assert_eq!(principal_of(&ada.token), Some(Principal::Team(ada.id)));

    test.write(|db| db.revoke_team_token(ada.id));
    assert_eq!(principal_of(&ada.token), None);
    assert_eq!(principal_of(&later), Some(Principal::Organiser));
}

#[test]
fn a_teams_latest_version_that_has_passed_plays_for_it() {
    let test = ants_contest();
    let ada = test.add_team("Ada");
    test.add_version(ada.id, CheckStatus::Failed);
    let third = test.add_version(ada.id, CheckStatus::Checking);
    assert_eq!(test.standing("Ada").details.version, ada.version);

    test.write(|db| db.record_check(third, CheckStatus::Ready, ""));
    assert_eq!(test.standing("Ada").details.version, third);
    assert_eq!(test.read(|db| db.version(third)).title(), "Ada v3");
}

#[test]
fn a_withdrawn_team_leaves_the_ladder_until_it_is_readmitted() {
    let test = ants_contest();
    let ada = test.add_team("Ada");
    test.write(|db| db.set_withdrawn(ada.id, true));
    assert!(test.standings().iter().all(|standing| standing.name != "Ada"));
    test.write(|db| db.set_withdrawn(ada.id, false));
    assert_eq!(test.standing("Ada").details.version, ada.version);
}

#[test]
fn a_challenge_is_played_before_the_ladders_earlier_fixtures() {
    let test = ants_contest();
    let [ada, ben, cy] = ["Ada", "Ben", "Cy"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    test.contest.challenge(cy.id, &[ada.version]).unwrap();
    assert_eq!(test.seatings()[0], [cy.version, ada.version]);
}

#[test]
fn a_challenge_has_each_bot_in_each_seat_and_before_each_other() {
    for opponents in [["idle", "random"].as_slice(), &["idle", "random", "greedy"]] {
        let test = TestContest::new("[games.ants]\nseats = 4");
        let ada = test.add_team("Ada");
        let versions = opponents.iter().map(|name| test.standing(name).details.version);
        test.contest.challenge(ada.id, &Vec::from_iter(versions)).unwrap();
        test.assert_seats_and_neighbours_are_even();
    }
}

#[test]
fn a_match_that_is_recorded_twice_is_stored_once() {
    let test = ants_contest();
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    let fixture = test.fixtures().remove(0);
    let result = result_of(&fixture, |_, _| {});
    for _ in 0..2 {
        test.write(|db| db.record_match(&fixture, &result, b"replay"));
    }
    assert_eq!(test.read(|db| db.latest_match()), 1);
    assert_eq!(test.fixtures().len(), 1);
}

#[test]
fn a_match_that_cannot_be_played_is_dropped_unless_a_final_needs_it() {
    let test = ants_contest();
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    pair_in_final(&test, [ada.version, ben.version]);
    for fixture in test.fixtures() {
        let failure = JobFailure::Machine("no compiler".to_owned());
        test.write(|db| db.record_failure(&fixture, &failure));
    }
    assert_eq!(test.read(|db| db.fixture_count_of_series(test.ladder())), 0);
    assert_eq!(test.read(|db| db.fixture_count()), 2);
    assert_eq!(test.read(|db| db.fixture_failures()), ["no compiler"]);
}

#[test]
fn a_finals_match_that_the_game_has_failed_waits_for_a_restart() {
    let test = ants_contest();
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    pair_in_final(&test, [ada.version, ben.version]);
    let failure = JobFailure::Game("the script threw".to_owned());
    test.write(|db| db.record_failure(&test.fixtures()[0], &failure));
    // A year passes.
    test.write(|db| db.execute("UPDATE fixtures SET not_before = not_before - 32000000", []));
    assert_eq!(test.fixtures().len(), 1);
    test.write(|db| db.make_fixtures_due());
    assert_eq!(test.fixtures().len(), 2);
}

#[test]
fn the_oldest_replays_are_pruned_first_and_those_of_a_final_never() {
    let test = ants_contest();
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    pair_in_final(&test, [ada.version, ben.version]);
    test.play_fixtures(ada.version);
    test.pair(&[ada.version, ben.version]);
    test.play_fixtures(ada.version);

    test.write(|db| db.prune_replays(REPLAY_BYTES));
    let have_replays = [1, 2, 3, 4].map(|id| test.read(|db| db.played_match(id)).has_replay);
    assert_eq!(have_replays, [true, true, false, true]);
    assert_eq!(test.read(|db| db.replay_bytes()), REPLAY_BYTES);
}

#[test]
fn a_versions_matches_come_in_pages_from_the_latest() {
    let test = ants_contest();
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    for _ in 0..26 {
        test.pair(&[ada.version, ben.version]);
    }
    test.play_fixtures(ada.version);

    let first_page = test.read(|db| db.matches_of_version(ada.version, None));
    assert_eq!(first_page.len(), MATCHES_PER_PAGE);
    assert_eq!(first_page[0].id, 52);
    let rest = test.read(|db| db.matches_of_version(ada.version, Some(3)));
    assert_eq!(Vec::from_iter(rest.iter().map(|played| played.id)), [2, 1]);
}

#[test]
fn a_removal_is_a_fault_but_being_put_out_by_the_rules_is_not() {
    let test = ants_contest();
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    test.play_fixtures_with(|version, player| {
        player.status = if version == ada.version { Status::Crashed } else { Status::Eliminated };
    });
    assert_eq!(test.read(|db| db.matches_with_faults(ada.version)).len(), 2);
    assert!(test.read(|db| db.matches_with_faults(ben.version)).is_empty());
}

#[test]
fn an_id_that_is_too_large_for_the_database_is_simply_not_found() {
    let test = ants_contest();
    let store = &test.contest.store;
    let id = u64::MAX;
    assert_eq!(error_of(store.read(|db| db.team(id))), format!("there is no team {id}"));
    assert_eq!(error_of(store.read(|db| db.version(id))), format!("there is no version {id}"));
    assert_eq!(error_of(store.read(|db| db.played_match(id))), format!("there is no match {id}"));
}

#[test]
fn a_database_of_a_later_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let connection = rusqlite::Connection::open(folder.path().join(FILE_NAME)).unwrap();
    connection.pragma_update(None, "user_version", 99).unwrap();
    let error = Store::open(folder.path()).err().unwrap();
    assert!(
        botyard_batch::with_causes(&error).ends_with("contest.db: a newer Botyard has written it")
    );
}
