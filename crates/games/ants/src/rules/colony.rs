//! A colony and its ants.

use crate::grid::Cell;

/// One living ant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ant {
    pub cell: Cell,
    /// Whether it carries food.
    pub laden: bool,
}

/// Whether a colony is still in the match. The numbers go into the digest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColonyStatus {
    Playing = 0,
    /// It has no ants and cannot pay for one.
    Out = 1,
    /// The referee has removed its hive.
    Removed = 2,
}

/// All that one seat owns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Colony {
    pub hill: Cell,
    /// Its living ants, oldest first.
    pub ants: Vec<Ant>,
    /// The food in its hill, which pays for new ants.
    pub store: u32,
    /// All the food that its ants have carried home.
    pub score: u32,
    pub status: ColonyStatus,
}

impl Colony {
    pub(super) fn new(hill: Cell) -> Self {
        Self { hill, ants: Vec::new(), store: 0, score: 0, status: ColonyStatus::Playing }
    }
}

/// An ant that has died.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DeadAnt {
    pub seat: usize,
    /// The place that it had in its colony's list.
    pub index: usize,
    pub cell: Cell,
}
