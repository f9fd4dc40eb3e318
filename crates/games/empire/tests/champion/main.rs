//! The champion against opponents with plans of their own, against itself, and with other settings.

mod sparring;

use botyard_core::{Env, Level, Map as _, Policy, Rng, Rules, Seed, Setup};
use botyard_empire::bots::{self, StrategyBot};
use botyard_empire::{Input, Map, Settings, UnitType, Upgrade, World};
use sparring::Rush;

fn built_in(level: Level) -> StrategyBot {
    bots::built_in(level, Seed(1))
}

/// Gives 2 if the first bot wins, 1 for a draw and 0 for a loss. An illegal command fails the test.
fn play(seed: u64, settings: &Settings, mut bots: [StrategyBot; 2]) -> usize {
    let map = Map::generate(2, Seed(seed));
    let settings = settings.clone();
    let mut world = World::start(&Setup { map, settings, players: 2, seed: Seed(seed) }).unwrap();
    while world.end().is_none() {
        let seat = world.turn().seat;
        let input = match world.steps() {
            0 => Input::Named,
            _ => Input::Did(bots[seat].act(&world.observe(seat))),
        };
        world.apply(&input).unwrap();
    }
    1 + world.placings()[1].rank - world.placings()[0].rank
}

/// The champion's share of the points, with each map played from both seats.
fn champions_percent(
    maps: u64,
    settings: impl Fn(u64) -> Settings,
    opponent: impl Fn() -> StrategyBot,
) -> f64 {
    let mut half_points = 0;
    for seed in 0..maps {
        let settings = settings(seed);
        half_points += play(seed, &settings, [built_in(Level::Champion), opponent()]);
        half_points += 2 - play(seed, &settings, [opponent(), built_in(Level::Champion)]);
    }
    25.0 * half_points as f64 / maps as f64
}

#[test]
fn it_beats_a_rush() {
    for (towns, style) in [(1, "an all-out rush"), (usize::MAX, "a rush that builds on its way")] {
        let percent =
            champions_percent(200, |_| Settings::default(), || StrategyBot::new(Rush { towns }));
        println!("champion against {style}: {percent:.1}%");
        assert!(percent >= 85.0, "{percent}% against {style}");
    }
}

#[test]
fn neither_seat_beats_the_other_in_self_play() {
    let duel = |seed| play(seed, &Settings::default(), [Level::Champion; 2].map(built_in));
    let half_points = Vec::from_iter((0..600).map(duel));
    let first = half_points.iter().sum::<usize>() as f64 / 12.0;
    let drawn = half_points.iter().filter(|&&points| points == 1).count() as f64 / 6.0;
    println!("champion against itself: the first seat has {first:.1}%, and {drawn:.1}% are drawn");
    assert!((45.0..=55.0).contains(&first));
    assert!(drawn < 10.0);
}

/// Settings with random units and upgrades. With `least` at 0, they may be free or useless.
fn random_catalogue(seed: u64, least: i32) -> Settings {
    let mut rng = Rng::new(Seed(seed), "catalogue");
    let mut roll = |least: i32, most: i32| rng.between(least, most) as u32;
    let upgrades = Vec::from_iter((0..4).map(|index| Upgrade {
        upgradeid: 10 * (index + 1),
        name: String::new(),
        price: roll(4 * least, 20),
        dependency: 10 * roll(0, index as i32),
        productivity_bonus: roll(0, 30),
        defense_bonus: roll(0, 60),
    }));
    let units = Vec::from_iter([1, 9, 8, 7].map(|unitid| UnitType {
        unitid,
        name: String::new(),
        price: roll(3 * least, 10),
        dependency: if unitid == 1 { 0 } else { 10 * roll(0, 4) },
        attack_power: roll(least, 6),
        defense_level: roll(least, 6),
        speed: roll(least, 3),
    }));
    Settings { units, upgrades, ..Settings::default() }
}

#[test]
fn it_beats_greedy_with_other_catalogues() {
    let percent =
        champions_percent(100, |seed| random_catalogue(seed, 1), || built_in(Level::Greedy));
    println!("champion against greedy, with random catalogues: {percent:.1}%");
    assert!(percent >= 85.0, "{percent}%");
}

#[test]
fn every_bot_plays_legally_when_things_are_free_harmless_or_immobile() {
    for seed in 0..40 {
        let town_price = seed as u32 % 3 * 5;
        let units_per_town = seed as u32 % 5;
        let settings =
            Settings { rounds: 15, town_price, units_per_town, ..random_catalogue(seed, 0) };
        for level in [Level::Random, Level::Greedy] {
            assert!(play(seed, &settings, [level, Level::Champion].map(built_in)) <= 2);
        }
    }
}
