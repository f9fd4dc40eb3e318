//! Beginning the finals once the deadline has passed.

use botyard_core::Rng;
use botyard_referee::fresh_seed;
use botyard_stats::pairing::{round_robin, seatings, shuffle};
use jiff::{SignedDuration, Timestamp};

use crate::config::GameConfig;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::{Db, PairingKind, SeriesKind, VersionKind, VersionStats};

/// How long after the deadline a final waits for a version that this server cannot check.
const WAIT_FOR_STALLED_CHECKS: SignedDuration = SignedDuration::from_hours(1);

/// Begins each final that has no check left to wait for, and says whether there was one.
pub fn begin_finals(contest: &Contest) -> Result<bool> {
    let mut has_begun_any = false;
    for game_config in &contest.config.games {
        if contest.store.read(|db| contest.final_of(db, game_config))?.is_some() {
            continue;
        }
        has_begun_any |= contest.store.write(|db| {
            if !contest.deadline.are_all_entries_in()
                || is_waiting_for_checks(contest, db, game_config.name())?
            {
                return Ok(false);
            }
            begin_final(contest, db, game_config)?;
            Ok(true)
        })?;
    }
    Ok(has_begun_any)
}

/// Whether a version that was entered in time may still pass its check and play in the final.
fn is_waiting_for_checks(contest: &Contest, db: Db, game_name: &str) -> Result<bool> {
    let withdrawn = db.withdrawn_versions()?;
    let deadline = contest.deadline.get().unwrap_or_default();
    let is_wait_over = Timestamp::now().duration_since(deadline) > WAIT_FOR_STALLED_CHECKS;
    for version in db.unchecked_versions()? {
        let is_given_up = is_wait_over && contest.stalled_checks.contains(version.id);
        if version.game == game_name && !withdrawn.contains(&version.id) && !is_given_up {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Adds all fixtures of a round robin of the teams' playing versions, all on the same maps.
fn begin_final(contest: &Contest, db: Db, game_config: &GameConfig) -> Result<()> {
    let game_name = game_config.name();
    let series = db.add_series(game_name, SeriesKind::Final, &contest.final_terms(game_config))?;
    let mut entrants = db.playing_versions(game_name)?;
    entrants.retain(|version| version.team.is_some());
    for entrant in &entrants {
        db.set_stats(series, entrant.id, &VersionStats::default())?;
    }
    let seats = game_config.seats.min(entrants.len()).max(game_config.fewest_seats());
    // Who shares a table must not depend on who has uploaded first.
    let mut indices = Vec::from_iter(0..entrants.len());
    shuffle(&mut indices, &mut Rng::new(fresh_seed(), "tables"));
    let tables = round_robin(&indices, seats);
    let seating_seeds = Vec::from_iter(tables.iter().map(|_| fresh_seed()));
    for map in 0..contest.config.final_games {
        let map_seed = fresh_seed();
        for (table, &seating_seed) in tables.iter().zip(&seating_seeds) {
            let versions = Vec::from_iter(table.iter().map(|&index| entrants[index].id));
            let seatings = seatings(&versions, seating_seed, map.into());
            // A bot at a URL could look its map up in another table's public replay.
            let has_url = table.iter().any(|&index| entrants[index].kind == VersionKind::Url);
            let seed = if has_url { fresh_seed() } else { map_seed };
            db.add_pairing(game_name, PairingKind::Rated { series }, seed, &seatings)?;
        }
    }
    tracing::info!(game = game_name, entrants = entrants.len(), "the final begins");
    Ok(())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::store::CheckStatus;
    use crate::testing::{PAST_DEADLINE, TestContest, ants_with, error_of};

    /// The configuration of a contest whose final has two maps for each table.
    fn closed(game_keys: &str) -> String {
        format!("{PAST_DEADLINE}\nfinal_games = 2\n[games.ants]\n{game_keys}")
    }

    fn begin(test: &TestContest) -> bool {
        begin_finals(&test.contest).unwrap()
    }

    #[test]
    fn each_pair_of_teams_meets_on_each_map_from_both_seats() {
        let test = TestContest::new(&closed(""));
        let [ada, ben, cy, gone] = ["Ada", "Ben", "Cy", "Gone"].map(|name| test.add_team(name));
        test.write(|db| db.set_withdrawn(gone.id, true));
        assert!(begin(&test));

        let seatings = test.seatings();
        assert_eq!(seatings.len(), 3 * 2 * 2);
        for (one, other) in [(&ada, &ben), (&ben, &cy), (&cy, &ada)] {
            let meetings = seatings.iter().filter(|seats| **seats == [one.version, other.version]);
            assert_eq!(meetings.count(), 2);
        }
        let seeds = test.fixtures().into_iter().map(|fixture| fixture.seed.0);
        assert_eq!(Vec::from_iter(seeds.counts().into_values()), [6, 6]);
        assert!(!begin(&test));
    }

    #[test]
    fn a_table_with_a_bot_at_a_url_has_maps_of_its_own() {
        let test = TestContest::new(&format!("{PAST_DEADLINE}\nfinal_games = 1\n[games.empire]"));
        let [ada, ..] = ["Ada", "Ben", "Cy", "Di"].map(|name| test.add_team(name));
        test.write(|db| {
            let version = db.add_url("empire", ada.id, "http://127.0.0.1:9000/")?;
            db.record_check(version.id, CheckStatus::Ready, "")
        });
        assert!(begin(&test));
        let seeds = test.fixtures().into_iter().map(|fixture| fixture.seed.0);
        assert_eq!(Vec::from_iter(seeds.counts().into_values().sorted()), [2, 2, 2, 6]);
    }

    #[test]
    fn at_larger_tables_the_neighbours_are_even_too() {
        for seats in [3, 4] {
            let test = TestContest::new(&closed(&format!("seats = {seats}")));
            for name in ["Ada", "Ben", "Cy", "Di", "Ed"] {
                test.add_team(name);
            }
            assert!(begin(&test));
            test.assert_seats_and_neighbours_are_even();
        }
    }

    #[test]
    fn fewer_teams_than_seats_play_at_a_smaller_table() {
        let test = TestContest::new(&closed("seats = 4"));
        for name in ["Ada", "Ben", "Cy"] {
            test.add_team(name);
        }
        assert!(begin(&test));
        assert_eq!(test.seatings()[0].len(), 3);
    }

    #[test]
    fn a_final_waits_for_the_check_of_a_version_that_was_entered_in_time() {
        let test = TestContest::new(&closed(""));
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        let last_minute = test.add_version(ada.id, CheckStatus::Checking);
        assert!(!begin(&test));

        test.write(|db| db.record_check(last_minute, CheckStatus::Ready, ""));
        assert!(begin(&test));
        assert!(test.seatings().contains(&vec![last_minute, ben.version]));
    }

    #[test]
    fn a_final_does_not_wait_for_a_version_that_a_later_one_has_replaced() {
        let test = TestContest::new(&closed(""));
        let ada = test.add_team("Ada");
        test.add_version(ada.id, CheckStatus::Checking);
        test.add_version(ada.id, CheckStatus::Ready);
        assert!(begin(&test));
    }

    #[test]
    fn a_final_does_not_wait_for_a_withdrawn_team() {
        let test = TestContest::new(&closed(""));
        let ada = test.add_team("Ada");
        test.add_version(ada.id, CheckStatus::Checking);
        test.write(|db| db.set_withdrawn(ada.id, true));
        assert!(begin(&test));
    }

    #[test]
    fn a_final_takes_the_version_that_a_team_has_chosen() {
        let test = TestContest::new("[games.ants]");
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        test.add_version(ada.id, CheckStatus::Ready);
        test.add_version(ada.id, CheckStatus::Checking);
        test.contest.choose_version(ada.id, ada.version).unwrap();

        let test = test.restart(&closed("")).unwrap();
        assert!(begin(&test));
        assert!(test.seatings().contains(&vec![ada.version, ben.version]));
    }

    #[test]
    fn a_final_waits_for_a_stalled_check_for_one_hour() {
        for (minutes_since_deadline, begins) in [(30, false), (90, true)] {
            let deadline = Timestamp::now() - SignedDuration::from_mins(minutes_since_deadline);
            let test = TestContest::new(&format!("deadline = {deadline}\n[games.ants]"));
            let ada = test.add_team("Ada");
            let stalled = test.add_version(ada.id, CheckStatus::Checking);
            test.contest.stalled_checks.note_failure(stalled);
            assert_eq!(begin(&test), begins);
        }
    }

    fn with_final_under_way() -> TestContest {
        let test = TestContest::new(&closed(""));
        test.add_team("Ada");
        test.add_team("Ben");
        assert!(begin(&test));
        test
    }

    #[test]
    fn the_settings_cannot_change_until_the_final_is_over() {
        let changed = closed("settings = { rounds = 7 }");
        let error = error_of(with_final_under_way().restart(&changed));
        assert!(error.starts_with("the final of ants has begun with other settings"), "{error}");

        let test = with_final_under_way();
        test.play_fixtures_with(|_, _| {});
        let played_final = test.final_series().unwrap();
        assert_eq!(test.restart(&changed).unwrap().final_series(), Some(played_final));
    }

    #[test]
    fn a_final_that_was_given_up_begins_again_when_its_deadline_comes_back() {
        let reopened = with_final_under_way().restart("[games.ants]").unwrap();
        assert!(reopened.fixtures().is_empty());

        let closed_again = reopened.restart(&closed("")).unwrap();
        assert!(begin(&closed_again));
        assert_eq!(closed_again.fixtures().len(), 4);
    }

    #[test]
    fn a_final_has_no_match_with_fewer_teams_than_its_game_needs() {
        let test =
            TestContest::with_games(ants_with(|game| game.info.players = 3..=4), &closed(""));
        test.add_team("Ada");
        test.add_team("Ben");
        assert!(begin(&test));
        assert!(test.fixtures().is_empty());
    }
}
