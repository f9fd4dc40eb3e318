//! Finding the matches that only repeat an earlier one, and so say nothing new.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use botyard_core::{MatchResult, PlayerResult};

/// What tells one match from another between the same bots in the same seats.
#[derive(Debug, Clone, Copy)]
pub struct Play {
    digest: u64,
    /// How the match ended, if all matches are played on one map.
    ending: Option<u64>,
}

impl Play {
    /// The play of a match on a generated map.
    pub fn with_digest(digest: &str) -> Self {
        Self { digest: hash_of(digest), ending: None }
    }

    /// A digest may cover chance that decides nothing, such as the delays of messages. So on a
    /// fixed map, matches that all end exactly alike are repeats too.
    pub fn of(result: &MatchResult, is_map_fixed: bool) -> Self {
        let ending = is_map_fixed.then(|| ending_of(result));
        Self { ending, ..Self::with_digest(&result.digest) }
    }
}

fn ending_of(result: &MatchResult) -> u64 {
    let placing = |player: &PlayerResult| (player.rank, player.score, player.status as u8);
    let placings = Vec::from_iter(result.players.iter().map(placing));
    let measures = Vec::from_iter(result.ranked_by.iter().map(|criterion| &criterion.values));
    hash_of((result.steps, placings, measures))
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The repeats among some matches. Their number does not depend on the order of the matches.
#[derive(Debug, Clone, Default)]
pub struct Repeats {
    /// A hash of each match's seats and digest.
    seen: HashSet<u64>,
    /// The seatings that have repeats or a fixed map. A seating is the bot in each seat.
    seatings: BTreeMap<Vec<usize>, SeatingCounts>,
}

/// What is counted of the matches of one seating.
#[derive(Debug, Clone, Default)]
struct SeatingCounts {
    repeated_digests: u64,
    matches_on_fixed_map: u64,
    first_ending: Option<u64>,
    do_endings_differ: bool,
}

impl Repeats {
    /// Counts a match, with the bot in each seat.
    pub fn add(&mut self, seating: &[usize], play: Play) {
        let is_new = self.seen.insert(hash_of((seating, play.digest)));
        if is_new && play.ending.is_none() {
            return;
        }
        let counts = self.seatings.entry(seating.to_vec()).or_default();
        counts.repeated_digests += u64::from(!is_new);
        if let Some(ending) = play.ending {
            counts.matches_on_fixed_map += 1;
            counts.do_endings_differ |= *counts.first_ending.get_or_insert(ending) != ending;
        }
    }

    /// The number of matches that repeat another.
    pub fn total(&self) -> u64 {
        self.seatings.values().map(SeatingCounts::repeats).sum()
    }

    /// The number of repeats at each table that has any. A table's bots are in ascending order.
    pub(crate) fn by_table(&self) -> BTreeMap<Vec<usize>, u64> {
        let mut by_table = BTreeMap::new();
        for (seating, counts) in self.seatings.iter().filter(|(_, counts)| counts.repeats() > 0) {
            let mut table = seating.clone();
            table.sort_unstable();
            *by_table.entry(table).or_default() += counts.repeats();
        }
        by_table
    }
}

impl SeatingCounts {
    fn repeats(&self) -> u64 {
        if self.first_ending.is_some() && !self.do_endings_differ {
            self.matches_on_fixed_map - 1
        } else {
            self.repeated_digests
        }
    }
}

/// The sentence that tells users what repeats do to the figures above it.
pub fn describe_repeats(repeats: u64) -> String {
    format!(
        "{repeats} of the matches only repeated an earlier one with the same bots in the same \
         seats. Repeats are no new evidence, so they do not narrow the intervals."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_has_the_same_bots_in_the_same_seats_and_the_same_digest() {
        let mut repeats = Repeats::default();
        for (seating, digest) in [([0, 1], "a"), ([0, 1], "b"), ([1, 0], "a"), ([0, 2], "a")] {
            repeats.add(&seating, Play::with_digest(digest));
        }
        assert_eq!(repeats.total(), 0);
        repeats.add(&[0, 1], Play::with_digest("b"));
        repeats.add(&[1, 0], Play::with_digest("a"));
        assert_eq!(Vec::from_iter(repeats.by_table()), [(vec![0, 1], 2)]);
    }

    #[test]
    fn on_a_fixed_map_matches_are_repeats_for_as_long_as_all_end_alike() {
        let mut repeats = Repeats::default();
        for digest in 0..5 {
            repeats.add(&[0, 1], Play { digest, ending: Some(7) });
        }
        assert_eq!(repeats.total(), 4);
        repeats.add(&[0, 1], Play { digest: 5, ending: Some(8) });
        assert_eq!(repeats.total(), 0);
    }
}
