//! What an assault on one node is worth to an attacker who stops when it no longer pays.

/// The most fighters on a side, which keeps a forecast cheap. The strongest decide a battle.
pub const MAX_FIGHTERS: usize = 32;

/// A unit in a fight, with its attack or its defence as its strength.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fighter {
    pub strength: f32,
    pub worth: f32,
}

/// Puts fighters in the order in which both sides send them in, and drops the weakest of too many.
pub fn sort_strongest_first(fighters: &mut Vec<Fighter>) {
    fighters.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    fighters.truncate(MAX_FIGHTERS);
}

/// The attacker's expected gain. It gains `town_value` if it empties the node.
pub fn forecast(attackers: &[Fighter], defenders: &[Fighter], town_value: f32) -> f32 {
    // By the number of defenders that have fallen: the gain from the attackers yet to come.
    let mut gain = [0.0; MAX_FIGHTERS + 1];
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

    const fn fighter(strength: f32) -> Fighter {
        Fighter { strength, worth: 4.0 }
    }

    #[test]
    fn an_attack_pays_by_its_odds_and_its_town_value() {
        assert_eq!(forecast(&[fighter(3.0)], &[fighter(1.0)], 0.0), 2.0);
        assert_eq!(forecast(&[fighter(1.0)], &[fighter(3.0)], 0.0), 0.0);
        assert_eq!(forecast(&[fighter(1.0)], &[fighter(3.0)], 40.0), 8.0);
        assert_eq!(forecast(&[fighter(1.0)], &[fighter(1.0); 2], 40.0), 0.0);
        assert_eq!(forecast(&[fighter(1.0)], &[], 40.0), 40.0);
    }
}
