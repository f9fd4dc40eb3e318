//! Shortest ways over the atlas. Each goal's distances are kept until they lead into water.

use std::collections::BTreeMap;

use super::atlas::Atlas;
use crate::grid::{Cell, Grid, Move, UNREACHED};

/// Cells searched in a round, and cells kept. Past the first, ants head straight for their goals.
const SEARCH_BUDGET: usize = 2 << 20;
const STORAGE_BUDGET: usize = 16 << 20;
/// How far ahead a route is checked against newly found water.
const LOOK_AHEAD: usize = 12;

struct Field {
    distances: Grid<u16>,
    edition: u32,
    used: u32,
}

#[derive(Default)]
pub struct Routes {
    fields: BTreeMap<Cell, Field>,
    searched: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nerve {
    /// Keeps out of the reach of every known foe.
    Wary,
    Bold,
}

impl Routes {
    pub fn begin_round(&mut self, atlas: &Atlas) {
        self.searched = 0;
        let memory = if self.fields.len() * atlas.area() > STORAGE_BUDGET { 1 } else { 100 };
        self.fields.retain(|_, field| atlas.round - field.used <= memory);
    }

    /// The distances to `goal`, which may miss water found since they were worked out.
    pub fn estimates(&mut self, atlas: &Atlas, goal: Cell) -> Distances<'_> {
        self.field(atlas, goal, |_| true)
    }

    pub fn exact(&mut self, atlas: &Atlas, goal: Cell) -> Distances<'_> {
        self.field(atlas, goal, |_| false)
    }

    fn field(
        &mut self,
        atlas: &Atlas,
        goal: Cell,
        will_do: impl Fn(&Grid<u16>) -> bool,
    ) -> Distances<'_> {
        let known = self.fields.get(&goal);
        let usable = known.is_some_and(|it| it.edition == atlas.edition || will_do(&it.distances));
        let has_room = known.is_some() || self.fields.len() * atlas.area() <= STORAGE_BUDGET;
        if !usable && has_room && self.searched < SEARCH_BUDGET {
            self.searched += atlas.area();
            let distances = atlas.distances_to(goal);
            self.fields.insert(goal, Field { distances, edition: atlas.edition, used: 0 });
        }
        let field = self.fields.get_mut(&goal).map(|field| {
            field.used = atlas.round;
            &field.distances
        });
        Distances { goal, field }
    }

    /// Of the steps that are equally good, takes the one that shows the most.
    pub fn step(&mut self, atlas: &Atlas, from: Cell, goal: Cell, nerve: Nerve) -> Move {
        let distances = self.field(atlas, goal, |field| leads_on(field, atlas, from));
        let wary = nerve == Nerve::Wary && atlas.has_foe_within(3, from);
        let cost = |step: &Move| {
            let (next, ahead) = (from + *step, from + *step + *step + *step);
            let danger = [1, 2].map(|radius| wary && atlas.has_foe_within(radius, next));
            (danger, distances.from(next).unwrap_or(i32::MAX), atlas.at(ahead).seen)
        };
        let open = Move::ALL.into_iter().filter(|&step| !atlas.is_water(from + step));
        open.min_by_key(cost).unwrap_or(Move::H)
    }
}

pub struct Distances<'a> {
    goal: Cell,
    field: Option<&'a Grid<u16>>,
}

impl Distances<'_> {
    /// `None` if water cuts the cell off.
    pub fn from(&self, cell: Cell) -> Option<i32> {
        match self.field.and_then(|field| field.get(cell)) {
            Some(&UNREACHED) => None,
            Some(&steps) => Some(steps.into()),
            None => Some(cell.distance(self.goal) + if self.field.is_some() { 2 } else { 0 }),
        }
    }
}

fn leads_on(field: &Grid<u16>, atlas: &Atlas, mut cell: Cell) -> bool {
    for _ in 0..LOOK_AHEAD {
        let Some(&steps) = field.get(cell) else { return false };
        let closer = |next: &Cell| field.get(*next).is_some_and(|&left| left < steps);
        match cell.block().into_iter().filter(closer).find(|&next| !atlas.is_water(next)) {
            Some(next) => cell = next,
            None => return steps == 0,
        }
    }
    true
}
