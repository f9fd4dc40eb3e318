//! Sharing the unladen ants out among the piles and the unknown.

use super::atlas::{Atlas, HOME};
use super::larder::{LOAD, Larder};
use super::roster::{Job, Member};
use super::routes::Routes;
use super::scouting::scout;
use crate::grid::Cell;

/// Keeps the pairs of ants and piles few on a large map.
const MOST_PILES: usize = 64;
/// A pile is worth a trip if it is thought to hold this much.
const WORTH_A_TRIP: i32 = LOAD / 2;
/// What a trip into the unknown is thought to cost on top of its steps.
const SEARCH_STEPS: i32 = 9;

pub struct Outlook<'a> {
    pub atlas: &'a Atlas,
    pub larder: &'a Larder,
    pub rounds_left: i32,
}

struct Trip {
    steps: i32,
    steps_there: i32,
    member: usize,
    pile: usize,
}

pub fn share_out(members: &mut [Member], routes: &mut Routes, outlook: &Outlook) {
    let Outlook { atlas, larder, rounds_left } = *outlook;
    let home = routes.exact(atlas, HOME);
    let mut piles: Vec<(i32, Cell)> = (larder.cells().filter(|&pile| !atlas.is_threatened(pile)))
        .filter_map(|pile| Some((home.from(pile)?, pile)))
        .collect();
    piles.sort();
    piles.retain(|&(way_home, pile)| {
        larder.forecast(pile, atlas.round - 1, 2 * way_home) >= WORTH_A_TRIP
    });
    piles.truncate(MOST_PILES);

    let mut idle = Vec::from_iter(members.iter().map(Member::may_forage));
    let mut trips = Vec::new();
    for (pile, &(way_home, cell)) in piles.iter().enumerate() {
        let distances = routes.estimates(atlas, cell);
        for (member, ant) in members.iter().enumerate().filter(|&(member, _)| idle[member]) {
            let Some(steps_there) = distances.from(ant.cell) else { continue };
            let loyalty = if ant.job == Job::Fetch(cell) { 2 } else { 0 };
            if steps_there + way_home <= rounds_left {
                trips.push(Trip {
                    steps: steps_there + way_home - loyalty,
                    steps_there,
                    member,
                    pile,
                });
            }
        }
    }
    trips.sort_by_key(|trip| trip.steps);

    let mut promised = vec![0; piles.len()];
    for Trip { steps, steps_there, member, pile } in trips {
        let cell = piles[pile].1;
        if !idle[member]
            || larder.forecast(cell, atlas.round - 1, steps_there) - promised[pile] < WORTH_A_TRIP
        {
            continue;
        }
        idle[member] = false;
        if let Job::Scout(spot) = members[member].job
            && atlas.at(spot).seen == 0
            && members[member].cell.distance(spot) + spot.distance(HOME) + SEARCH_STEPS < steps
        {
            continue;
        }
        members[member].job = Job::Fetch(cell);
        promised[pile] += LOAD;
    }
    for member in (0..members.len()).filter(|&member| idle[member]) {
        members[member].job = scout(member, members, routes, atlas);
    }
}
