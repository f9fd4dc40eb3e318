//! Seeded simulations with a known truth. `--nocapture` prints the figures of `docs/ratings.md`.

use botyard_core::{Rng, Seed, ranks};
use botyard_stats::pairing::round_robin;
use botyard_stats::sprt::{Bounds, Model, Pairs, Verdict};
use botyard_stats::{MapSample, Origin, Play, RatedMatch, RatingSamples};

const SCALE: f64 = 400.0 / std::f64::consts::LN_10;

/// Differences of these are logistic, so bots rank as the model says.
fn luck(rng: &mut Rng) -> f64 {
    -SCALE * (-rng.fraction().ln()).ln()
}

/// How the matches of a simulation end.
#[derive(Debug, Clone, Copy)]
enum Scenario {
    /// Each match has luck of its own.
    Independent,
    /// The map decides, so a sample's matches all end alike.
    MapDecides,
    /// A third of the matches are drawn, which draws the true ratings together.
    Drawish,
}

fn sample(table: &[usize], truth: &[f64], scenario: Scenario, rng: &mut Rng) -> MapSample {
    let mut play = || {
        let performance = |&bot: &usize| (1e6 * (truth[bot] + luck(rng))) as i64;
        let performances = Vec::from_iter(table.iter().map(performance));
        let is_drawn = matches!(scenario, Scenario::Drawish) && rng.one_in(3);
        if is_drawn { vec![1; table.len()] } else { ranks(&performances) }
    };
    let matches = match scenario {
        Scenario::MapDecides => vec![play(); table.len()],
        _ => table.iter().map(|_| play()).collect(),
    };
    MapSample::new(table.to_vec(), &matches)
}

fn tournament(
    truth: &[f64],
    seats: usize,
    maps: usize,
    scenario: Scenario,
    rng: &mut Rng,
) -> RatingSamples {
    let mut samples = RatingSamples::default();
    for table in round_robin(&Vec::from_iter(0..truth.len()), seats) {
        for _ in 0..maps {
            samples.add(sample(&table, truth, scenario, rng));
        }
    }
    samples
}

#[test]
fn intervals_cover_the_true_rating_about_95_times_in_100() {
    let strengths = [1300.0, 1400.0, 1450.0, 1500.0, 1500.0, 1550.0, 1600.0, 1700.0];
    let cases = [
        (Scenario::Independent, 2, 2),
        (Scenario::Independent, 2, 10),
        (Scenario::Independent, 4, 1),
        (Scenario::MapDecides, 2, 10),
        (Scenario::Drawish, 2, 10),
    ];
    for (scenario, seats, maps) in cases {
        let mut rng = Rng::new(Seed(1), "coverage");
        let mut truth = strengths.to_vec();
        if let Scenario::Drawish = scenario {
            let endless = tournament(&strengths, seats, 5000, scenario, &mut rng).ratings();
            truth = endless.values().map(|rating| rating.value).collect();
        }
        let covered = (0..400).flat_map(|_| {
            let ratings = tournament(&strengths, seats, maps, scenario, &mut rng).ratings();
            ratings
                .into_iter()
                .filter(|(bot, rating)| (rating.low..=rating.high).contains(&truth[*bot]))
        });
        let percent = covered.count() as f64 / 32.0;
        println!("{scenario:?}, {seats} seats, {maps} maps: {percent:.1}% covered");
        assert!((93.0..97.5).contains(&percent), "{scenario:?} {seats} {maps}: {percent}");
    }
}

#[test]
fn the_origin_moves_the_scale_and_bends_no_distance() {
    let mut rng = Rng::new(Seed(2), "origin");
    let samples = tournament(&[800.0, 1000.0, 1100.0], 2, 2000, Scenario::Independent, &mut rng);
    let ratings = samples.ratings_from(Origin { bot: 1, rating: 1000.0 });
    assert_eq!([ratings[&1].low, ratings[&1].high], [1000.0, 1000.0]);
    assert!((ratings[&0].value - 800.0).abs() < 15.0);
    assert!((ratings[&2].value - 1100.0).abs() < 15.0);

    let from_mean = samples.ratings();
    let shifts = [0, 1, 2].map(|bot| from_mean[&bot].value - ratings[&bot].value);
    assert!(shifts.iter().all(|shift| (shift - shifts[0]).abs() < 0.21), "{shifts:?}");

    let from_absent_bot = samples.ratings_from(Origin { bot: 7, rating: 1000.0 });
    assert!(from_absent_bot[&1].margin() > 500.0, "{from_absent_bot:?}");
}

/// Duels between the bots 0 and 1, with the winner and the digest of both matches on each map.
fn duels(maps: impl IntoIterator<Item = (usize, String)>) -> RatingSamples {
    let mut samples = RatingSamples::on_shared_maps();
    for (map, (winner, digest)) in (0..).zip(maps) {
        for bots in [vec![0, 1], vec![1, 0]] {
            let ranks = bots.iter().map(|&bot| if bot == winner { 1 } else { 2 }).collect();
            let play = Some(Play::with_digest(&digest));
            samples.add_match(map, RatedMatch { bots, ranks, play });
        }
    }
    samples
}

#[test]
fn a_hundred_repeats_of_a_map_say_as_much_as_the_map() {
    let once = duels([(0, "same".to_owned())]);
    let repeated = duels(vec![(0, "same".to_owned()); 100]);
    assert_eq!(repeated.repeats(), 198);
    assert_eq!(repeated.ratings(), once.ratings());
}

#[test]
fn a_bot_that_mostly_wins_in_one_way_and_loses_in_many_is_still_the_better() {
    let wins = vec![(0, "same".to_owned()); 80];
    let losses = (0..20).map(|number| (1, format!("loss {number}")));
    let ratings = duels(wins.into_iter().chain(losses)).ratings();
    // Four points to one are 241 Elo.
    assert!((220.0..245.0).contains(&(ratings[&0].value - ratings[&1].value)), "{ratings:?}");
}

#[test]
fn a_chain_of_unbeaten_bots_is_finite_and_in_order() {
    let truth = [0.0, 1e4, 2e4, 3e4, 4e4];
    let mut rng = Rng::new(Seed(3), "chain");
    for maps in [1, 5000] {
        let ratings = tournament(&truth, 2, maps, Scenario::Independent, &mut rng).ratings();
        assert!(
            ratings
                .values()
                .map(|rating| rating.value)
                .is_sorted_by(|lower, higher| lower < higher)
        );
        for rating in ratings.values() {
            assert!((100.0..2000.0).contains(&rating.margin()), "{ratings:?}");
        }
    }
    assert!(RatingSamples::default().ratings().is_empty());
}

/// Moves chance from the worse outcomes to the better until a pair has this t-value.
fn with_t_value(shape: &[f64], t_value: f64) -> Vec<f64> {
    let leaning = |lean: f64| {
        let weight = |(outcome, weight): (i32, &f64)| weight * f64::exp(lean * f64::from(outcome));
        let weights = Vec::from_iter((0..).zip(shape).map(weight));
        let total: f64 = weights.iter().sum();
        Vec::from_iter(weights.iter().map(|weight| weight / total))
    };
    let mut ever_better = (0..).map(|step| leaning(f64::from(step) * 1e-4));
    ever_better.find(|shares| t_value_of(shares) >= t_value - 1e-9).unwrap()
}

/// How many standard deviations the mean outcome lies above an even one.
fn t_value_of(shares: &[f64]) -> f64 {
    let even = (shares.len() / 2) as f64;
    let moment = |power| {
        let term = |(outcome, share): (i32, &f64)| share * (f64::from(outcome) - even).powi(power);
        (0..).zip(shares).map(term).sum::<f64>()
    };
    let mean = moment(1);
    mean / f64::sqrt(moment(2) - mean * mean)
}

/// Adds random outcomes with these chances until the test ends.
fn run_test(mut pairs: Pairs, shares: &[f64], bounds: Bounds, rng: &mut Rng) -> Verdict {
    loop {
        let roll = rng.fraction();
        let is_passed = |&outcome: &usize| shares[..outcome].iter().sum::<f64>() < roll;
        pairs.add((1..shares.len()).filter(is_passed).count() as u32);
        let verdict = pairs.verdict(bounds);
        if verdict != Verdict::Undecided {
            return verdict;
        }
    }
}

#[test]
fn each_wrong_verdict_comes_at_most_5_times_in_100() {
    const RUNS: u32 = 1000;
    let bounds = Bounds { elo0: 0.0, elo1: 50.0, model: Model::Normalised };
    let cases: [(_, &[f64], _); 3] = [
        (Pairs::head_to_head(), &[1.0, 0.2, 2.0, 0.2, 1.0], 2f64.sqrt()),
        (Pairs::head_to_head(), &[0.1, 1.0, 10.0, 1.0, 0.1], 2f64.sqrt()),
        (Pairs::against_others(), &[1.0, 0.5, 4.0, 1.0, 6.0, 1.0, 4.0, 0.5, 1.0], 1.0),
    ];
    for (empty, shape, factor) in cases {
        for (elo, wrong) in [(bounds.elo0, Verdict::Better), (bounds.elo1, Verdict::NotBetter)] {
            let shares = with_t_value(shape, factor * elo / (2.0 * SCALE));
            let mut rng = Rng::new(Seed(4), "errors");
            let verdicts = (0..RUNS).map(|_| run_test(empty.clone(), &shares, bounds, &mut rng));
            let mistakes = verdicts.filter(|&verdict| verdict == wrong).count();
            let percent = mistakes as f64 * 100.0 / f64::from(RUNS);
            println!("{shape:?} at {elo}: {percent:.1}% wrong");
            // Two standard errors of the simulation itself.
            assert!((2.0..=6.4).contains(&percent), "{shape:?} at {elo}: {percent}");
        }
    }
}
