//! Four opponents that forage alike and fight differently. They share no code with the champion.

use std::collections::{BTreeMap, BTreeSet};

use botyard_ants::{AntView, Cell, Grid, Move, Tile, UNREACHED, World};
use botyard_core::{Policy, Rng};

const HOME: Cell = Cell::new(0, 0);

/// How an opponent fights.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tactic {
    /// Remembers the map and its piles, and never fights on purpose.
    Forager,
    /// Its five oldest ants go to and fro between the hills as one stack.
    Raiders,
    /// Once it has this many ants, they all go and sit on the enemy's hill.
    Stack(usize),
    /// Gathers all ants when a foe comes near its hill, and attacks with them at once.
    Rallier,
}

/// The oldest ants, which have set out together for the enemy's hill.
#[derive(Clone, Copy)]
struct Band {
    size: usize,
    is_returning: bool,
}

/// Where the defenders gather, and since which round.
#[derive(Clone, Copy)]
struct Rally {
    place: Cell,
    since: u32,
}

/// Sends this many of the oldest ants to one goal.
#[derive(Clone, Copy)]
struct GroupOrder {
    size: usize,
    goal: Cell,
}

/// An opponent for the champion.
pub struct SparringBot {
    tactic: Tactic,
    rng: Rng,
    round: u32,
    water: Grid<bool>,
    seen: Grid<u32>,
    reach: Grid<u16>,
    routes: BTreeMap<Cell, Grid<u16>>,
    /// The known piles, with the round from which each is thought to hold food.
    piles: BTreeMap<Cell, u32>,
    foes: BTreeSet<Cell>,
    enemy_hill: Option<Cell>,
    wandering_to: Vec<Cell>,
    band: Option<Band>,
    rally: Option<Rally>,
}

impl SparringBot {
    pub fn new(tactic: Tactic, rng: Rng) -> Self {
        let low = Cell::new(-30, -30);
        let high = Cell::new(30, 30);
        Self {
            tactic,
            rng,
            round: 0,
            water: Grid::from_fn(low, high, |_| false),
            seen: Grid::from_fn(low, high, |_| 0),
            reach: Grid::from_fn(low, high, |_| 0),
            routes: BTreeMap::new(),
            piles: BTreeMap::new(),
            foes: BTreeSet::new(),
            enemy_hill: None,
            wandering_to: Vec::new(),
            band: None,
            rally: None,
        }
    }

    fn look(&mut self, ants: &[AntView]) {
        self.round += 1;
        self.foes.clear();
        if self.round.is_multiple_of(10) {
            self.reach = self.water.distances([HOME], &Move::STEPS, |&wet| !wet);
        }
        let next_regrowth = self.round.next_multiple_of(20) + 1;
        for (cell, tile) in ants.iter().flat_map(AntView::tiles) {
            let Some(seen) = self.seen.get_mut(cell) else { continue };
            *seen = self.round;
            match tile {
                Tile::Water => self.water[cell] = true,
                Tile::Food => {
                    self.piles.insert(cell, 0);
                }
                Tile::Hill => self.enemy_hill = Some(cell),
                Tile::Foe => {
                    self.foes.insert(cell);
                }
                _ => {
                    if let Some(ready) = self.piles.get_mut(&cell) {
                        *ready = next_regrowth;
                    }
                }
            }
        }
    }

    fn step(&mut self, from: Cell, goal: Cell) -> Option<Move> {
        for _ in 0..2 {
            let water = &self.water;
            let route = self
                .routes
                .entry(goal)
                .or_insert_with(|| water.distances([goal], &Move::STEPS, |&wet| !wet));
            let left = |step: Move| route.get(from + step).copied().unwrap_or(UNREACHED);
            let dry = Move::ALL.into_iter().filter(|&step| water.get(from + step) == Some(&false));
            let best = dry.min_by_key(|&step| left(step))?;
            if from == goal || left(best) < left(Move::H) {
                return Some(best);
            }
            self.routes.remove(&goal);
        }
        None
    }

    fn forage(&mut self, index: usize, ant: &AntView, claims: &mut Vec<Cell>) -> Move {
        let from = ant.cell();
        let is_open = |&(&pile, &ready): &(&Cell, &u32)| {
            let most = if ready == 0 { 3 } else { 1 };
            ready <= self.round + from.distance(pile) as u32
                && claims.iter().filter(|&&claim| claim == pile).count() < most
        };
        let open = self.piles.iter().filter(is_open).map(|(&pile, _)| pile);
        let pile = open.min_by_key(|&pile| from.distance(pile) + pile.distance(HOME));
        let attacks = matches!(self.tactic, Tactic::Raiders | Tactic::Stack(_));
        let is_scout = attacks && (3..5).contains(&index) && self.enemy_hill.is_none();
        let goal = if ant.is_laden() {
            Some(HOME)
        } else if is_scout {
            None
        } else {
            pile
        };
        claims.extend(goal);
        goal.and_then(|goal| self.step(from, goal))
            .unwrap_or_else(|| self.wander(index, from, is_scout))
    }

    fn wander(&mut self, index: usize, from: Cell, is_scout: bool) -> Move {
        let goal = self.wandering_to[index];
        if self.seen[goal] < self.round
            && let Some(step) = self.step(from, goal)
        {
            return step;
        }
        if self.seen[goal] < self.round {
            self.reach[goal] = UNREACHED;
        }
        let spots = HOME.around(9).map(|Cell { x, y }| Cell::new(3 * x, 3 * y));
        let cost = |&cell: &Cell| {
            let pull = if is_scout { -cell.distance(HOME).min(18) } else { cell.distance(HOME) };
            self.seen[cell] as i32 + 2 * cell.distance(from) + pull + self.rng.between(0, 6)
        };
        let reachable = spots.filter(|&cell| self.reach[cell] != UNREACHED);
        let spot = reachable.filter(|cell| cell.distance(from) > 2).min_by_key(cost);
        self.wandering_to[index] = spot.unwrap_or(HOME);
        self.step(from, self.wandering_to[index]).unwrap_or(Move::H)
    }

    /// Gathers a band of `size` once the colony has `least` ants, and leads it.
    fn band_orders(&mut self, ants: &[AntView], size: usize, least: usize) -> Option<GroupOrder> {
        let hill = self.enemy_hill?;
        let together = ants.iter().take_while(|ant| ant.cell() == ants[0].cell()).count();
        self.band = self.band.filter(|band| together >= band.size);
        if self.band.is_none() && together >= size && ants[0].cell() == HOME {
            self.band = Some(Band { size, is_returning: false });
        }
        let Some(Band { size, is_returning }) = &mut self.band else {
            return (ants.len() >= least).then_some(GroupOrder { size, goal: HOME });
        };
        match ants[0].cell() {
            HOME => *is_returning = false,
            cell if cell == hill && self.tactic == Tactic::Raiders => {
                *is_returning = ants[0].is_laden();
            }
            _ => {}
        }
        let goal = if *is_returning { HOME } else { hill };
        Some(GroupOrder { size: *size, goal })
    }

    fn rally_orders(&mut self, ants: &[AntView]) -> Option<GroupOrder> {
        let intruder = self.foes.iter().copied().find(|foe| foe.distance(HOME) <= 4);
        if self.rally.is_none()
            && let Some(foe) = intruder
        {
            let safe = ants.iter().map(AntView::cell).filter(|cell| cell.distance(foe) > 3);
            let place = if foe.distance(HOME) > 2 { Some(HOME) } else { None };
            let place = place.or(safe.min_by_key(|cell| cell.distance(HOME)));
            self.rally = place.map(|place| Rally { place, since: self.round });
        }
        let Rally { place, since } = self.rally?;
        let together = ants.iter().all(|ant| ant.cell() == ants[0].cell());
        let is_home = ants.iter().any(|ant| ant.cell() == HOME);
        if is_home && intruder.is_none() && self.round > since + 3 || self.round > since + 40 {
            self.rally = None;
        }
        let goal = if together { intruder.unwrap_or(HOME) } else { place };
        Some(GroupOrder { size: ants.len(), goal })
    }
}

impl Policy<World> for SparringBot {
    fn act(&mut self, ants: &Vec<AntView>) -> Vec<Move> {
        self.look(ants);
        self.wandering_to.resize(ants.len(), HOME);
        let orders = match self.tactic {
            Tactic::Forager => None,
            Tactic::Raiders => self.band_orders(ants, 5, 7),
            Tactic::Stack(size) => self.band_orders(ants, size, size),
            Tactic::Rallier => self.rally_orders(ants),
        };
        let mut claims = Vec::new();
        let order = |(index, ant): (usize, &AntView)| match orders {
            Some(GroupOrder { size, goal }) if index < size => {
                self.step(ant.cell(), goal).unwrap_or(Move::H)
            }
            _ => self.forage(index, ant, &mut claims),
        };
        ants.iter().enumerate().map(order).collect()
    }
}
