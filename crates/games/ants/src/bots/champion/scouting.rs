//! Where to look next: near home for piles, and far from it for the enemy's hill.

use super::atlas::{Atlas, HOME};
use super::roster::{Job, Member};
use super::routes::Routes;
use crate::grid::Cell;

/// Whoever has seen every cell of a lattice this wide has seen nearly all the others.
const LATTICE: i32 = 3;
/// Ground is looked at again after this long, as a pile may have been empty the first time, and a
/// hill hidden under an ant.
const STALE_AFTER: u32 = 60;
/// Hills are seldom closer together than this.
const HILLS_APART: i32 = 17;

pub fn scout(member: usize, members: &[Member], routes: &mut Routes, atlas: &Atlas) -> Job {
    let cost = |spot: Cell, way_home| 2 * members[member].cell.distance(spot) + way_home;
    next_spot(member, members, routes, atlas, cost).map_or(Job::Free, Job::Scout)
}

pub fn send_spies(wanted: usize, members: &mut [Member], routes: &mut Routes, atlas: &Atlas) {
    let is_spy = |member: &Member| matches!(member.job, Job::Spy(_));
    let mut candidates = Vec::from_iter(0..members.len());
    candidates.retain(|&it| is_spy(&members[it]) || wanted > 0 && members[it].may_forage());
    candidates.sort_by_key(|&it| (!is_spy(&members[it]), -members[it].cell.distance(HOME)));
    for (place, member) in candidates.into_iter().enumerate() {
        let Member { cell, laden, .. } = members[member];
        if place < wanted && !laden {
            let cost = |spot: Cell, _| {
                let by_water = spot.block().into_iter().filter(|&near| atlas.is_water(near));
                2 * cell.distance(spot) - 3 * spot.distance(HOME).min(HILLS_APART)
                    + 2 * by_water.count() as i32
            };
            let spot = next_spot(member, members, routes, atlas, cost);
            members[member].job = spot.map_or(Job::Free, Job::Spy);
        } else if is_spy(&members[member]) {
            members[member].job = Job::Free;
        }
    }
}

/// The ant's present spot while that is worth a look, or else the one that costs least. `cost`
/// takes a spot and its steps from home.
fn next_spot(
    member: usize,
    members: &[Member],
    routes: &mut Routes,
    atlas: &Atlas,
    cost: impl Fn(Cell, i32) -> i32,
) -> Option<Cell> {
    let home = routes.exact(atlas, HOME);
    let is_worth_a_look = |spot: Cell| {
        let seen = atlas.at(spot).seen;
        (seen == 0 || atlas.round - seen > STALE_AFTER) && !atlas.is_threatened(spot)
    };
    let spot_of = |member: &Member| match member.job {
        Job::Scout(spot) | Job::Spy(spot) => Some(spot),
        _ => None,
    };
    if let Some(spot) = spot_of(&members[member])
        && is_worth_a_look(spot)
        && members[member].held_up < 6
        && home.from(spot).is_some()
    {
        return Some(spot);
    }
    let taken = Vec::from_iter(members.iter().filter_map(spot_of));
    let (low, high) = atlas.corners();
    let lattice = |low: i32, high: i32| (low / LATTICE..=high / LATTICE).map(|at| at * LATTICE);
    let spots = lattice(low.y, high.y)
        .flat_map(|y| lattice(low.x, high.x).map(move |x| Cell::new(x, y)))
        .filter(|&spot| is_worth_a_look(spot));
    let mut best = (i32::MAX, None);
    for spot in spots {
        let Some(way_home) = home.from(spot) else { continue };
        let alone = cost(spot, way_home) + if atlas.at(spot).seen == 0 { 0 } else { 30 };
        if alone < best.0 {
            let crowd = taken.iter().filter(|other| other.distance(spot) <= LATTICE).count();
            best = best.min((alone + 10 * crowd as i32, Some(spot)));
        }
    }
    best.1
}
