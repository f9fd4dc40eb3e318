//! Telling the ants apart from round to round, which the wire does not do.

use super::known_map::HOME;
use crate::grid::Cell;
use crate::observation::AntView;

/// What an ant has been told to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AntRole {
    Free,
    /// Fetches food from the pile on this cell.
    Fetch(Cell),
    /// Goes to this cell to look for piles.
    Scout(Cell),
    /// Goes to this cell to look for the enemy's hill.
    Spy(Cell),
    Soldier,
}

/// One of the colony's ants, with what the hive remembers about it.
#[derive(Debug, Clone, Copy)]
pub struct TrackedAnt {
    /// Where it stands, and once it has its order, where it will stand.
    pub cell: Cell,
    pub laden: bool,
    pub has_just_loaded: bool,
    pub role: AntRole,
    /// Rises while foes keep it from getting closer to its goal, and falls otherwise.
    pub held_up: u32,
}

impl TrackedAnt {
    pub fn may_forage(&self) -> bool {
        !self.laden && !matches!(self.role, AntRole::Soldier | AntRole::Spy(_))
    }
}

/// Finds the tracked ant behind each view, drops the dead and adds the newly hatched. The list
/// keeps its order, so an ant that is not where it was sent has died.
pub fn match_to_views(ants: &mut Vec<TrackedAnt>, views: &[AntView]) {
    let mut expected = std::mem::take(ants).into_iter();
    for view in views {
        let cell = view.cell();
        let laden = view.is_laden();
        let dead = match expected.as_slice().iter().position(|ant| ant.cell == cell) {
            Some(place) => place,
            None if cell == HOME => expected.len(),
            // After a missed round no ant is where it was sent, and none of them is new.
            None => 0,
        };
        let new_ant =
            TrackedAnt { cell, laden, has_just_loaded: false, role: AntRole::Free, held_up: 0 };
        let known = expected.nth(dead).unwrap_or(new_ant);
        let has_just_loaded = laden && !known.laden;
        ants.push(TrackedAnt { cell, laden, has_just_loaded, ..known });
    }
}
