//! The strongest built-in hive. It forages from memory until the colony is full grown, then walks
//! one stack onto the enemy's hill, leaves a garrison there and harvests the whole map. When its
//! own hill is taken, it gathers out of reach and takes it back.

mod army;
mod food_memory;
mod foraging;
mod known_map;
mod routes;
mod scouting;
mod tracking;

use army::{Army, Campaign};
use botyard_core::Policy;
use botyard_core::draw::{Drawing, Point};
use food_memory::FoodMemory;
use known_map::{HOME, KnownMap};
use routes::{Risk, Routes};
use tracking::{AntRole, TrackedAnt};

use crate::observation::AntView;
use crate::{Cell, Move, Settings, World};

/// After this many rounds of giving way, an ant takes its chance.
const PATIENCE: u32 = 12;
/// The most ants whose goals are drawn.
const MAX_DRAWN_ANTS: usize = 100;

/// The built-in bot `champion`.
pub struct Champion {
    rounds: u32,
    map: KnownMap,
    food: FoodMemory,
    routes: Routes,
    ants: Vec<TrackedAnt>,
    army: Army,
}

impl Champion {
    pub fn new(settings: &Settings) -> Self {
        Self {
            rounds: settings.rounds,
            map: KnownMap::new(),
            food: FoodMemory::new(settings.regrow),
            routes: Routes::default(),
            ants: Vec::new(),
            army: Army::new(settings.max_ants),
        }
    }

    fn observe(&mut self, views: &[AntView]) {
        tracking::match_to_views(&mut self.ants, views);
        for ant in &self.ants {
            if ant.has_just_loaded {
                self.food.took_from(ant.cell);
            } else if !ant.laden {
                self.food.found_nothing_at(ant.cell);
            }
        }
        self.food.regrow(self.map.round);
        self.map.observe(views);
        self.food.observe(&self.map);
        self.routes.begin_round(&self.map);
    }

    /// The rounds that are left, with this one.
    fn rounds_left(&self) -> i32 {
        // Under another referee the match may be longer than the settings say.
        if self.map.round > self.rounds {
            return self.rounds as i32;
        }
        (self.rounds + 1 - self.map.round) as i32
    }

    /// Gives each ant its role.
    fn plan(&mut self) {
        let rounds_left = self.rounds_left();
        let Self { map, food, routes, ants, army, .. } = self;
        army.plan(ants, routes, map, rounds_left);
        let spies = army.spies_wanted(ants, map, rounds_left);
        scouting::send_spies(spies, ants, routes, map);
        foraging::share_out(ants, routes, map, food, rounds_left);
    }

    fn goal(&self, ant: &TrackedAnt) -> (Cell, Risk) {
        let risk = if ant.held_up > PATIENCE { Risk::Accept } else { Risk::Avoid };
        match (ant.role, self.army.campaign) {
            (AntRole::Soldier, Campaign::Gather { at, .. }) if at == ant.cell => (at, Risk::Accept),
            (AntRole::Soldier, Campaign::Gather { at, .. }) => (at, Risk::Avoid),
            (AntRole::Soldier, _) => (self.army.target().unwrap_or(HOME), Risk::Accept),
            _ if ant.laden => (HOME, risk),
            (AntRole::Fetch(cell) | AntRole::Scout(cell) | AntRole::Spy(cell), _) => (cell, risk),
            (AntRole::Free, _) => (HOME, risk),
        }
    }

    /// Chooses an ant's move, and notes where that takes it.
    fn move_ant(&mut self, index: usize) -> Move {
        let ant = self.ants[index];
        let (goal, risk) = self.goal(&ant);
        let direction = self.routes.direction(&self.map, ant.cell, goal, risk);
        let next = ant.cell + direction;
        let gets_closer = next.distance(goal) < ant.cell.distance(goal);
        let gave_way = !gets_closer && self.map.has_foe_within(3, ant.cell);
        let held_up = if gave_way { ant.held_up + 2 } else { ant.held_up.saturating_sub(1) };
        self.ants[index] = TrackedAnt { cell: next, held_up, ..ant };
        direction
    }

    fn draw_goal(&self, ant: &TrackedAnt) -> Option<Drawing> {
        let colour = match ant.role {
            AntRole::Soldier => "crimson",
            _ if ant.laden => return None,
            AntRole::Fetch(_) => "seagreen",
            AntRole::Scout(_) | AntRole::Spy(_) | AntRole::Free => "slateblue",
        };
        let (goal, _) = self.goal(ant);
        Some(Drawing::line([ant.cell, goal].map(point), colour))
    }
}

impl Policy<World> for Champion {
    fn act(&mut self, views: &Vec<AntView>) -> Vec<Move> {
        self.observe(views);
        self.plan();
        (0..views.len()).map(|index| self.move_ant(index)).collect()
    }

    fn drawings(&self, _: &Vec<AntView>) -> Vec<Drawing> {
        let drawn_ants = self.ants.iter().take(MAX_DRAWN_ANTS);
        let mut drawings = Vec::from_iter(drawn_ants.filter_map(|ant| self.draw_goal(ant)));
        drawings.dedup();
        if let Campaign::Gather { at, .. } = self.army.campaign {
            drawings.push(Drawing::circle(point(at), 1.2, "crimson").saying("muster"));
        } else if let Some(target) = self.army.target() {
            drawings.push(Drawing::circle(point(target), 1.5, "crimson").saying("target"));
        }
        drawings
    }
}

fn point(cell: Cell) -> Point {
    Point::Cell(cell.x.into(), cell.y.into())
}
