//! Shortest ways over the known map. Each goal's distances are kept until they lead into water.

use std::collections::BTreeMap;

use super::known_map::KnownMap;
use crate::grid::{Cell, Grid, Move, UNREACHED};

/// The most cells searched in a round. Past that, ants head straight for their goals.
const SEARCH_BUDGET: usize = 2 << 20;
/// The most cells whose distances are kept.
const STORAGE_BUDGET: usize = 16 << 20;
/// How far ahead a route is checked against newly found water.
const LOOK_AHEAD: usize = 12;

/// The steps from every cell to one goal.
struct DistanceField {
    distances: Grid<u16>,
    /// The revision of the map that they were worked out on.
    revision: u32,
    last_used_round: u32,
}

/// Finds routes, and keeps the distances to each goal for later rounds.
#[derive(Default)]
pub struct Routes {
    fields: BTreeMap<Cell, DistanceField>,
    /// The cells searched in this round.
    searched: usize,
}

/// Whether an ant takes the risk of a fight on its way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    /// Keeps out of the reach of every known foe.
    Avoid,
    /// Takes the shortest way.
    Accept,
}

impl Routes {
    pub fn begin_round(&mut self, map: &KnownMap) {
        self.searched = 0;
        let memory = if self.fields.len() * map.area() > STORAGE_BUDGET { 1 } else { 100 };
        self.fields.retain(|_, field| map.round - field.last_used_round <= memory);
    }

    /// The distances to `goal`, which may miss water found since they were worked out.
    pub fn estimates(&mut self, map: &KnownMap, goal: Cell) -> Distances<'_> {
        self.field(map, goal, |_| true)
    }

    /// The distances to `goal` over all that is known now, if the budgets allow the search.
    pub fn exact(&mut self, map: &KnownMap, goal: Cell) -> Distances<'_> {
        self.field(map, goal, |_| false)
    }

    fn field(
        &mut self,
        map: &KnownMap,
        goal: Cell,
        is_good_enough: impl Fn(&Grid<u16>) -> bool,
    ) -> Distances<'_> {
        let known = self.fields.get(&goal);
        let usable = known.is_some_and(|field| {
            field.revision == map.revision || is_good_enough(&field.distances)
        });
        let has_room = known.is_some() || self.fields.len() * map.area() <= STORAGE_BUDGET;
        if !usable && has_room && self.searched < SEARCH_BUDGET {
            self.searched += map.area();
            let distances = map.distances_to(goal);
            self.fields.insert(
                goal,
                DistanceField { distances, revision: map.revision, last_used_round: 0 },
            );
        }
        let Some(field) = self.fields.get_mut(&goal) else {
            return Distances { goal, field: None };
        };
        field.last_used_round = map.round;
        Distances { goal, field: Some(&field.distances) }
    }

    /// Of the steps that are equally good, takes the one that shows the most.
    pub fn direction(&mut self, map: &KnownMap, from: Cell, goal: Cell, risk: Risk) -> Move {
        let distances = self.field(map, goal, |field| is_still_open(field, map, from));
        let avoids_foes = risk == Risk::Avoid && map.has_foe_within(3, from);
        let cost = |direction: &Move| {
            let next = from + *direction;
            let ahead = next + *direction + *direction;
            let danger = [1, 2].map(|radius| avoids_foes && map.has_foe_within(radius, next));
            (danger, distances.steps_from(next).unwrap_or(i32::MAX), map.at(ahead).seen)
        };
        let open = Move::ALL.into_iter().filter(|&direction| !map.is_water(from + direction));
        open.min_by_key(cost).unwrap_or(Move::H)
    }
}

/// The distances to one goal. Without a field, they are those of a straight line.
pub struct Distances<'a> {
    goal: Cell,
    field: Option<&'a Grid<u16>>,
}

impl Distances<'_> {
    /// The steps from a cell to the goal, or `None` if water cuts the cell off.
    pub fn steps_from(&self, cell: Cell) -> Option<i32> {
        match self.field.and_then(|field| field.get(cell)) {
            Some(&UNREACHED) => None,
            Some(&steps) => Some(steps.into()),
            None if self.field.is_some() => Some(cell.distance(self.goal) + 2),
            None => Some(cell.distance(self.goal)),
        }
    }
}

/// Whether the next steps of the route from `cell` are clear of all water that is known now.
fn is_still_open(field: &Grid<u16>, map: &KnownMap, mut cell: Cell) -> bool {
    for _ in 0..LOOK_AHEAD {
        let Some(&steps) = field.get(cell) else { return false };
        let closer = |next: &Cell| field.get(*next).is_some_and(|&left| left < steps);
        match cell.block().into_iter().filter(closer).find(|&next| !map.is_water(next)) {
            Some(next) => cell = next,
            None => return steps == 0,
        }
    }
    true
}
