//! Who plays in each match of a comparison, and in which order the results count.

use std::collections::BTreeMap;

use botyard_core::MatchResult;

/// The newer bot's index among a comparison's bots.
pub const NEW: usize = 0;
/// The older bot's index among a comparison's bots. Any other opponents follow it.
pub const OLD: usize = 1;

/// Whom the two bots play. A pair is all the matches on one map.
#[derive(Debug, Clone, Copy)]
pub enum Pairing {
    /// They play each other, from both seats.
    HeadToHead,
    /// Each plays the same opponent from both seats. The opponents take turns, pair by pair.
    AgainstOthers { opponents: u64 },
}

impl Pairing {
    /// The pairing for this many bots in all.
    pub fn of(bots: usize) -> Self {
        match bots {
            2 => Self::HeadToHead,
            _ => Self::AgainstOthers { opponents: bots as u64 - 2 },
        }
    }

    /// The number of opponents that the newer bot meets in turn.
    pub fn opponents(self) -> u64 {
        match self {
            Self::HeadToHead => 1,
            Self::AgainstOthers { opponents } => opponents,
        }
    }

    pub fn matches_in_a_pair(self) -> u64 {
        match self {
            Self::HeadToHead => 2,
            Self::AgainstOthers { .. } => 4,
        }
    }

    /// The bot in each seat of the match with this id. Ids count from 0.
    pub fn seats(self, id: u64) -> [usize; 2] {
        let mut seats = match self {
            Self::HeadToHead => [NEW, OLD],
            Self::AgainstOthers { opponents } => {
                let compared = if id % 4 < 2 { NEW } else { OLD };
                let opponent = id / 4 % opponents;
                [compared, OLD + 1 + opponent as usize]
            }
        };
        if id % 2 == 1 {
            seats.reverse();
        }
        seats
    }
}

/// One match of a pair.
pub struct PairedMatch {
    /// The bot in each seat.
    pub seats: [usize; 2],
    pub result: MatchResult,
}

/// Puts results back into the order of their pairs. Quick matches come back first, and counting
/// them first would bias the test.
pub struct PairQueue {
    pairing: Pairing,
    /// The results that have come back, by id. A match that could not be played has `None`.
    waiting: BTreeMap<u64, Option<MatchResult>>,
    /// The id of the next pair's first match.
    next_id: u64,
}

impl PairQueue {
    pub fn new(pairing: Pairing) -> Self {
        Self { pairing, waiting: BTreeMap::new(), next_id: 0 }
    }

    pub fn insert(&mut self, id: u64, result: Option<MatchResult>) {
        self.waiting.insert(id, result);
    }

    /// The next pair, once all its matches are back. A pair with an unplayed match is skipped.
    pub fn next_pair(&mut self) -> Option<Vec<PairedMatch>> {
        let size = self.pairing.matches_in_a_pair();
        loop {
            let ids = self.next_id..self.next_id + size;
            if !ids.clone().all(|id| self.waiting.contains_key(&id)) {
                return None;
            }
            self.next_id = ids.end;
            let mut pair = Vec::new();
            for id in ids {
                if let Some(result) = self.waiting.remove(&id).flatten() {
                    pair.push(PairedMatch { seats: self.pairing.seats(id), result });
                }
            }
            if pair.len() as u64 == size {
                return Some(pair);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::Seed;

    use super::*;
    use crate::examples::played_match;

    fn seatings(bots: usize, matches: u64) -> Vec<[usize; 2]> {
        (0..matches).map(|id| Pairing::of(bots).seats(id)).collect()
    }

    #[test]
    fn two_bots_play_each_other_from_both_seats() {
        assert_eq!(seatings(2, 4), [[NEW, OLD], [OLD, NEW], [NEW, OLD], [OLD, NEW]]);
    }

    #[test]
    fn both_bots_play_one_opponent_from_both_seats_and_opponents_take_turns() {
        let seatings = seatings(4, 12);
        assert_eq!(seatings[..4], [[NEW, 2], [2, NEW], [OLD, 2], [2, OLD]]);
        assert_eq!(seatings[4..8], [[NEW, 3], [3, NEW], [OLD, 3], [3, OLD]]);
        assert_eq!(seatings[8..], seatings[..4]);
    }

    /// Gives the queue a result whose seed is its id.
    fn finish(queue: &mut PairQueue, id: u64) {
        queue.insert(id, Some(MatchResult { seed: Seed(id), ..played_match(&[1, 2]).result }));
    }

    fn next_ids(queue: &mut PairQueue) -> Option<Vec<u64>> {
        Some(queue.next_pair()?.iter().map(|paired| paired.result.seed.0).collect())
    }

    #[test]
    fn a_quick_pair_waits_for_the_pairs_before_it() {
        let mut queue = PairQueue::new(Pairing::HeadToHead);
        for id in [3, 2, 0] {
            finish(&mut queue, id);
        }
        assert_eq!(next_ids(&mut queue), None);
        finish(&mut queue, 1);
        assert_eq!(next_ids(&mut queue), Some(vec![0, 1]));
        assert_eq!(next_ids(&mut queue), Some(vec![2, 3]));
    }

    #[test]
    fn a_pair_with_an_unplayed_match_does_not_count() {
        let mut queue = PairQueue::new(Pairing::HeadToHead);
        queue.insert(0, None);
        for id in [1, 2, 3] {
            finish(&mut queue, id);
        }
        assert_eq!(next_ids(&mut queue), Some(vec![2, 3]));
    }
}
