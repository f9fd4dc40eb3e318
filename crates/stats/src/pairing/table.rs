//! The bots that play together.

/// The bots that play matches together.
pub type Table = Vec<usize>;

/// The numbers of bots that a table may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TableSizes {
    /// The fewest with which the game can be played, and at least 2.
    pub fewest: usize,
    /// The size that is wanted.
    pub most: usize,
}

impl TableSizes {
    /// The sizes for a game that two can play.
    pub fn up_to(most: usize) -> Self {
        Self { fewest: 2, most }
    }
}
