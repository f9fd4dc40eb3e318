//! Telling the ants apart from round to round, which the wire does not do.

use super::atlas::HOME;
use crate::grid::Cell;
use crate::observation::AntView;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Free,
    Fetch(Cell),
    /// Looks for piles.
    Scout(Cell),
    /// Looks for the enemy's hill.
    Spy(Cell),
    Soldier,
}

#[derive(Debug, Clone, Copy)]
pub struct Member {
    /// Where it stands, and once it has its order, where it will stand.
    pub cell: Cell,
    pub laden: bool,
    pub has_just_loaded: bool,
    pub job: Job,
    /// Rounds in a row in which foes have kept it from getting closer to its goal.
    pub held_up: u32,
}

impl Member {
    pub fn may_forage(&self) -> bool {
        !self.laden && !matches!(self.job, Job::Soldier | Job::Spy(_))
    }
}

/// The list keeps its order, so an ant that is not where it was sent has died. Gives the dead.
pub fn call_roll(members: &mut Vec<Member>, ants: &[AntView]) -> Vec<Member> {
    let (mut expected, mut dead) = (std::mem::take(members).into_iter(), Vec::new());
    for ant in ants {
        let (cell, laden) = (ant.cell(), ant.is_laden());
        let place = expected.as_slice().iter().position(|member| member.cell == cell);
        // After a missed round no ant is where it was sent, and none of them is a hatchling.
        let skipped = place.unwrap_or(if cell == HOME { expected.len() } else { 0 });
        dead.extend(expected.by_ref().take(skipped));
        let hatchling = Member { cell, laden, has_just_loaded: false, job: Job::Free, held_up: 0 };
        let known = expected.next().unwrap_or(hatchling);
        members.push(Member { cell, laden, has_just_loaded: laden && !known.laden, ..known });
    }
    dead.extend(expected);
    dead
}
