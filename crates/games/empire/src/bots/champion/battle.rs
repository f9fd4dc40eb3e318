//! What an assault on one node is worth to an attacker who stops when it no longer pays.

/// Keeps the cost of a forecast down with huge armies. The strongest decide a battle.
pub const MOST_FIGHTERS: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fighter {
    pub strength: f32,
    pub worth: f32,
}

/// The strongest first, which is how both sides send them in.
pub fn line_up(fighters: &mut Vec<Fighter>) {
    fighters.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    fighters.truncate(MOST_FIGHTERS);
}

/// The attacker's expected gain. `prize` is for emptying the node.
pub fn forecast(attackers: &[Fighter], defenders: &[Fighter], prize: f32) -> f32 {
    // By the number of defenders that have fallen: the gain from the attackers yet to come.
    let mut gain = [0.0; MOST_FIGHTERS + 1];
    if attackers.is_empty() {
        return 0.0;
    }
    gain[defenders.len()] = prize;
    for (sent, attacker) in attackers.iter().enumerate().rev() {
        for (fallen, defender) in defenders.iter().enumerate().take(sent + 1) {
            let chance =
                attacker.strength / (attacker.strength + defender.strength).max(f32::MIN_POSITIVE);
            let fought = chance * (defender.worth + gain[fallen + 1])
                + (1.0 - chance) * (gain[fallen] - attacker.worth);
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
    fn an_attack_pays_by_its_odds_and_its_prize() {
        assert_eq!(forecast(&[fighter(3.0)], &[fighter(1.0)], 0.0), 2.0);
        assert_eq!(forecast(&[fighter(1.0)], &[fighter(3.0)], 0.0), 0.0);
        assert_eq!(forecast(&[fighter(1.0)], &[fighter(3.0)], 40.0), 8.0);
        assert_eq!(forecast(&[fighter(1.0)], &[fighter(1.0); 2], 40.0), 0.0);
        assert_eq!(forecast(&[fighter(1.0)], &[], 40.0), 40.0);
    }
}
