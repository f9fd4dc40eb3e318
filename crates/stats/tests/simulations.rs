//! Seeded simulations with a known truth. `--nocapture` prints the figures of `docs/ratings.md`.

use botyard_core::{Rng, Seed, ranks};
use botyard_stats::pairing::round_robin;
use botyard_stats::sprt::{Bounds, Model, Pairs, Verdict};
use botyard_stats::{MapSample, RatingSamples};

const SCALE: f64 = 400.0 / std::f64::consts::LN_10;

/// Differences of these are logistic, so bots rank as the model says.
fn luck(rng: &mut Rng) -> f64 {
    -SCALE * (-rng.fraction().ln()).ln()
}

#[derive(Debug, Clone, Copy)]
enum World {
    Independent,
    /// The map decides, so a sample's matches all end alike.
    MapDecides,
    /// A third of the matches are drawn, which draws the true ratings together.
    Drawish,
}

fn sample(table: &[usize], truth: &[f64], world: World, rng: &mut Rng) -> MapSample {
    let mut play = || {
        let shown =
            Vec::from_iter(table.iter().map(|&bot| (1e6 * (truth[bot] + luck(rng))) as i64));
        let is_drawn = matches!(world, World::Drawish) && rng.one_in(3);
        if is_drawn { vec![1; table.len()] } else { ranks(&shown) }
    };
    let matches = match world {
        World::MapDecides => vec![play(); table.len()],
        _ => table.iter().map(|_| play()).collect(),
    };
    MapSample::new(table.to_vec(), &matches)
}

fn tournament(
    truth: &[f64],
    seats: usize,
    maps: usize,
    world: World,
    rng: &mut Rng,
) -> RatingSamples {
    let mut evidence = RatingSamples::default();
    for table in round_robin(&Vec::from_iter(0..truth.len()), seats) {
        (0..maps).for_each(|_| evidence.add(sample(&table, truth, world, rng)));
    }
    evidence
}

#[test]
fn intervals_cover_the_true_rating_about_95_times_in_100() {
    let strengths = [1300.0, 1400.0, 1450.0, 1500.0, 1500.0, 1550.0, 1600.0, 1700.0];
    let cases = [
        (World::Independent, 2, 2),
        (World::Independent, 2, 10),
        (World::Independent, 4, 1),
        (World::MapDecides, 2, 10),
        (World::Drawish, 2, 10),
    ];
    for (world, seats, maps) in cases {
        let mut rng = Rng::new(Seed(1), "coverage");
        let mut truth = strengths.to_vec();
        if let World::Drawish = world {
            let endless = tournament(&strengths, seats, 5000, world, &mut rng).ratings(&[]);
            truth = endless.values().map(|it| it.value).collect();
        }
        let covered = (0..400).flat_map(|_| {
            let ratings = tournament(&strengths, seats, maps, world, &mut rng).ratings(&[]);
            ratings.into_iter().filter(|(bot, it)| (it.low..=it.high).contains(&truth[*bot]))
        });
        let percent = covered.count() as f64 / 32.0;
        println!("{world:?}, {seats} seats, {maps} maps: {percent:.1}% covered");
        assert!((93.0..97.5).contains(&percent), "{world:?} {seats} {maps}: {percent}");
    }
}

#[test]
fn anchors_set_the_scale() {
    let mut rng = Rng::new(Seed(2), "anchors");
    let evidence = tournament(&[800.0, 1000.0, 1100.0], 2, 2000, World::Independent, &mut rng);
    let ratings = evidence.ratings(&[(0, 800.0), (7, 2000.0)]);
    assert_eq!(Vec::from_iter(ratings.keys()), [&1, &2]);
    assert!((ratings[&1].value - 1000.0).abs() < 15.0 && (ratings[&2].value - 1100.0).abs() < 15.0);
}

#[test]
fn a_chain_of_unbeaten_bots_is_finite_and_in_order() {
    let truth = [0.0, 1e4, 2e4, 3e4, 4e4];
    let mut rng = Rng::new(Seed(3), "chain");
    for maps in [1, 5000] {
        let ratings = tournament(&truth, 2, maps, World::Independent, &mut rng).ratings(&[]);
        assert!(ratings.values().map(|it| it.value).is_sorted_by(|a, b| a < b));
        assert!(ratings.values().all(|it| (100.0..2000.0).contains(&it.margin())), "{ratings:?}");
    }
    assert!(RatingSamples::default().ratings(&[]).is_empty());
}

/// Moves chance from the worse outcomes to the better until a pair has this t-value.
fn with_t_value(shape: &[f64], t: f64) -> Vec<f64> {
    let middle = (shape.len() / 2) as f64;
    let leaning = |by: f64| {
        let weights = (0..).zip(shape).map(|(at, it)| it * (by * f64::from(at)).exp());
        Vec::from_iter(weights.clone().map(|it| it / weights.clone().sum::<f64>()))
    };
    let t_of = |shares: &Vec<f64>| {
        let moment =
            |n| (0..).zip(shares).map(|(at, p)| p * (f64::from(at) - middle).powi(n)).sum();
        let (mean, square): (f64, f64) = (moment(1), moment(2));
        mean / (square - mean * mean).sqrt()
    };
    (0..).map(|step| leaning(f64::from(step) * 1e-4)).find(|it| t_of(it) >= t - 1e-9).unwrap()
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
            let mut run = || {
                let mut pairs = empty.clone();
                loop {
                    let roll = rng.fraction();
                    let below =
                        (1..shares.len()).filter(|&n| shares[..n].iter().sum::<f64>() < roll);
                    pairs.add(below.count() as u32);
                    match pairs.verdict(bounds) {
                        Verdict::Undecided => {}
                        verdict => return verdict,
                    }
                }
            };
            let percent =
                (0..RUNS).filter(|_| run() == wrong).count() as f64 * 100.0 / f64::from(RUNS);
            println!("{shape:?} at {elo}: {percent:.1}% wrong");
            // Two standard errors of the simulation itself.
            assert!((2.0..=6.4).contains(&percent), "{shape:?} at {elo}: {percent}");
        }
    }
}
