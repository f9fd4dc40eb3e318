//! Ending the ladder's tries where the game itself, such as its arena script, keeps failing.

use std::collections::HashMap;

const MOST_IN_A_ROW: u32 = 10;

/// For each version, how many of its matches in a row the game has failed.
///
/// A script that is broken for all soon has all versions left out. One that only a certain bot
/// trips up has that bot left out, and the ladder goes on for the others.
#[derive(Default)]
pub struct GameFailures(HashMap<u64, u32>);

impl GameFailures {
    pub fn count(&mut self, versions: &[u64]) {
        for &version in versions {
            let failures = self.0.entry(version).or_default();
            *failures += 1;
            if *failures == MOST_IN_A_ROW {
                let message = "the game fails in its matches, so it is left out until a restart";
                tracing::error!(version, "{message}");
            }
        }
    }

    /// Notes that a match of these versions has had a result.
    pub fn clear(&mut self, versions: &[u64]) {
        for version in versions {
            self.0.remove(version);
        }
    }

    /// Whether a version gets no more matches on the ladder.
    pub fn rules_out(&self, version: u64) -> bool {
        self.0.get(&version).is_some_and(|&failures| failures >= MOST_IN_A_ROW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_version_whose_matches_all_fail_is_ruled_out() {
        let mut failures = GameFailures::default();
        for _ in 0..MOST_IN_A_ROW {
            assert!(!failures.rules_out(1));
            failures.clear(&[2, 3]);
            failures.count(&[1, 2]);
        }
        assert!(failures.rules_out(1));
        assert!(!failures.rules_out(2));
    }
}
