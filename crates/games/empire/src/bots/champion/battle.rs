//! What an assault on one node is worth to an attacker who stops when it no longer pays.

/// The most units on a side, which keeps a forecast cheap. The strongest decide a battle.
pub const MAX_COMBATANTS: usize = 32;

/// A unit in a fight, with its attack or its defence as its strength.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Combatant {
    pub strength: f32,
    pub worth: f32,
}

/// Puts units in the order in which both sides send them in, and drops the weakest of too many.
pub fn sort_strongest_first(combatants: &mut Vec<Combatant>) {
    combatants.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    combatants.truncate(MAX_COMBATANTS);
}

/// The attacker's expected gain. It gains `town_value` if it empties the node.
pub fn forecast(attackers: &[Combatant], defenders: &[Combatant], town_value: f32) -> f32 {
    // By the number of defenders that have fallen: the gain from the attackers yet to come.
    let mut gain = [0.0; MAX_COMBATANTS + 1];
    if attackers.is_empty() {
        return 0.0;
    }
    gain[defenders.len()] = town_value;
    for (sent, attacker) in attackers.iter().enumerate().rev() {
        for (fallen, defender) in defenders.iter().enumerate().take(sent + 1) {
            let total = attacker.strength + defender.strength;
            let chance = attacker.strength / total.max(f32::MIN_POSITIVE);
            let if_won = defender.worth + gain[fallen + 1];
            let if_lost = gain[fallen] - attacker.worth;
            let fought = chance * if_won + (1.0 - chance) * if_lost;
            gain[fallen] = fought.max(gain[fallen]);
        }
    }
    gain[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn combatant(strength: f32) -> Combatant {
        Combatant { strength, worth: 4.0 }
    }

    #[test]
    fn an_attack_pays_by_its_odds_and_its_town_value() {
        assert_eq!(forecast(&[combatant(3.0)], &[combatant(1.0)], 0.0), 2.0);
        assert_eq!(forecast(&[combatant(1.0)], &[combatant(3.0)], 0.0), 0.0);
        assert_eq!(forecast(&[combatant(1.0)], &[combatant(3.0)], 40.0), 8.0);
        assert_eq!(forecast(&[combatant(1.0)], &[combatant(1.0); 2], 40.0), 0.0);
        assert_eq!(forecast(&[combatant(1.0)], &[], 40.0), 40.0);
    }
}
