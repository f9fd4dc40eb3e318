//! The schedules of small tournaments, whose matches end as each test says.

use botyard_core::{Seed, ranks};
use itertools::{Itertools, iproduct};

use super::{Draw, Fixture, Format, Plan, RoundTallies, Schedule, Tie, TieRule};
use crate::SeatResult;
use crate::pairing::{Table, TableSizes};

const NAMES: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
const SWISS: Format = Format::Swiss { rounds: None };
const FORMATS: [Format; 4] = [Format::RoundRobin, Format::Gauntlet, SWISS, Format::Knockout];

/// Duels on one map for each table.
fn plan(format: Format, draw: Draw, bots: usize) -> Plan<'static> {
    Plan {
        format,
        draw,
        names: NAMES[..bots].to_vec(),
        players: Vec::from_iter(0..bots),
        sizes: TableSizes::up_to(2),
        maps: 1,
        seed: Seed(1),
    }
}

/// A tournament that has been played to its end.
struct Played {
    plan: Plan<'static>,
    tallies: RoundTallies,
    fixtures: Vec<Fixture>,
}

impl Played {
    /// `place` gives what ranks a bot in a seat, the greatest first, and its score.
    fn with(plan: Plan<'static>, place: impl Fn(usize, usize) -> (usize, i64)) -> Self {
        let mut played = Self { plan, tallies: RoundTallies::default(), fixtures: Vec::new() };
        while let Some(round) = played.schedule().unfinished_round() {
            for fixture in round.fixtures() {
                let seats = fixture.bots.iter().enumerate();
                let (keys, scores): (Vec<_>, Vec<_>) =
                    seats.map(|(seat, &bot)| place(bot, seat)).unzip();
                let result = |(rank, score)| SeatResult { rank, score, ..SeatResult::default() };
                let results = Vec::from_iter(ranks(&keys).into_iter().zip(scores).map(result));
                played.tallies.add(round.number, &fixture.bots, &results);
                played.fixtures.push(fixture);
            }
        }
        played
    }

    /// A bot beats all that were named before it.
    fn with_later_bots_winning(plan: Plan<'static>) -> Self {
        Self::with(plan, |bot, _| (bot, 0))
    }

    /// The last seat always wins, so every table is level.
    fn with_ties(plan: Plan<'static>) -> Self {
        Self::with(plan, |_, seat| (seat, 0))
    }

    fn schedule(&self) -> Schedule<'_> {
        Schedule { plan: self.plan.clone(), tallies: &self.tallies }
    }

    fn tables(&self) -> Vec<Vec<Table>> {
        self.schedule().rounds().into_iter().map(|round| round.tables).collect()
    }

    fn maps(&self) -> Vec<u64> {
        self.fixtures.iter().map(|fixture| fixture.map).collect()
    }

    fn seatings(&self) -> Vec<Vec<usize>> {
        self.fixtures.iter().map(|fixture| fixture.bots.clone()).collect()
    }

    fn winner_and_tie(&self) -> (usize, Option<Tie>) {
        let schedule = self.schedule();
        let [advance] = schedule.advances(&schedule.rounds().pop().unwrap()).try_into().unwrap();
        (advance.bot, advance.tie)
    }
}

#[test]
fn all_tables_play_one_map_from_every_seat_before_any_plays_the_second() {
    let played = Played::with_ties(Plan { maps: 2, ..plan(Format::RoundRobin, Draw::Seeded, 3) });
    let seatings = played.seatings();
    assert_eq!(seatings[..6], [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]);
    assert_eq!(seatings[6..], seatings[..6]);
    assert_eq!(played.maps(), [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2]);
}

#[test]
fn each_round_of_a_knockout_has_new_maps_for_all_its_tables() {
    let played = Played::with_ties(Plan { maps: 2, ..plan(Format::Knockout, Draw::ByLot, 4) });
    assert_eq!(played.maps(), [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4]);
}

#[test]
fn the_first_releases_schedule_rotates_the_seats_and_gives_each_table_its_own_maps() {
    let gauntlet = plan(Format::Gauntlet, Draw::Rotating, 4);
    let played = Played::with_ties(Plan { maps: 2, sizes: TableSizes::up_to(3), ..gauntlet });
    assert_eq!(played.seatings()[..4], [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 1, 3]]);
    assert_eq!(played.maps(), [1, 2, 3, 4, 5, 6].map(|map| [map; 3]).concat());
}

#[test]
fn in_every_format_a_table_of_four_has_even_neighbours_after_three_maps() {
    for format in FORMATS {
        let plan = Plan { maps: 3, sizes: TableSizes::up_to(4), ..plan(format, Draw::ByLot, 4) };
        let around = |seating: Vec<usize>| seating.into_iter().circular_tuple_windows::<(_, _)>();
        let neighbours = Played::with_ties(plan).seatings().into_iter().flat_map(around).counts();
        assert!(neighbours.len() == 12 && neighbours.values().all_equal(), "{neighbours:?}");
    }
}

#[test]
fn the_order_in_which_the_bots_are_named_changes_no_match() {
    for (format, bots, seats) in iproduct!(FORMATS, [5, 12], 2..=4) {
        let plan =
            Plan { maps: 2, sizes: TableSizes::up_to(seats), ..plan(format, Draw::ByLot, bots) };
        let mut reordered = plan.clone();
        reordered.names[usize::from(format == Format::Gauntlet)..].reverse();
        let [one, other] = [plan, reordered].map(|plan| {
            let played = Played::with_ties(plan);
            let names =
                |bots: Vec<usize>| Vec::from_iter(bots.iter().map(|&bot| played.plan.names[bot]));
            let matches = played.seatings().into_iter().map(names).zip(played.maps());
            matches.sorted().collect_vec()
        });
        assert_eq!(one, other, "{format:?}, {bots} bots, {seats} seats");
    }
}

#[test]
fn the_first_match_of_two_bots_has_them_in_the_order_named() {
    for seed in (0..20).map(Seed) {
        let played = Played::with_ties(Plan { seed, ..plan(Format::RoundRobin, Draw::ByLot, 2) });
        assert_eq!(played.seatings()[..2], [[0, 1], [1, 0]]);
    }
}

#[test]
fn each_of_five_level_bots_is_as_likely_to_get_a_bye_and_to_win() {
    let mut byes = [0; 5];
    let mut wins = [0; 5];
    for seed in (0..1000).map(Seed) {
        let played = Played::with_ties(Plan { seed, ..plan(Format::Knockout, Draw::ByLot, 5) });
        for bot in played.schedule().rounds()[0].byes() {
            byes[bot] += 1;
        }
        wins[played.winner_and_tie().0] += 1;
    }
    assert!(byes.iter().all(|count| (550..650).contains(count)), "{byes:?}");
    assert!(wins.iter().all(|count| (160..240).contains(count)), "{wins:?}");
}

#[test]
fn any_number_of_bots_plays_as_many_matches_as_announced_at_tables_that_the_game_takes() {
    for (format, bots, most, fewest) in iproduct!(FORMATS, 2..=12, 2..=5, 2..=5) {
        if !(fewest..=bots).contains(&most) {
            continue;
        }
        let plan = Plan { sizes: TableSizes { fewest, most }, ..plan(format, Draw::ByLot, bots) };
        let unplayed = Schedule { plan: plan.clone(), tallies: &RoundTallies::default() };
        let announced = unplayed.matches_in_all();
        let played = Played::with_later_bots_winning(plan);
        let case = format!("{format:?}, {bots} bots, {fewest} to {most} seats");
        assert!(played.fixtures.iter().map(|fixture| fixture.number).eq(1..=announced), "{case}");
        let mut sizes = played.fixtures.iter().map(|fixture| fixture.bots.len());
        assert!(sizes.all(|size| (fewest..=most).contains(&size)), "{case}");
        if format == Format::Knockout {
            assert_eq!(played.winner_and_tie(), (bots - 1, None), "{case}");
        }
    }
}

#[test]
fn a_final_that_would_be_too_small_is_filled_with_the_best_of_the_others() {
    let sizes = TableSizes { fewest: 3, most: 3 };
    let plan = Plan { sizes, ..plan(Format::Knockout, Draw::Seeded, 4) };
    let tables = Played::with_later_bots_winning(plan).tables();
    assert_eq!(tables, [vec![vec![1, 2, 3], vec![0]], vec![vec![3, 0, 2]]]);
}

#[test]
fn a_knockouts_next_round_is_known_once_the_last_is_finished() {
    let plan = plan(Format::Knockout, Draw::Seeded, 3);
    let unplayed = Schedule { plan: plan.clone(), tallies: &RoundTallies::default() };
    assert_eq!(unplayed.rounds().len(), 1);
    let tables = Played::with_later_bots_winning(plan).tables();
    assert_eq!(tables, [vec![vec![0], vec![1, 2]], vec![vec![0, 2]]]);
}

#[test]
fn a_tied_table_goes_to_the_higher_score_and_then_by_lot() {
    let with_scores = |draw, scores: [i64; 2]| {
        let plan = plan(Format::Knockout, draw, 2);
        let (winner, tie) = Played::with(plan, |bot, seat| (seat, scores[bot])).winner_and_tie();
        let Tie { losers, tie_break } = tie.unwrap();
        assert_eq!(losers, [1 - winner]);
        (winner, tie_break)
    };
    assert_eq!(with_scores(Draw::ByLot, [3, 4]), (1, TieRule::Score));
    assert_eq!(with_scores(Draw::ByLot, [-3, -4]), (0, TieRule::Score));
    assert_eq!(with_scores(Draw::ByLot, [3, 3]).1, TieRule::Lot);
    assert_eq!(with_scores(Draw::Seeded, [3, 3]).1, TieRule::Lot);
    assert_eq!(with_scores(Draw::Rotating, [3, 3]), (0, TieRule::Order));
}

#[test]
fn in_a_swiss_round_winners_meet_winners_and_nobody_meets_again() {
    let rounds = Played::with_later_bots_winning(plan(SWISS, Draw::Seeded, 4)).tables();
    assert_eq!(rounds[..2], [[[0, 1], [2, 3]], [[1, 3], [0, 2]]]);
    assert_eq!(rounds.len(), 3);
    let pairs = rounds.iter().flatten().map(|table| table.iter().sorted().collect_vec());
    assert!(pairs.into_iter().all_unique());
}
