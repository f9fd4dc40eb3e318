//! When and where the colony fights. The larger of two stacks wins without a loss, and nobody can
//! see how large a stack is, so the army gathers on one cell before it moves.

use super::known_map::{HOME, KnownMap};
use super::routes::Routes;
use super::tracking::{AntRole, TrackedAnt};
use crate::grid::Cell;

/// The rounds for which a foe may stay near the colony's hill before the colony defends it.
const TOLERATED_ROUNDS: u32 = 3;
/// The longest wait for ants that have not reached the gathering place.
const GATHER_ROUNDS: u32 = 35;
/// An attack pays only if this many rounds are left after it.
const HARVEST_ROUNDS: i32 = 100;
/// Two on a hill kill every lone ant that hatches or comes home.
const SMALLEST_GARRISON: usize = 2;
/// After this many rounds with no foe in sight, a third of the garrison goes back to work.
const QUIET_ROUNDS: u32 = 10;

/// What the army is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Campaign {
    Peace,
    /// The ants have been gathering on one cell since a round, to march on a target.
    Gather {
        at: Cell,
        target: Cell,
        since: u32,
    },
    /// The soldiers walk to the target as one stack.
    March {
        target: Cell,
    },
    /// The soldiers stand on the enemy's hill, and have seen no foe for `quiet` rounds.
    Siege {
        hill: Cell,
        quiet: u32,
    },
}

/// Decides which ants are soldiers, and where they go.
pub struct Army {
    pub campaign: Campaign,
    /// The rounds in a row in which a foe was near the colony's hill.
    rounds_under_threat: u32,
    max_ants: usize,
}

impl Army {
    pub fn new(max_ants: u32) -> Self {
        Self { campaign: Campaign::Peace, rounds_under_threat: 0, max_ants: max_ants as usize }
    }

    pub fn plan(
        &mut self,
        ants: &mut [TrackedAnt],
        routes: &mut Routes,
        map: &KnownMap,
        rounds_left: i32,
    ) {
        if map.is_threatened(HOME) {
            self.rounds_under_threat += 1;
        } else {
            self.rounds_under_threat = 0;
        }
        let is_defending = self.target() == Some(HOME);
        if self.rounds_under_threat > TOLERATED_ROUNDS && !is_defending {
            self.rally_to_defend(ants, map);
        } else if self.campaign == Campaign::Peace {
            self.consider_an_attack(ants, routes, map, rounds_left);
        }
        self.campaign = self.advance(ants, map);
        if self.campaign == Campaign::Peace {
            dismiss(soldiers(ants));
        }
    }

    pub fn target(&self) -> Option<Cell> {
        match self.campaign {
            Campaign::Peace => None,
            Campaign::Gather { target, .. } | Campaign::March { target } => Some(target),
            Campaign::Siege { hill, .. } => Some(hill),
        }
    }

    /// Enough spies to have found the enemy's hill by the time that the colony is full grown.
    pub fn spies_wanted(&self, ants: &[TrackedAnt], map: &KnownMap, rounds_left: i32) -> usize {
        if !map.hills.is_empty() || rounds_left < HARVEST_ROUNDS {
            return 0;
        }
        match 10 * ants.len() / self.max_ants {
            ..5 => 0,
            5..8 => 1,
            8..10 => 2,
            _ => 4,
        }
    }

    fn rally_to_defend(&mut self, ants: &mut [TrackedAnt], map: &KnownMap) {
        let nearest = ants.iter().map(|ant| ant.cell).min_by_key(|at| at.distance(HOME));
        let at = safe_spot_near(nearest.unwrap_or(HOME), map);
        self.campaign = Campaign::Gather { at, target: HOME, since: map.round };
        make_all_soldiers(ants);
    }

    /// An attack helps other colonies as much as the attacker, so it is only for duels.
    fn consider_an_attack(
        &mut self,
        ants: &mut [TrackedAnt],
        routes: &mut Routes,
        map: &KnownMap,
        rounds_left: i32,
    ) {
        let [target] = map.hills[..] else { return };
        let Some(steps) = routes.exact(map, HOME).steps_from(target) else { return };
        if ants.len() >= self.max_ants && rounds_left > 4 * steps + HARVEST_ROUNDS {
            self.campaign = Campaign::Gather { at: HOME, target, since: map.round };
            make_all_soldiers(ants);
        }
    }

    /// What the army does in this round, after what it did in the last.
    fn advance(&mut self, ants: &mut [TrackedAnt], map: &KnownMap) -> Campaign {
        let strength = soldiers(ants).count();
        match self.campaign {
            _ if strength == 0 => Campaign::Peace,
            Campaign::Peace => Campaign::Peace,
            Campaign::Gather { target: HOME, .. } if home_is_clear(map) => Campaign::Peace,
            Campaign::Gather { at, target, since } => gather(ants, map, at, target, since),
            Campaign::March { target } if soldiers(ants).all(|ant| ant.cell != target) => {
                self.campaign
            }
            Campaign::March { target: HOME } => Campaign::Peace,
            Campaign::March { target } => Campaign::Siege { hill: target, quiet: 0 },
            Campaign::Siege { hill, .. } if map.has_foe_within(2, hill) => {
                Campaign::Siege { hill, quiet: 0 }
            }
            Campaign::Siege { hill, quiet } if quiet < QUIET_ROUNDS => {
                Campaign::Siege { hill, quiet: quiet + 1 }
            }
            Campaign::Siege { hill, .. } => {
                let staying = (strength * 2 / 3).max(SMALLEST_GARRISON);
                dismiss(soldiers(ants).skip(staying));
                Campaign::Siege { hill, quiet: 0 }
            }
        }
    }
}

/// Marches once all ants have come or the wait is over. Until then it keeps the place safe.
fn gather(ants: &mut [TrackedAnt], map: &KnownMap, at: Cell, target: Cell, since: u32) -> Campaign {
    make_all_soldiers(ants);
    let gathered = ants.iter().filter(|ant| ant.cell == at).count();
    let has_waited_enough = gathered > 0 && map.round - since > GATHER_ROUNDS;
    if gathered == ants.len() || has_waited_enough {
        dismiss(soldiers(ants).filter(|ant| ant.cell != at));
        return Campaign::March { target };
    }
    let is_safe = !map.is_threatened(at) || 2 * gathered > ants.len();
    let at = if is_safe { at } else { safe_spot_near(at, map) };
    Campaign::Gather { at, target, since }
}

fn make_all_soldiers(ants: &mut [TrackedAnt]) {
    for ant in ants {
        ant.role = AntRole::Soldier;
    }
}

fn dismiss<'a>(soldiers: impl Iterator<Item = &'a mut TrackedAnt>) {
    for soldier in soldiers {
        soldier.role = AntRole::Free;
    }
}

fn soldiers(ants: &mut [TrackedAnt]) -> impl Iterator<Item = &mut TrackedAnt> {
    ants.iter_mut().filter(|ant| ant.role == AntRole::Soldier)
}

fn home_is_clear(map: &KnownMap) -> bool {
    map.at(HOME).seen == map.round && !map.has_foe_within(2, HOME)
}

/// The nearest known ground that no foe can reach, not even one unseen on the colony's hill.
fn safe_spot_near(cell: Cell, map: &KnownMap) -> Cell {
    let is_safe = |&spot: &Cell| {
        let is_ground = map.at(spot).seen > 0 && !map.is_water(spot);
        is_ground && spot.distance(HOME) > 2 && !map.is_threatened(spot)
    };
    cell.around(3).filter(is_safe).min_by_key(|spot| spot.distance(cell)).unwrap_or(cell)
}
