//! Seeded simulations of equal bots under the real schedules, in a game in which seats, neighbours
//! and maps all matter. `--nocapture` prints the figures of `docs/ratings.md`.

use botyard_core::{Rng, Seed, ranks};
use botyard_stats::pairing::{
    Contender, TableSizes, ladder_table, maps_for_both_directions, seatings,
};
use botyard_stats::schedule::{Draw, Format, Plan, RoundTallies, Schedule};
use botyard_stats::{Estimate, Origin, RatedMatch, RatingSamples, SeatResult};
use itertools::Itertools;

/// All bots are equal, except the one called `weak`.
const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "weak"];
const TOURNAMENTS: u64 = 400;
/// Any share of covering intervals from this on counts as about 95%.
const LOWEST_PERCENT: f64 = 92.5;

// What moves a bot's performance, in Elo.
const WEAKNESS: f64 = 400.0;
const FIRST_SEAT: f64 = 80.0;
const BEFORE_THE_WEAK_BOT: f64 = 200.0;
const AFTER_THE_WEAK_BOT: f64 = 100.0;
/// The standard deviation of how much a map favours a seat.
const MAP_AND_SEAT: f64 = 80.0;
/// The standard deviation of how much a map suits a bot, at every table that plays it.
const MAP_AND_BOT: f64 = 80.0;
/// The scale of a match's own luck, at which bots rank as the Elo scale says.
const LUCK: f64 = 400.0 / std::f64::consts::LN_10;

/// A number with mean 0 and standard deviation 1.
fn standard_effect(rng: &mut Rng) -> f64 {
    2.0 * (rng.fraction() + rng.fraction() + rng.fraction() - 1.5)
}

/// The ranks of a match on a round board, for the name in each seat.
fn play(names: &[&str], map: Seed, luck: &mut Rng) -> Vec<usize> {
    let seats = names.len();
    let is_weak = |seat: usize| f64::from(names[seat % seats] == "weak");
    let mut of_map = Rng::new(map, "effects");
    let on_bots = NAMES.map(|_| standard_effect(&mut of_map));
    let mut performances = Vec::new();
    for (seat, name) in names.iter().enumerate() {
        let performance = -WEAKNESS * is_weak(seat)
            + FIRST_SEAT * f64::from(seat == 0)
            + BEFORE_THE_WEAK_BOT * is_weak(seat + 1)
            + AFTER_THE_WEAK_BOT * is_weak(seat + seats - 1)
            + MAP_AND_SEAT * standard_effect(&mut of_map)
            + MAP_AND_BOT * on_bots[NAMES.iter().position(|known| known == name).unwrap()]
            - LUCK * (-luck.fraction().ln()).ln();
        performances.push((1e6 * performance) as i64);
    }
    ranks(&performances)
}

/// Each bot's rating at the end of a tournament.
fn tournament(plan: &Plan) -> Vec<Estimate> {
    let mut luck = Rng::new(plan.seed, "luck");
    let mut tallies = RoundTallies::default();
    let mut samples = plan.empty_samples();
    while let Some(round) = (Schedule { plan: plan.clone(), tallies: &tallies }).unfinished_round()
    {
        for fixture in round.fixtures() {
            let names = Vec::from_iter(fixture.bots.iter().map(|&bot| plan.names[bot]));
            let ranks = play(&names, plan.seed.for_map(fixture.map), &mut luck);
            let seat_with = |&rank: &usize| SeatResult { rank, ..SeatResult::default() };
            tallies.add(round.number, &fixture.bots, &ranks.iter().map(seat_with).collect_vec());
            samples.add_match(fixture.map, RatedMatch { bots: fixture.bots, ranks, play: None });
        }
    }
    samples.ratings().into_values().collect()
}

/// The percentage of the intervals that hold the equal bots' common rating, which is the mean of
/// all their ratings. There is one figure for each place in the order in which they were named.
fn coverage_by_place(runs: &[Vec<Estimate>]) -> Vec<f64> {
    let ratings = runs.concat();
    let common = ratings.iter().map(|rating| rating.value).sum::<f64>() / ratings.len() as f64;
    let percent_at = |place: usize| {
        let covering =
            runs.iter().filter(|run| (run[place].low..=run[place].high).contains(&common));
        100.0 * covering.count() as f64 / runs.len() as f64
    };
    (0..runs[0].len()).map(percent_at).collect()
}

/// Simulates tournaments with the weak bot named in each place in turn.
fn coverage(format: Format, draw: Draw, bots: usize, seats: usize, maps: u32) -> Vec<f64> {
    let mut runs = Vec::new();
    for run in 0..TOURNAMENTS {
        let mut names = NAMES[NAMES.len() - bots..].to_vec();
        if draw == Draw::ByLot {
            names.rotate_left(run as usize % bots);
        }
        let players = Vec::from_iter(0..bots);
        let sizes = TableSizes::up_to(seats);
        let plan = Plan { format, draw, names, players, sizes, maps, seed: Seed(run) };
        let mut ratings = tournament(&plan);
        ratings.remove(plan.names.iter().position(|&name| name == "weak").unwrap());
        runs.push(ratings);
    }
    coverage_by_place(&runs)
}

/// Checks the mean, and each place within three standard errors of the simulation itself.
#[track_caller]
fn assert_at_least(lowest: f64, case: &str, by_place: &[f64]) {
    let percent = by_place.iter().sum::<f64>() / by_place.len() as f64;
    println!("{case}: {percent:.1}% covered, by place {by_place:.0?}");
    assert!((lowest..99.0).contains(&percent), "{case}: {by_place:?}");
    assert!(by_place.iter().all(|&percent| percent > lowest - 4.0), "{case}: {by_place:?}");
}

fn check_format(format: Format) {
    // Two maps say little about how much the maps matter.
    for (maps, lowest) in [(2, 88.0), (5, LOWEST_PERCENT), (12, LOWEST_PERCENT)] {
        for seats in [2, 3, 4, 6] {
            let by_place = coverage(format, Draw::ByLot, NAMES.len(), seats, maps);
            assert_at_least(lowest, &format!("{format:?}, {seats} seats, {maps} maps"), &by_place);
        }
    }
}

#[test]
fn in_a_round_robin() {
    check_format(Format::RoundRobin);
}

#[test]
fn in_a_gauntlet() {
    check_format(Format::Gauntlet);
}

#[test]
fn in_a_swiss_tournament() {
    check_format(Format::Swiss { rounds: None });
}

#[test]
fn in_a_knockout() {
    check_format(Format::Knockout);
}

#[test]
fn at_one_table_where_rotating_the_seats_is_not_enough() {
    for seats in [3, 4, 5] {
        let by_place = coverage(Format::RoundRobin, Draw::ByLot, seats, seats, 60);
        assert_at_least(LOWEST_PERCENT, &format!("one table, {seats} seats, 60 maps"), &by_place);
    }
    let rotated = coverage(Format::RoundRobin, Draw::Rotating, 4, 4, 60);
    println!("the same with rotated seats: {rotated:.0?}");
    assert!(rotated.iter().any(|&percent| percent < 50.0), "{rotated:?}");
}

/// The ratings on a ladder after 80 tables. The first bot is the origin.
fn ladder(seats: usize, seed: Seed) -> Vec<Estimate> {
    let mut rng = Rng::new(seed, "ladder");
    let mut samples = RatingSamples::default();
    let unrated = |bot| Contender { bot, rating: 0.0, margin: 800.0, is_due: true, last_seated: 0 };
    let mut contenders = Vec::from_iter((0..NAMES.len()).map(unrated));
    let origin = Origin { bot: 0, rating: 0.0 };
    for turn in 1..=80 {
        let table = ladder_table(&contenders, seats, &mut rng).unwrap();
        for map_of_table in 0..maps_for_both_directions(seats) as u64 {
            let map = seed.for_map(2 * turn + map_of_table);
            for bots in seatings(&table, seed.for_map(2 * turn), map_of_table) {
                let ranks = play(&bots.iter().map(|&bot| NAMES[bot]).collect_vec(), map, &mut rng);
                samples.add_match(map.0, RatedMatch { bots, ranks, play: None });
            }
        }
        for bot in table {
            contenders[bot].last_seated = turn;
        }
        if turn % 10 == 0 {
            for (bot, rating) in samples.ratings_from(origin) {
                contenders[bot].rating = rating.value;
                contenders[bot].margin = rating.margin();
            }
        }
    }
    samples.ratings_from(origin).into_values().collect()
}

#[test]
fn on_a_ladder() {
    for seats in [2, 3, 4, 6] {
        let of_equal_bots = |run| ladder(seats, Seed(run))[1..NAMES.len() - 1].to_vec();
        let runs = Vec::from_iter((0..TOURNAMENTS).map(of_equal_bots));
        assert_at_least(
            LOWEST_PERCENT,
            &format!("ladder, {seats} seats"),
            &coverage_by_place(&runs),
        );
    }
}
