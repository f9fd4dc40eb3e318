//! What a player sees when it is asked. Nothing on the map is hidden.

use crate::rules::{Position, Refusal, Turn};

/// All that a seat knows when it is asked. In round 0 it is asked only for its name.
#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub seat: usize,
    pub position: &'a Position,
    /// What the player has done so far in this turn.
    pub turn: &'a Turn,
    /// What came of its latest command, unless this is the turn's first request.
    pub last_command: Option<&'a Result<(), Refusal>>,
}

impl Observation<'_> {
    pub fn is_greeting(&self) -> bool {
        self.position.round == 0
    }
}
