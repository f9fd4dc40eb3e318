//! The state of a match.

use super::board::Board;
use super::colony::{Colony, DeadAnt};
use crate::Settings;
use crate::grid::Cell;

/// The state of a match between two rounds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct World {
    pub(super) settings: Settings,
    /// The map's piles with their starting sizes.
    pub(super) piles: Vec<(Cell, u32)>,
    pub(super) board: Board,
    pub(super) colonies: Vec<Colony>,
    /// The number of rounds played.
    pub(super) round: u32,
    /// The ants that died in the latest round, in the order in which they were taken out.
    pub(super) deaths: Vec<DeadAnt>,
}

impl World {
    pub fn colonies(&self) -> &[Colony] {
        &self.colonies
    }

    pub(crate) fn deaths(&self) -> &[DeadAnt] {
        &self.deaths
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }
}
