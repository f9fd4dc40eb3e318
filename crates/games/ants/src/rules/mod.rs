//! The rules. They hold no chance: the same orders always give the same world.

mod board;
mod colony;
mod orders;
#[cfg(test)]
mod properties;
mod round;
#[cfg(test)]
mod tests;
mod world;

use board::Board;
use botyard_core::{
    Audience, Digester, End, IllegalInput, InputError, Map as _, Ranking, Rules, Setup,
};
pub use colony::{Ant, Colony, ColonyStatus};
pub use orders::{Order, Orders};
pub use world::World;

use crate::Settings;
use crate::grid::Cell;
use crate::map::{Map, Terrain};

impl World {
    /// Refuses orders that do not fit the colonies.
    fn check(&self, Orders(orders): &Orders) -> Result<(), IllegalInput> {
        if orders.len() != self.colonies.len() {
            let cause = format!("{} orders for {} colonies", orders.len(), self.colonies.len());
            return Err(IllegalInput(cause));
        }
        for (seat, (colony, order)) in self.colonies.iter().zip(orders).enumerate() {
            let ants = colony.ants.len();
            match order {
                Order::Moves(moves) if moves.len() != ants => {
                    let cause = format!("seat {seat} has {ants} ants and {} moves", moves.len());
                    return Err(IllegalInput(cause));
                }
                Order::Missed | Order::Remove if ants == 0 => {
                    let cause = format!("seat {seat} has no ants, so it was not asked");
                    return Err(IllegalInput(cause));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Rules for World {
    const VERSION: u32 = 1;

    type Settings = Settings;
    type Map = Map;
    type Input = Orders;

    fn start(Setup { map, settings, players, .. }: &Setup<Self>) -> Result<Self, InputError> {
        map.check_room(*players)?;
        let mut world = Self {
            settings: settings.clone(),
            piles: Vec::new(),
            board: Board::new(map, *players),
            colonies: map.hills[..*players].iter().copied().map(Colony::new).collect(),
            round: 0,
            deaths: Vec::new(),
        };
        for cell in map.terrain.cells() {
            if let Terrain::Pile(size) = map.terrain[cell] {
                world.piles.push((cell, size.into()));
                world.board.add_food(cell, size.into());
            }
        }
        for seat in 0..*players {
            for _ in 0..settings.start_ants {
                world.add_ant(seat, map.hills[seat]);
            }
        }
        Ok(world)
    }

    fn apply(&mut self, orders: &Orders) -> Result<(), IllegalInput> {
        self.check(orders)?;
        self.play_round(orders);
        Ok(())
    }

    fn steps(&self) -> u32 {
        self.round
    }

    fn end(&self) -> Option<End> {
        if self.colonies.iter().all(|colony| colony.status != ColonyStatus::Playing) {
            Some(End::AllOut)
        } else if self.round >= self.settings.rounds {
            Some(End::RoundLimit)
        } else {
            None
        }
    }

    /// Removed hives rank last, whenever they were removed.
    fn ranking(&self) -> Ranking {
        let colonies = self.colonies.iter();
        let scores = colonies.clone().map(|colony| colony.score.into());
        let removals =
            colonies.map(|colony| (colony.status == ColonyStatus::Removed).then_some(()));
        Ranking::new(scores).by_survival(removals).by_score("food")
    }

    /// Orders hold only moves that were carried out.
    fn redact(&self, orders: Orders, _: &Audience) -> Orders {
        orders
    }

    fn digest_settings(settings: &Settings, digester: &mut Digester) {
        let Settings { rounds, start_ants, max_ants, hatch_cost, regrow, timeout: _, startup: _ } =
            *settings;
        for value in [rounds, start_ants, max_ants, hatch_cost, regrow] {
            digester.number(value);
        }
    }

    fn digest_state(&self, digester: &mut Digester) {
        // A cell and a small count share one number, as hashing is much of a round's cost.
        let packed = |Cell { x, y }, count: u32| i64::from(count) << 32 | i64::from(y << 16 | x);
        digester.number(self.round);
        digester.count(self.colonies.len());
        for Colony { hill: _, ants, store, score, status } in &self.colonies {
            digester.number(*store);
            digester.number(*score);
            digester.number(*status as u32);
            digester.count(ants.len());
            for ant in ants {
                digester.number(packed(ant.cell, ant.laden.into()));
            }
        }
        digester.count(self.board.food().len());
        for (cell, amount) in self.board.food() {
            digester.number(packed(cell, amount));
        }
    }
}
