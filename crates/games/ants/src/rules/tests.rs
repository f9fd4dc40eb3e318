//! The rules by example.

use botyard_core::Placing;

use botyard_core::Seed;

use super::*;
use crate::Move::{self, E, H, N, W};

fn world(map: &str, players: usize, settings: Settings) -> World {
    World::start(&Setup { map: map.parse().unwrap(), settings, players, seed: Seed(0) }).unwrap()
}

fn with_ants(start_ants: u32) -> Settings {
    Settings { start_ants, ..Settings::default() }
}

fn play(world: &mut World, moves: &[&[Move]]) {
    let orders = moves.iter().map(|moves| Order::Moves(moves.to_vec()));
    world.apply(&Orders(orders.collect())).unwrap();
}

/// Lets the ants in a row of cells fight. Each cell is `.`, or has a letter for every ant on it.
fn after_fight(row: &str) -> String {
    let mut world = world("............\n.%%%%%%%%%%%\nABC%%%%%%%%%", 3, with_ants(0));
    let cells = Vec::from_iter((0..).map(|x| Cell::new(x, 2)).zip(row.split(' ')));
    for &(cell, ants) in &cells {
        for letter in ants.bytes().filter(|&letter| letter != b'.') {
            world.add_ant(usize::from(letter - b'a'), cell);
        }
    }
    world.fight();
    let show = |&(cell, _): &(Cell, &str)| {
        let count = |seat| usize::from(world.board.at(cell).ants_of(seat));
        let ants = "a".repeat(count(0)) + &"b".repeat(count(1)) + &"c".repeat(count(2));
        if ants.is_empty() { ".".to_owned() } else { ants }
    };
    cells.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_ant_dies_if_one_of_its_enemies_has_no_more_enemies_than_itself() {
    let cases = [
        ("a b", ". ."),
        ("ab", "."),
        ("a . b", "a . b"),
        ("a b a", "a . a"),
        ("aa b", "aa ."),
        ("aa bb", ". ."),
        ("aaa bb", "aaa ."),
        ("a a b", "a . ."),
        ("a b a b", "a . . b"),
        ("a b c", "a . c"),
        ("abc", "."),
    ];
    for (before, after) in cases {
        assert_eq!(after_fight(before), after, "{before}");
    }
}

#[test]
fn a_step_into_water_or_off_the_map_does_nothing() {
    let mut world = world(".A%", 1, with_ants(3));
    play(&mut world, &[&[E, N, W]]);
    assert_eq!(Vec::from_iter(world.colonies[0].ants.iter().map(|ant| ant.cell.x)), [1, 1, 0]);
}

#[test]
fn the_oldest_ant_gets_the_last_food() {
    let mut world = world("A1", 1, with_ants(2));
    play(&mut world, &[&[E, E]]);
    assert_eq!(Vec::from_iter(world.colonies[0].ants.iter().map(|ant| ant.laden)), [true, false]);
}

#[test]
fn one_ant_hatches_a_round_from_the_round_after_delivery_up_to_the_limit() {
    let mut world = world("A9", 1, Settings { hatch_cost: 1, max_ants: 5, ..with_ants(3) });
    play(&mut world, &[&[E; 3]]);
    play(&mut world, &[&[W; 3]]);
    for (ants, store) in [(3, 3), (4, 2), (5, 1), (5, 1)] {
        let colony = &world.colonies[0];
        assert_eq!((colony.ants.len(), colony.store, colony.score), (ants, store, 3));
        play(&mut world, &[&vec![H; ants]]);
    }
}

#[test]
fn a_new_ant_fights_in_the_round_that_it_hatches() {
    let mut world = world("A.B", 2, with_ants(1));
    world.colonies[0].store = 3;
    play(&mut world, &[&[H], &[W]]);
    assert_eq!((world.colonies[0].ants.len(), world.colonies[1].status), (2, ColonyStatus::Out));
}

#[test]
fn stolen_food_scores_for_the_thief_and_the_victim_keeps_its_score() {
    let mut world = world("A.B...", 2, with_ants(1));
    world.colonies[1].store = 2;
    world.colonies[1].score = 2;
    for step in [E, E, W, W] {
        play(&mut world, &[&[step], &[E]]);
    }
    let stores_and_scores = world.colonies.iter().map(|colony| (colony.store, colony.score));
    assert_eq!(Vec::from_iter(stores_and_scores), [(1, 1), (1, 2)]);
}

#[test]
fn a_load_falls_on_the_ground_or_into_the_store_without_scoring() {
    let mut world = world("A.B", 2, with_ants(1));
    for colony in &mut world.colonies {
        colony.ants[0].laden = true;
    }
    play(&mut world, &[&[E], &[H]]);
    assert_eq!(Vec::from_iter(world.board.food()), [(Cell::new(1, 0), 1)]);
    assert_eq!((world.colonies[1].store, world.colonies[1].score), (1, 0));
    assert_eq!(world.end(), Some(End::AllOut));
}

#[test]
fn piles_regrow_up_to_their_starting_size() {
    for (regrow, expected) in [(2, [0, 1, 1, 2, 2, 2]), (0, [0; 6])] {
        let mut world = world("A2.", 1, Settings { regrow, ..with_ants(2) });
        for size in expected {
            play(&mut world, &[&[E, E]]);
            assert_eq!(world.board.at(Cell::new(1, 0)).food, size);
        }
    }
}

#[test]
fn a_colony_without_ants_stays_in_while_it_can_pay_for_one() {
    let mut world = world("A.B", 2, with_ants(1));
    world.colonies[0].ants[0].laden = true;
    world.colonies[0].store = 2;
    play(&mut world, &[&[H], &[W]]);
    assert_eq!((world.colonies[0].ants.len(), world.end()), (0, None));
    play(&mut world, &[&[], &[]]);
    assert_eq!(world.colonies[0].ants.len(), 1);
}

#[test]
fn a_removed_hive_dies_before_anyone_moves_hatches_no_more_and_ranks_last() {
    let mut world = world("A.B", 2, with_ants(1));
    world.colonies[1].store = 9;
    world.colonies[1].score = 9;
    world.apply(&Orders(vec![Order::Moves(vec![E]), Order::Remove])).unwrap();
    play(&mut world, &[&[E], &[]]);
    assert_eq!(world.colonies[0].ants, [Ant { cell: Cell::new(2, 0), laden: true }]);
    assert_eq!((world.colonies[1].ants.len(), world.colonies[1].store), (0, 8));
    assert_eq!(world.placings(), [Placing { rank: 1, score: 0 }, Placing { rank: 2, score: 9 }]);
}

#[test]
fn a_colony_that_is_out_still_ranks_by_its_score_and_the_other_plays_on() {
    let mut world = world("A.B", 2, Settings { rounds: 2, ..with_ants(1) });
    world.add_ant(0, Cell::new(0, 0));
    world.colonies[1].score = 5;
    play(&mut world, &[&[E, E], &[H]]);
    assert_eq!((world.colonies[1].status, world.end()), (ColonyStatus::Out, None));
    play(&mut world, &[&[H, H], &[]]);
    assert_eq!((world.placings()[1].rank, world.end()), (1, Some(End::RoundLimit)));
}

#[test]
fn a_hill_beyond_the_number_of_colonies_is_ground() {
    assert_eq!(world("AB", 1, with_ants(1)).board.at(Cell::new(1, 0)).terrain, Terrain::Ground);
}

#[test]
fn illegal_orders_change_nothing() {
    let mut world = world("A.B", 2, with_ants(1));
    let before = world.clone();
    assert!(world.apply(&Orders(vec![Order::Missed])).is_err());
    assert!(world.apply(&Orders(vec![Order::Remove, Order::Moves(vec![E, E])])).is_err());
    assert_eq!(world, before);
}

#[test]
fn orders_are_stored_as_keypad_digits() {
    let orders = Orders(vec![Order::Moves(Move::ALL.to_vec()), Order::Missed, Order::Remove]);
    let json = r#"["896321475","-","x"]"#;
    assert_eq!(serde_json::to_string(&orders).unwrap(), json);
    assert_eq!(serde_json::from_str::<Orders>(json).unwrap(), orders);
}
