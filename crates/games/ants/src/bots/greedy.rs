//! Fetches the food that it sees, and remembers only where each ant was heading.

use botyard_core::{Policy, Rng};

use crate::observation::{AntView, Tile};
use crate::{Cell, Move, World};

/// The built-in bot `greedy`.
pub struct Greedy {
    rng: Rng,
    /// The walk of each ant, by its place in the list. After a death some ants swap their walks,
    /// which does no harm.
    walks: Vec<Walk>,
}

/// Where an ant goes while it has no goal.
#[derive(Clone, Copy)]
struct Walk {
    heading: Move,
    /// Steps left in which the ant ignores its goal, to get round water.
    detour: i32,
}

impl Greedy {
    pub fn new(rng: Rng) -> Self {
        Self { rng, walks: Vec::new() }
    }
}

impl Policy<World> for Greedy {
    fn act(&mut self, ants: &Vec<AntView>) -> Vec<Move> {
        self.walks.resize(ants.len(), Walk { heading: Move::H, detour: 0 });
        ants.iter()
            .zip(&mut self.walks)
            .map(|(ant, walk)| walk.direction(ant, &mut self.rng))
            .collect()
    }
}

impl Walk {
    fn direction(&mut self, ant: &AntView, rng: &mut Rng) -> Move {
        if self.detour > 0 {
            self.detour -= 1;
        } else if let Some(goal) = goal(ant) {
            match step_towards(ant, goal) {
                Some(direction) => return direction,
                None => self.detour = rng.between(2, 8),
            }
        }
        let is_stuck = self.heading == Move::H || ant.tile_ahead(self.heading) == Tile::Water;
        if is_stuck || rng.one_in(8) {
            let steps = Vec::from_iter(open_steps(ant));
            self.heading = rng.pick(&steps).unwrap_or(Move::H);
        }
        self.heading
    }
}

fn goal(ant: &AntView) -> Option<Cell> {
    if ant.is_laden() {
        return Some(Cell::default());
    }
    let food = ant.tiles().filter(|&(_, tile)| tile == Tile::Food).map(|(cell, _)| cell);
    food.min_by_key(|&cell| cell.distance(ant.cell()))
}

fn open_steps(ant: &AntView) -> impl Iterator<Item = Move> {
    Move::STEPS.into_iter().filter(|&direction| ant.tile_ahead(direction) != Tile::Water)
}

/// The step that leads closest to the goal, or `None` if water blocks every step towards it.
fn step_towards(ant: &AntView, goal: Cell) -> Option<Move> {
    let gap = |direction: Move| {
        let Cell { x, y } = goal - (ant.cell() + direction);
        i64::from(x).pow(2) + i64::from(y).pow(2)
    };
    open_steps(ant)
        .min_by_key(|&direction| gap(direction))
        .filter(|&direction| gap(direction) < gap(Move::H))
}
