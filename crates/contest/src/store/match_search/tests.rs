use botyard_core::Status;
use itertools::iproduct;

use super::*;
use crate::background::begin_finals;
use crate::testing::{PAST_DEADLINE, TestContest};

/// Follows the pages of a search to their end.
fn all_pages(test: &TestContest, filter: &MatchFilter, count: usize) -> Vec<u64> {
    let mut ids = Vec::new();
    let mut before = None;
    loop {
        let found = test.read(|db| db.find_matches(filter, before, count));
        ids.extend(found.matches.iter().map(|played| played.id));
        before = found.next_before;
        if before.is_none() {
            return ids;
        }
    }
}

/// What a filter means, without any index.
fn passes(played: &Match, filter: &MatchFilter) -> bool {
    let seats_of = |versions: &Option<Vec<u64>>| {
        let mut seats = Vec::from_iter(&played.players);
        seats.retain(|seat| versions.as_ref().is_none_or(|ids| ids.contains(&seat.version)));
        seats
    };
    let own = seats_of(&filter.side);
    let opponents = seats_of(&filter.opponents);
    let outcome = played.outcome_for(filter.side.as_deref().unwrap_or_default());
    iproduct!(&own, &opponents).any(|(one, other)| one.seat != other.seat)
        && filter.game.as_ref().is_none_or(|game| *game == played.game)
        && filter.kind.is_none_or(|kind| kind.to_string() == played.kind)
        && filter.outcome.is_none_or(|wanted| Some(wanted) == outcome)
        && (!filter.has_faults || own.iter().any(|seat| seat.status.is_fault()))
}

#[test]
fn every_combination_of_conditions_finds_what_a_plain_scan_finds() {
    let config = format!("{PAST_DEADLINE}\nfinal_games = 1\n[games.ants]\n[games.empire]");
    let test = TestContest::new(&config);
    let [ada, ben, cy] = ["Ada", "Ben", "Cy"].map(|name| test.add_team(name));
    let newer = test.add_version(ada.id, crate::store::CheckStatus::Ready);
    for table in [[ada.version, ben.version], [newer, cy.version], [ben.version, cy.version]] {
        test.pair(&table);
    }
    test.write(|db| db.add_challenge("ants", ada.id, &[newer, ada.version]));
    test.write(|db| db.add_challenge("ants", cy.id, &[cy.version, ada.version, ben.version]));
    test.write(|db| db.add_challenge("empire", cy.id, &[5, 6]));
    begin_finals(&test.contest).unwrap();
    test.play_fixtures_with(|version, player| {
        player.score = (version == newer || version == cy.version).into();
        if version == ben.version && player.seat == 0 {
            player.status = Status::Crashed;
        }
    });
    let ids = (1..=test.read(|db| db.latest_match())).rev();
    let all = Vec::from_iter(ids.map(|id| test.read(|db| db.played_match(id))));

    let teams = [None, Some(vec![ada.version, newer]), Some(vec![ben.version])];
    let games = [None, Some("ants".to_owned()), Some("empire".to_owned())];
    let kinds = [None, Some(MatchKind::Ladder), Some(MatchKind::Final), Some(MatchKind::Challenge)];
    let outcomes = [None, Some(Outcome::Won), Some(Outcome::Drawn), Some(Outcome::Lost)];
    let mut filters_with_matches = 0;
    for (side, opponents, game, kind, outcome, has_faults) in
        iproduct!(teams.clone(), teams, games, kinds, outcomes, [false, true])
    {
        let filter = MatchFilter { game, kind, series: None, side, opponents, outcome, has_faults };
        let passing = all.iter().filter(|played| passes(played, &filter));
        let expected = Vec::from_iter(passing.map(|played| played.id));
        assert_eq!(all_pages(&test, &filter, 3), expected, "{filter:?}");
        filters_with_matches += usize::from(!expected.is_empty());
    }
    assert!(filters_with_matches > 100, "{filters_with_matches}");
}

#[test]
fn a_search_for_a_rare_match_stops_early_and_goes_on_where_it_stopped() {
    let test = TestContest::new("[games.ants]");
    let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
    test.pair(&[ada.version, ben.version]);
    test.play_fixtures(ben.version);
    test.write(|db| {
        for _ in 0..BATCHES.iter().sum::<usize>() / 2 + 1 {
            db.add_ladder_table("ants", test.ladder(), &[ada.version, ben.version])?;
        }
        Ok(())
    });
    test.play_fixtures(ada.version);

    let side = Some(vec![ada.version]);
    let losses = MatchFilter { side, outcome: Some(Outcome::Lost), ..MatchFilter::default() };
    let first_page = test.read(|db| db.find_matches(&losses, None, 50));
    assert!(first_page.matches.is_empty());
    assert_eq!(first_page.next_before, Some(5));
    assert_eq!(all_pages(&test, &losses, 50), [2, 1]);
}
