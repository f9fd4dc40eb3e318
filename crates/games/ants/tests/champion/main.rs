//! The champion against opponents with plans of their own, and against views that make no sense.

mod sparring;

use botyard_ants::{AntView, Map, Order, Orders, Settings, Tile, World, bots};
use botyard_core::{Env, Level, Map as _, Policy, Rng, Rules, Seed, Setup};
use sparring::{SparringBot, Tactic};

fn champion(settings: &Settings) -> Box<dyn Policy<World>> {
    bots::built_in(Level::Champion, settings, Seed(0))
}

fn play(setup: &Setup<World>, hives: &mut [Box<dyn Policy<World>>]) -> World {
    let mut world = World::start(setup).unwrap();
    while world.end().is_none() {
        let mut orders = Vec::new();
        for (seat, hive) in hives.iter_mut().enumerate() {
            let ants = world.observe(seat);
            let moves = if ants.is_empty() { Vec::new() } else { hive.act(&ants) };
            orders.push(Order::Moves(moves));
        }
        world.apply(&Orders(orders)).unwrap();
    }
    world
}

/// Plays 200 generated maps, each from both seats.
fn assert_champion_beats(tactic: Tactic) {
    let mut half_points = 0;
    for (seed, seat) in (0..200).flat_map(|seed| [(Seed(seed), 0), (Seed(seed), 1)]) {
        let map = Map::generate(2, seed);
        let settings = Settings::default();
        let opponent = Box::new(SparringBot::new(tactic, Rng::new(seed, "bot")));
        let mut hives = [champion(&settings), opponent];
        hives.rotate_left(seat);
        let placings = play(&Setup { map, settings, players: 2, seed }, &mut hives).placings();
        half_points += 1 + placings[1 - seat].rank - placings[seat].rank;
    }
    let percent = half_points as f64 / 8.0;
    println!("champion against {tactic:?}: {percent:.1}%");
    assert!(percent >= 70.0, "{percent}% against {tactic:?}");
}

#[test]
fn it_beats_a_forager_with_a_map() {
    assert_champion_beats(Tactic::Forager);
}

#[test]
fn it_beats_a_band_of_five_raiders() {
    assert_champion_beats(Tactic::Raiders);
}

#[test]
fn it_beats_a_big_stack_that_sits_on_its_hill() {
    assert_champion_beats(Tactic::Stack(10));
}

#[test]
fn it_beats_a_forager_that_rallies() {
    assert_champion_beats(Tactic::Rallier);
}

#[test]
fn it_finds_its_way_through_a_maze() {
    let map = "A%...%..9\n.%.%.%.%%\n.%.%.%...\n...%...%.".parse().unwrap();
    let settings = Settings { rounds: 200, regrow: 0, ..Settings::default() };
    let hives = &mut [champion(&settings)];
    let world = play(&Setup { map, settings, players: 1, seed: Seed(0) }, hives);
    assert_eq!(world.colonies()[0].score, 9);
}

#[test]
fn it_forages_with_a_thousand_ants_on_the_largest_map() {
    let row = |y| {
        let symbol = |x| match (x, y) {
            (256, 256) => 'A',
            _ if x % 9 == 0 && y % 9 == 0 => '9',
            _ => '.',
        };
        String::from_iter((0..512).map(symbol)) + "\n"
    };
    let map = String::from_iter((0..512).map(row)).parse().unwrap();
    let settings =
        Settings { rounds: 100, start_ants: 1000, max_ants: 1000, ..Settings::default() };
    let hives = &mut [champion(&settings)];
    let world = play(&Setup { map, settings, players: 1, seed: Seed(0) }, hives);
    assert!(world.colonies()[0].score > 300, "{}", world.colonies()[0].score);
}

#[test]
fn every_built_in_bot_answers_views_that_make_no_sense() {
    use Tile::*;
    let mut rng = Rng::new(Seed(1), "nonsense");
    let with_reaches = |level| [(level, 3), (level, 99), (level, 32_767)];
    for (level, reach) in Level::ALL.into_iter().flat_map(with_reaches) {
        let settings = Settings { rounds: 150, max_ants: 8, ..Settings::default() };
        let mut hive = bots::built_in(level, &settings, Seed(0));
        for _ in 0..200 {
            let count = rng.below(12);
            let ant = |_| AntView {
                xcoord: rng.between(-reach, reach) as i16,
                ycoord: rng.between(-reach, reach) as i16,
                food: rng.below(3) as u8,
                area: [(); 25]
                    .map(|()| rng.pick(&[Water, Empty, Food, Home, Hill, Friend, Foe]).unwrap()),
            };
            let ants = Vec::from_iter((0..count).map(ant));
            assert_eq!(hive.act(&ants).len(), count);
        }
    }
}
