//! When and where the colony fights. The larger of two stacks wins without a loss, and nobody can
//! see how large a stack is, so the army gathers on one cell before it moves.

use super::atlas::{Atlas, HOME};
use super::roster::{Job, Member};
use super::routes::Routes;
use crate::grid::Cell;

/// Rounds for which a foe may stay at the door before it counts as a siege.
const VISIT: u32 = 3;
/// The longest wait for stragglers.
const MUSTER_ROUNDS: u32 = 35;
/// A strike pays only if this many rounds are left after it.
const HARVEST_ROUNDS: i32 = 100;
/// Two on a hill kill every lone ant that hatches or comes home.
const SMALLEST_GARRISON: usize = 2;
/// After this many rounds with no foe in sight, a third of the garrison goes back to work.
const QUIET_SPELL: u32 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Campaign {
    Peace,
    Muster { at: Cell, target: Cell, since: u32 },
    March { target: Cell },
    Siege { hill: Cell, quiet: u32 },
}

pub struct Army {
    pub campaign: Campaign,
    /// Rounds in a row in which a foe was at the door.
    visited: u32,
    max_ants: usize,
}

impl Army {
    pub fn new(max_ants: u32) -> Self {
        Self { campaign: Campaign::Peace, visited: 0, max_ants: max_ants as usize }
    }

    pub fn plan(
        &mut self,
        members: &mut [Member],
        routes: &mut Routes,
        atlas: &Atlas,
        rounds_left: i32,
    ) {
        self.visited = if atlas.has_foe_within(2, HOME) { self.visited + 1 } else { 0 };
        let is_defending = self.target() == Some(HOME);
        if self.visited > VISIT && !is_defending {
            self.rally_to_defend(members, atlas);
        } else if self.campaign == Campaign::Peace {
            self.consider_a_strike(members, routes, atlas, rounds_left);
        }
        self.campaign = self.advance(members, atlas);
        if self.campaign == Campaign::Peace {
            soldiers(members).for_each(|soldier| soldier.job = Job::Free);
        }
    }

    pub fn target(&self) -> Option<Cell> {
        match self.campaign {
            Campaign::Peace => None,
            Campaign::Muster { target, .. } | Campaign::March { target } => Some(target),
            Campaign::Siege { hill, .. } => Some(hill),
        }
    }

    /// Enough to have found the enemy's hill by the time that the colony is full grown.
    pub fn spies_wanted(&self, members: &[Member], atlas: &Atlas, rounds_left: i32) -> usize {
        if !atlas.hills.is_empty() || rounds_left < HARVEST_ROUNDS {
            return 0;
        }
        match 10 * members.len() / self.max_ants {
            ..5 => 0,
            5..8 => 1,
            8..10 => 2,
            _ => 4,
        }
    }

    fn rally_to_defend(&mut self, members: &mut [Member], atlas: &Atlas) {
        let nearest = members.iter().map(|member| member.cell).min_by_key(|at| at.distance(HOME));
        let at = safe_spot_near(nearest.unwrap_or(HOME), atlas);
        self.campaign = Campaign::Muster { at, target: HOME, since: atlas.round };
        members.iter_mut().for_each(|member| member.job = Job::Soldier);
    }

    /// A strike helps bystanders as much as the striker, so it is only for duels.
    fn consider_a_strike(
        &mut self,
        members: &mut [Member],
        routes: &mut Routes,
        atlas: &Atlas,
        rounds_left: i32,
    ) {
        let [target] = atlas.hills[..] else { return };
        let Some(steps) = routes.exact(atlas, HOME).from(target) else { return };
        if members.len() >= self.max_ants && rounds_left > 4 * steps + HARVEST_ROUNDS {
            self.campaign = Campaign::Muster { at: HOME, target, since: atlas.round };
            members.iter_mut().for_each(|member| member.job = Job::Soldier);
        }
    }

    fn advance(&mut self, members: &mut [Member], atlas: &Atlas) -> Campaign {
        let strength = soldiers(members).count();
        match self.campaign {
            _ if strength == 0 => Campaign::Peace,
            Campaign::Peace => Campaign::Peace,
            Campaign::Muster { target: HOME, .. } if door_is_clear(atlas) => Campaign::Peace,
            Campaign::Muster { at, target, since } => {
                members.iter_mut().for_each(|member| member.job = Job::Soldier);
                let gathered = members.iter().filter(|member| member.cell == at).count();
                if gathered == members.len() || gathered > 0 && atlas.round - since > MUSTER_ROUNDS
                {
                    soldiers(members).filter(|it| it.cell != at).for_each(|it| it.job = Job::Free);
                    Campaign::March { target }
                } else {
                    let is_safe = !atlas.is_threatened(at) || 2 * gathered > members.len();
                    let at = if is_safe { at } else { safe_spot_near(at, atlas) };
                    Campaign::Muster { at, target, since }
                }
            }
            Campaign::March { target } if soldiers(members).all(|it| it.cell != target) => {
                self.campaign
            }
            Campaign::March { target: HOME } => Campaign::Peace,
            Campaign::March { target } => Campaign::Siege { hill: target, quiet: 0 },
            Campaign::Siege { hill, .. } if atlas.has_foe_within(2, hill) => {
                Campaign::Siege { hill, quiet: 0 }
            }
            Campaign::Siege { hill, quiet } if quiet < QUIET_SPELL => {
                Campaign::Siege { hill, quiet: quiet + 1 }
            }
            Campaign::Siege { hill, .. } => {
                let staying = (strength * 2 / 3).max(SMALLEST_GARRISON);
                soldiers(members).skip(staying).for_each(|soldier| soldier.job = Job::Free);
                Campaign::Siege { hill, quiet: 0 }
            }
        }
    }
}

fn soldiers(members: &mut [Member]) -> impl Iterator<Item = &mut Member> {
    members.iter_mut().filter(|member| member.job == Job::Soldier)
}

fn door_is_clear(atlas: &Atlas) -> bool {
    atlas.at(HOME).seen == atlas.round && !atlas.has_foe_within(2, HOME)
}

/// Known ground, out of reach of the foes and of whoever stands unseen on the colony's hill.
fn safe_spot_near(cell: Cell, atlas: &Atlas) -> Cell {
    let is_safe = |&spot: &Cell| {
        let is_ground = atlas.at(spot).seen > 0 && !atlas.is_water(spot);
        is_ground && spot.distance(HOME) > 2 && !atlas.is_threatened(spot)
    };
    cell.around(3).filter(is_safe).min_by_key(|spot| spot.distance(cell)).unwrap_or(cell)
}
