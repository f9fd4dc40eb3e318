//! Invariants under random play on maps so small that colonies keep meeting.

use botyard_core::{Rng, Seed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Move;

const WIDTH: usize = 7;

/// A random map with random settings, and the seed of the orders that are played on it.
#[derive(Debug, Clone)]
struct RandomMatch {
    cells: Vec<char>,
    players: usize,
    settings: Settings,
    seed: u64,
}

fn scenarios() -> impl Strategy<Value = RandomMatch> {
    let ground = prop::sample::select(vec!['.', '.', '.', '%', '1', '5']);
    let cells = prop::collection::vec(ground, WIDTH * 5 - 4)
        .prop_map(|cells| [cells, vec!['A', 'B', 'C', 'D']].concat())
        .prop_shuffle();
    let settings = (1..6u32, 0..4u32, 0..5u32).prop_map(|(start_ants, hatch_cost, regrow)| {
        Settings { rounds: 60, start_ants, max_ants: 8, hatch_cost, regrow, ..Settings::default() }
    });
    (cells, 1..=4usize, settings, any::<u64>())
        .prop_map(|(cells, players, settings, seed)| RandomMatch { cells, players, settings, seed })
}

impl RandomMatch {
    fn start(&self, mirrored: bool) -> World {
        let row = |row: &[char]| -> String {
            if mirrored { row.iter().rev().collect() } else { row.iter().collect() }
        };
        let map = Vec::from_iter(self.cells.chunks(WIDTH).map(row)).try_into().unwrap();
        let settings = self.settings.clone();
        World::start(&Setup { map, settings, players: self.players, seed: Seed(0) }).unwrap()
    }

    /// Plays the match, and gives `check` each round's orders with the world before and after.
    fn each_round(&self, mut check: impl FnMut(&World, &Orders, &World)) {
        let mut rng = Rng::new(Seed(self.seed), "orders");
        let mut world = self.start(false);
        while world.end().is_none() {
            let order = |colony: &Colony| match (colony.ants.len(), rng.below(100)) {
                (1.., 0) => Order::Remove,
                (1.., 1..5) => Order::Missed,
                (ants, _) => Order::Moves((0..ants).map(|_| Move::ALL[rng.below(9)]).collect()),
            };
            let orders = Orders(world.colonies.iter().map(order).collect());
            let before = world.clone();
            world.apply(&orders).unwrap();
            check(&before, &orders, &world);
        }
    }
}

fn all_food(world: &World) -> u32 {
    let held = |colony: &Colony| {
        colony.store + colony.ants.iter().map(|ant| u32::from(ant.laden)).sum::<u32>()
    };
    world.board.food().map(|(_, amount)| amount).sum::<u32>()
        + world.colonies.iter().map(held).sum::<u32>()
}

fn all_ants(world: &World) -> u32 {
    world.colonies.iter().map(|colony| colony.ants.len() as u32).sum()
}

fn mirror(cell: Cell) -> Cell {
    Cell::new(WIDTH as i32 - 1 - cell.x, cell.y)
}

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn food_is_conserved_apart_from_hatching_and_regrowth(scenario in scenarios()) {
        scenario.each_round(|before, orders, after| {
            let mut staged = before.clone();
            staged.remove_colonies(orders);
            staged.move_ants(orders);
            let unhatched = all_ants(&staged);
            staged.hatch();
            let spent = (all_ants(&staged) - unhatched) * scenario.settings.hatch_cost;
            staged.fight();
            staged.carry_food();
            assert_eq!(all_food(&staged) + spent, all_food(before));

            let is_low = |&&(cell, size): &&(Cell, u32)| staged.board.at(cell).food < size;
            let low = staged.piles.iter().filter(is_low);
            let regrows = after.round.checked_rem(scenario.settings.regrow) == Some(0);
            let grown = if regrows { low.count() as u32 } else { 0 };
            assert_eq!(all_food(after) + spent, all_food(before) + grown);
        });
    }

    #[test]
    fn no_two_colonies_end_a_round_side_by_side(scenario in scenarios()) {
        scenario.each_round(|_, _, after| {
            for (seat, colony) in after.colonies.iter().enumerate() {
                for enemy in after.colonies[..seat].iter().flat_map(|other| &other.ants) {
                    assert!(colony.ants.iter().all(|ant| ant.cell.distance(enemy.cell) > 1));
                }
            }
        });
    }

    #[test]
    fn scores_never_fall_and_nobody_comes_back(scenario in scenarios()) {
        scenario.each_round(|before, _, after| {
            for (was, is) in before.colonies.iter().zip(&after.colonies) {
                assert!(is.score >= was.score && is.ants.len() <= 8);
                if was.status != ColonyStatus::Playing {
                    assert_eq!(is.status, was.status);
                    assert!(is.ants.is_empty());
                }
            }
        });
    }

    #[test]
    fn mirrored_orders_give_a_mirrored_world(scenario in scenarios()) {
        let flip = |step: &Move| {
            let offset = Cell::new(-step.offset().x, step.offset().y);
            Move::ALL.into_iter().find(|other| other.offset() == offset).unwrap()
        };
        let mut twin = scenario.start(true);
        scenario.each_round(|_, orders, after| {
            let flipped = orders.0.iter().map(|order| match order {
                Order::Moves(moves) => Order::Moves(moves.iter().map(flip).collect()),
                other => other.clone(),
            });
            twin.apply(&Orders(flipped.collect())).unwrap();

            let mut colonies = twin.colonies.clone();
            for colony in &mut colonies {
                colony.hill = mirror(colony.hill);
                for ant in &mut colony.ants {
                    ant.cell = mirror(ant.cell);
                }
            }
            let mirrored_food = twin.board.food().map(|(cell, amount)| (mirror(cell), amount));
            let mut food = Vec::from_iter(mirrored_food);
            food.sort();
            assert_eq!(colonies, after.colonies);
            assert_eq!(food, Vec::from_iter(after.board.food()));
        });
    }
}
