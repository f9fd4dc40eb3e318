//! Sharing the unladen ants out among the piles and the unknown.

use super::food_memory::{FoodMemory, LOAD};
use super::known_map::{HOME, KnownMap};
use super::routes::Routes;
use super::scouting::scout;
use super::tracking::{AntRole, TrackedAnt};
use crate::grid::Cell;

/// Keeps the pairs of ants and piles few on a large map.
const MAX_PILES: usize = 64;
/// A pile is worth a trip if it is thought to hold this much.
const WORTH_A_TRIP: i32 = LOAD / 2;
/// What a trip into the unknown is thought to cost on top of its steps.
const SEARCH_STEPS: i32 = 9;
/// The steps that an ant would go out of its way to keep the pile that it has.
const SAME_PILE_BONUS: i32 = 2;

/// A pile that is worth a trip. These sort by their steps to home.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReachablePile {
    way_home: i32,
    cell: Cell,
}

/// A trip that one ant could make to one pile and then home.
struct Trip {
    /// The steps of the whole trip, less any bonus.
    cost: i32,
    steps_there: i32,
    ant_index: usize,
    pile_index: usize,
}

/// Gives out the shortest trips first. The ants that are left over become scouts.
pub fn share_out(
    ants: &mut [TrackedAnt],
    routes: &mut Routes,
    map: &KnownMap,
    food: &FoodMemory,
    rounds_left: i32,
) {
    let piles = nearest_piles(routes, map, food);
    let trips = possible_trips(ants, &piles, routes, map, rounds_left);
    let mut is_idle = Vec::from_iter(ants.iter().map(TrackedAnt::may_forage));
    let mut promised = vec![0; piles.len()];
    for Trip { cost, steps_there, ant_index, pile_index } in trips {
        if !is_idle[ant_index] {
            continue;
        }
        let cell = piles[pile_index].cell;
        let unclaimed = food.forecast(cell, map.round - 1, steps_there) - promised[pile_index];
        if unclaimed < WORTH_A_TRIP {
            continue;
        }
        is_idle[ant_index] = false;
        if !had_better_scout_on(&ants[ant_index], cost, map) {
            ants[ant_index].role = AntRole::Fetch(cell);
            promised[pile_index] += LOAD;
        }
    }
    for index in (0..ants.len()).filter(|&index| is_idle[index]) {
        ants[index].role = scout(index, ants, routes, map);
    }
}

/// The safe piles that are thought to hold food, the nearest to home first.
fn nearest_piles(routes: &mut Routes, map: &KnownMap, food: &FoodMemory) -> Vec<ReachablePile> {
    let home = routes.exact(map, HOME);
    let mut piles = Vec::new();
    for cell in food.cells() {
        if !map.is_threatened(cell)
            && let Some(way_home) = home.steps_from(cell)
            && food.forecast(cell, map.round - 1, 2 * way_home) >= WORTH_A_TRIP
        {
            piles.push(ReachablePile { way_home, cell });
        }
    }
    piles.sort();
    piles.truncate(MAX_PILES);
    piles
}

/// The trips that end before the match does, the cheapest first.
fn possible_trips(
    ants: &[TrackedAnt],
    piles: &[ReachablePile],
    routes: &mut Routes,
    map: &KnownMap,
    rounds_left: i32,
) -> Vec<Trip> {
    let mut trips = Vec::new();
    for (pile_index, pile) in piles.iter().enumerate() {
        let distances = routes.estimates(map, pile.cell);
        for (ant_index, ant) in ants.iter().enumerate().filter(|(_, ant)| ant.may_forage()) {
            let Some(steps_there) = distances.steps_from(ant.cell) else { continue };
            let steps = steps_there + pile.way_home;
            let bonus = if ant.role == AntRole::Fetch(pile.cell) { SAME_PILE_BONUS } else { 0 };
            if steps <= rounds_left {
                trips.push(Trip { cost: steps - bonus, steps_there, ant_index, pile_index });
            }
        }
    }
    trips.sort_by_key(|trip| trip.cost);
    trips
}

/// Whether the ant is on its way to unseen ground that promises food sooner than the trip does.
fn had_better_scout_on(ant: &TrackedAnt, trip_cost: i32, map: &KnownMap) -> bool {
    let AntRole::Scout(spot) = ant.role else { return false };
    let scouting_cost = ant.cell.distance(spot) + spot.distance(HOME) + SEARCH_STEPS;
    map.at(spot).seen == 0 && scouting_cost < trip_cost
}
