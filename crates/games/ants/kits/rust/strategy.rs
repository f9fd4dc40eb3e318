//! How the hive plays. Its hill is at (0, 0); x grows east and y grows north.

use std::env;

/// An x and a y.
type Cell = [i32; 2];

const HOME: Cell = [0, 0];
const STEPS: [(&str, Cell); 8] = [
    ("N", [0, 1]),
    ("NE", [1, 1]),
    ("E", [1, 0]),
    ("SE", [1, -1]),
    ("S", [0, -1]),
    ("SW", [-1, -1]),
    ("W", [-1, 0]),
    ("NW", [-1, 1]),
];

/// One of the hive's ants, and what it sees.
pub struct Ant<'a> {
    pub cell: Cell,
    pub laden: bool,
    /// The 5x5 cells around it: water, empty, food, home, hill, friend or foe.
    pub area: Vec<&'a str>,
}

impl Ant<'_> {
    /// The nearest cell in sight that shows the wanted tile.
    fn nearest(&self, wanted: &str) -> Option<Cell> {
        let [x, y] = self.cell;
        let found = (0..).zip(&self.area).filter(|(_, tile)| **tile == wanted);
        let cells = found.map(|(index, _)| [x + index % 5 - 2, y + 2 - index / 5]);
        cells.min_by_key(|&cell| distance(cell, self.cell))
    }
}

fn distance(a: Cell, b: Cell) -> i32 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs())
}

/// The bot. It lives for one match, so it is the place for whatever you want to remember.
pub struct Hive {
    round: u32,
    seed: u64,
    is_watched: bool,
}

impl Hive {
    pub fn new() -> Self {
        let seed = env::var("BOTYARD_SEED")
            .ok()
            .and_then(|seed| seed.parse().ok());
        Self {
            round: 0,
            seed: seed.unwrap_or(std::process::id().into()),
            is_watched: seed.is_some(),
        }
    }

    /// One move for each ant, in the same order.
    pub fn moves(&mut self, ants: &[Ant]) -> Vec<&'static str> {
        self.round += 1;
        println!("round {}: {} ants", self.round, ants.len());
        ants.iter().map(|ant| self.step(ant)).collect()
    }

    fn step(&mut self, ant: &Ant) -> &'static str {
        let mut goal = if ant.laden {
            Some(HOME)
        } else {
            ant.nearest("food")
        };
        // A random step now and then gets an ant out from behind water.
        if goal.is_some() && self.percent() < 15 {
            goal = None;
        }
        if let Some(goal) = goal {
            self.draw(ant, goal);
        }
        let is_dry = |[dx, dy]: Cell| ant.area[(12 + dx - 5 * dy) as usize] != "water";
        let ways = STEPS.into_iter().filter(|&(_, step)| is_dry(step));
        let best = ways.min_by_key(|(_, [dx, dy])| {
            let cell = [ant.cell[0] + dx, ant.cell[1] + dy];
            (goal.map(|goal| distance(cell, goal)), self.percent())
        });
        best.map_or("H", |(name, _)| name)
    }

    /// The viewer paints this line on the board when the hive is chosen.
    fn draw(&self, ant: &Ant, goal: Cell) {
        if self.is_watched {
            let line = [ant.cell, goal];
            let colour = if ant.laden { "orange" } else { "green" };
            println!(r#"@draw {{"line":{line:?},"color":"{colour}"}}"#);
        }
    }

    /// A random number below 100. The same seed plays the same match.
    fn percent(&mut self) -> u64 {
        self.seed = self.seed.wrapping_mul(6364136223846793005);
        self.seed = self.seed.wrapping_add(1442695040888963407);
        (self.seed >> 33) % 100
    }
}
