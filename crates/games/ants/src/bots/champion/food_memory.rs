//! The piles that the colony knows, and a guess at what each holds. Amounts are in tenths.

use std::collections::BTreeMap;

use super::known_map::KnownMap;
use crate::grid::Cell;
use crate::observation::Tile;

/// The food that one ant carries.
pub const LOAD: i32 = 10;
/// What a pile is thought to hold when it is first seen.
const NEW_PILE_AMOUNT: i32 = 3 * LOAD;
const MAX_AMOUNT: i32 = 5 * LOAD;

/// What the colony believes about one pile.
#[derive(Debug, Clone, Copy)]
struct KnownPile {
    amount: i32,
    /// What regrowth tends to leave for this colony: little if others get there first, and nothing
    /// if the food was only a dead ant's load.
    share: i32,
    /// Whether `amount` rests on regrowth alone.
    was_empty: bool,
}

/// The piles that the colony has seen and still expects food from.
pub struct FoodMemory {
    piles: BTreeMap<Cell, KnownPile>,
    regrow: u32,
}

impl FoodMemory {
    pub fn new(regrow: u32) -> Self {
        Self { piles: BTreeMap::new(), regrow }
    }

    pub fn took_from(&mut self, cell: Cell) {
        if let Some(pile) = self.piles.get_mut(&cell) {
            pile.amount = (pile.amount - LOAD).max(0);
        }
    }

    /// An ant that stays unladen on a pile has found it empty.
    pub fn found_nothing_at(&mut self, cell: Cell) {
        if let Some(pile) = self.piles.get_mut(&cell) {
            pile.found_empty();
        }
    }

    pub fn regrow(&mut self, rounds_played: u32) {
        if rounds_played.is_multiple_of(self.regrow) {
            for pile in self.piles.values_mut() {
                pile.amount = (pile.amount + pile.share).min(MAX_AMOUNT);
            }
        }
    }

    pub fn observe(&mut self, map: &KnownMap) {
        for &cell in &map.new_food {
            self.piles.entry(cell).or_insert(KnownPile::holding(NEW_PILE_AMOUNT));
        }
        for (&cell, pile) in &mut self.piles {
            let known = map.at(cell);
            if known.seen < map.round {
                continue;
            }
            match known.tile {
                Tile::Food => *pile = KnownPile::holding(pile.amount.max(LOAD)),
                Tile::Empty => pile.found_empty(),
                _ => {}
            }
        }
        self.piles.retain(|_, pile| pile.share > 1);
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.piles.keys().copied()
    }

    /// What an ant that arrives after `steps` more moves may hope to find.
    pub fn forecast(&self, cell: Cell, rounds_played: u32, steps: i32) -> i32 {
        let KnownPile { amount, share, .. } = self.piles[&cell];
        let regrowths = |round: u32| round.checked_div(self.regrow).unwrap_or(0);
        let before_arrival = rounds_played + steps.max(1) as u32 - 1;
        amount + share * (regrowths(before_arrival) - regrowths(rounds_played)) as i32
    }
}

impl KnownPile {
    fn holding(amount: i32) -> Self {
        Self { amount, share: LOAD, was_empty: false }
    }

    fn found_empty(&mut self) {
        if self.was_empty && self.amount > 0 {
            self.share = self.share * 3 / 4;
        }
        self.amount = 0;
        self.was_empty = true;
    }
}
