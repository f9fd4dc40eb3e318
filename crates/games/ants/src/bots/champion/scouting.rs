//! Where to look next: near home for piles, and far from it for the enemy's hill.

use super::known_map::{HOME, KnownMap};
use super::routes::Routes;
use super::tracking::{AntRole, TrackedAnt};
use crate::grid::Cell;

/// Whoever has seen every cell of a lattice this wide has seen nearly all the others.
const LATTICE: i32 = 3;
/// Ground is looked at again after this long, as a pile may have been empty the first time, and a
/// hill hidden under an ant.
const STALE_AFTER: u32 = 60;
/// Hills are seldom closer together than this.
const HILLS_APART: i32 = 17;
/// An ant that foes have held up this much looks elsewhere.
const MAX_HELD_UP: u32 = 6;
/// The extra cost of a spot that has been seen before.
const SEEN_BEFORE_COST: i32 = 30;
/// The extra cost of a spot for each ant that is on its way to one next to it.
const CROWDING_COST: i32 = 10;

/// The role of an ant that has no pile to go to.
pub fn scout(index: usize, ants: &[TrackedAnt], routes: &mut Routes, map: &KnownMap) -> AntRole {
    let cost = |spot: Cell, way_home| 2 * ants[index].cell.distance(spot) + way_home;
    next_spot(index, ants, routes, map, cost).map_or(AntRole::Free, AntRole::Scout)
}

/// Keeps or makes `wanted` spies, from the ants that are farthest from home, and frees the others.
pub fn send_spies(wanted: usize, ants: &mut [TrackedAnt], routes: &mut Routes, map: &KnownMap) {
    let is_spy = |ant: &TrackedAnt| matches!(ant.role, AntRole::Spy(_));
    let mut candidates = Vec::from_iter(0..ants.len());
    candidates.retain(|&index| is_spy(&ants[index]) || wanted > 0 && ants[index].may_forage());
    candidates.sort_by_key(|&index| (!is_spy(&ants[index]), -ants[index].cell.distance(HOME)));
    for (place, index) in candidates.into_iter().enumerate() {
        let ant = ants[index];
        if place < wanted && !ant.laden {
            let cost = |spot, _| spying_cost(ant.cell, spot, map);
            let spot = next_spot(index, ants, routes, map, cost);
            ants[index].role = spot.map_or(AntRole::Free, AntRole::Spy);
        } else if is_spy(&ant) {
            ants[index].role = AntRole::Free;
        }
    }
}

/// A spy prefers a spot that is near to it, far from home and away from water.
fn spying_cost(from: Cell, spot: Cell, map: &KnownMap) -> i32 {
    let water = spot.block().into_iter().filter(|&near| map.is_water(near)).count() as i32;
    let remoteness = spot.distance(HOME).min(HILLS_APART);
    2 * from.distance(spot) - 3 * remoteness + 2 * water
}

/// The ant's present spot while that is worth a look, or else the one that costs least. `cost`
/// takes a spot and its steps from home.
fn next_spot(
    index: usize,
    ants: &[TrackedAnt],
    routes: &mut Routes,
    map: &KnownMap,
    cost: impl Fn(Cell, i32) -> i32,
) -> Option<Cell> {
    let home = routes.exact(map, HOME);
    if let Some(spot) = spot_of(&ants[index])
        && is_worth_a_look(spot, map)
        && ants[index].held_up < MAX_HELD_UP
        && home.steps_from(spot).is_some()
    {
        return Some(spot);
    }
    let taken = Vec::from_iter(ants.iter().filter_map(spot_of));
    let mut least_cost = i32::MAX;
    let mut best = None;
    for spot in lattice(map).filter(|&spot| is_worth_a_look(spot, map)) {
        let Some(way_home) = home.steps_from(spot) else { continue };
        let seen_before = if map.at(spot).seen == 0 { 0 } else { SEEN_BEFORE_COST };
        let cost_alone = cost(spot, way_home) + seen_before;
        if cost_alone >= least_cost {
            continue;
        }
        let crowd = taken.iter().filter(|other| other.distance(spot) <= LATTICE).count();
        let total = cost_alone + CROWDING_COST * crowd as i32;
        if (total, Some(spot)) < (least_cost, best) {
            least_cost = total;
            best = Some(spot);
        }
    }
    best
}

fn lattice(map: &KnownMap) -> impl Iterator<Item = Cell> {
    let (low, high) = map.corners();
    let multiples = |low: i32, high: i32| (low / LATTICE..=high / LATTICE).map(|at| at * LATTICE);
    let row = move |y| multiples(low.x, high.x).map(move |x| Cell::new(x, y));
    multiples(low.y, high.y).flat_map(row)
}

fn is_worth_a_look(spot: Cell, map: &KnownMap) -> bool {
    let seen = map.at(spot).seen;
    let is_stale = seen == 0 || map.round - seen > STALE_AFTER;
    is_stale && !map.is_threatened(spot)
}

fn spot_of(ant: &TrackedAnt) -> Option<Cell> {
    match ant.role {
        AntRole::Scout(spot) | AntRole::Spy(spot) => Some(spot),
        _ => None,
    }
}
