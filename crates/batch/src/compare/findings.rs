//! What a comparison has found so far.

use botyard_core::Seed;
use botyard_stats::sprt::{Bounds, Pairs, Verdict};
use botyard_stats::{Play, Repeats, SeatResult, Tally, half_points};
use serde::Serialize;

use super::pairing::{NEW, OLD, PairedMatch, Pairing};

const LISTED_WORST_MAPS: usize = 5;
/// A comparison ends after this many pairs in a row, for each opponent, that only repeat matches.
const MOST_REPEATED_PAIRS: u64 = 20;

/// The pairs that a comparison has counted, and what follows from them.
pub struct Findings {
    pub pairs: Pairs,
    pub verdict: Verdict,
    /// The maps where the newer bot did worst, the worst first.
    pub worst: Vec<WorstMap>,
    /// How often the newer and the older bot were removed from a match.
    pub faults: [u64; 2],
    pub was_interrupted: bool,
    pairing: Pairing,
    is_map_fixed: bool,
    repeats: Repeats,
    /// The number of pairs since the latest one that had a new match.
    repeated_pairs_in_a_row: u64,
}

/// How the newer bot did on one of its worst maps.
#[derive(Debug, Clone, Serialize)]
pub struct WorstMap {
    /// The newer bot's points minus the older bot's.
    pub points: f64,
    /// The newer bot's score minus the older bot's.
    pub score: i64,
    pub seed: Seed,
    /// The seats of the newer bot's worse match, as indices into the comparison's bots.
    #[serde(skip)]
    pub seats: [usize; 2],
}

impl Findings {
    pub(super) fn new(pairing: Pairing, is_map_fixed: bool) -> Self {
        let pairs = match pairing {
            Pairing::HeadToHead => Pairs::head_to_head(),
            Pairing::AgainstOthers { .. } => Pairs::against_others(),
        };
        Self {
            pairs,
            verdict: Verdict::Undecided,
            worst: Vec::new(),
            faults: [0; 2],
            was_interrupted: false,
            pairing,
            is_map_fixed,
            repeats: Repeats::default(),
            repeated_pairs_in_a_row: 0,
        }
    }

    /// The number of matches that only repeat another.
    pub fn repeats(&self) -> u64 {
        self.repeats.total()
    }

    /// The number of matches that are no repeats.
    pub fn different_matches(&self) -> u64 {
        self.matches() - self.repeats()
    }

    /// Whether the bots have stopped playing new matches, so that more pairs would tell nothing.
    pub fn only_repeats_are_left(&self) -> bool {
        self.repeated_pairs_in_a_row >= MOST_REPEATED_PAIRS * self.pairing.opponents()
    }

    fn matches(&self) -> u64 {
        self.pairs.total() * self.pairing.matches_in_a_pair()
    }

    pub(super) fn add(&mut self, pair: &[PairedMatch], bounds: Bounds) {
        let new = tally_of(NEW, pair);
        let old = tally_of(OLD, pair);
        let outcome = match self.pairing {
            Pairing::HeadToHead => new.half_points(),
            Pairing::AgainstOthers { .. } => 4 + new.half_points() - old.half_points(),
        };
        let different_before = self.different_matches();
        self.pairs.add(outcome as u32);
        for PairedMatch { seats, result } in pair {
            self.repeats.add(seats, Play::of(result, self.is_map_fixed));
        }
        let different = self.different_matches();
        self.pairs.set_share_of_new_matches(different as f64 / self.matches() as f64);
        self.verdict = self.pairs.verdict(bounds);
        self.faults[NEW] += new.faults;
        self.faults[OLD] += old.faults;
        if different == different_before {
            self.repeated_pairs_in_a_row += 1;
            return;
        }
        self.repeated_pairs_in_a_row = 0;

        self.worst.push(WorstMap {
            points: (new.half_points() as f64 - old.half_points() as f64) / 2.0,
            score: new.total_score() - old.total_score(),
            seed: pair[0].result.seed,
            seats: seats_of_worse_match(pair),
        });
        self.worst.sort_by(|left, right| {
            left.points.total_cmp(&right.points).then(left.score.cmp(&right.score))
        });
        self.worst.truncate(LISTED_WORST_MAPS);
    }
}

/// How `bot` and its opponent did in a match, or `None` if `bot` did not play in it.
fn own_and_other(bot: usize, paired: &PairedMatch) -> Option<[SeatResult; 2]> {
    let seat = paired.seats.iter().position(|&seated| seated == bot)?;
    Some([seat, 1 - seat].map(|seat| SeatResult::from(&paired.result.players[seat])))
}

fn tally_of(bot: usize, pair: &[PairedMatch]) -> Tally {
    let mut tally = Tally::default();
    for [own, other] in pair.iter().filter_map(|paired| own_and_other(bot, paired)) {
        tally.add(own, &[own.rank, other.rank]);
    }
    tally
}

/// The newer bot's worse match is the one with fewer points, and then with the smaller lead.
fn seats_of_worse_match(pair: &[PairedMatch]) -> [usize; 2] {
    let sort_keys = pair.iter().filter_map(|paired| {
        let [own, other] = own_and_other(NEW, paired)?;
        Some((half_points(own.rank, other.rank), own.score - other.score, paired.seats))
    });
    let (.., seats) = sort_keys.min().expect("the newer bot plays in every pair");
    seats
}

#[cfg(test)]
mod tests {
    use botyard_core::{Ranking, Status};
    use botyard_stats::sprt::Model;

    use super::*;
    use crate::examples::played_match;

    const BOUNDS: Bounds = Bounds { elo0: 0.0, elo1: 10.0, model: Model::Normalised };

    /// The first pair of a comparison, with the ranks of each match in seat order.
    fn pair(pairing: Pairing, matches: &[[usize; 2]]) -> Vec<PairedMatch> {
        let paired = |(id, ranks): (u64, &[usize; 2])| PairedMatch {
            seats: pairing.seats(id),
            result: played_match(ranks).result,
        };
        (0..).zip(matches).map(paired).collect()
    }

    #[test]
    fn a_map_that_the_first_seat_always_wins_is_an_even_pair() {
        let mut findings = Findings::new(Pairing::HeadToHead, false);
        findings.add(&pair(Pairing::HeadToHead, &[[1, 2], [1, 2]]), BOUNDS);
        assert_eq!(findings.pairs.counts(), [0, 0, 1, 0, 0]);
        assert_eq!(findings.worst[0].seats, [OLD, NEW]);
    }

    #[test]
    fn against_a_third_bot_only_the_difference_counts() {
        let pairing = Pairing::of(3);
        let mut findings = Findings::new(pairing, false);
        // The newer bot wins both of its matches, and the older one wins one.
        findings.add(&pair(pairing, &[[1, 2], [2, 1], [1, 2], [1, 2]]), BOUNDS);
        assert_eq!(findings.pairs.counts(), [0, 0, 0, 0, 0, 0, 1, 0, 0]);
        assert_eq!(findings.worst[0].points, 1.0);
    }

    #[test]
    fn one_pair_over_and_over_counts_once_and_ends_the_comparison() {
        let won_twice = pair(Pairing::HeadToHead, &[[1, 2], [2, 1]]);
        let mut findings = Findings::new(Pairing::HeadToHead, false);
        findings.add(&won_twice, BOUNDS);
        let first_lead = findings.pairs.lead();
        while !findings.only_repeats_are_left() {
            findings.add(&won_twice, BOUNDS);
        }
        assert_eq!(findings.verdict, Verdict::Undecided);
        assert_eq!(findings.pairs.lead(), first_lead);
        assert_eq!([findings.different_matches(), findings.repeats()], [2, 40]);
        assert_eq!(findings.worst.len(), 1);
    }

    #[test]
    fn on_a_fixed_map_matches_that_differ_only_in_a_tie_break_are_no_repeats() {
        let mut findings = Findings::new(Pairing::HeadToHead, true);
        for damage in 1..=3 {
            let mut pair = pair(Pairing::HeadToHead, &[[1, 2], [1, 2]]);
            for paired in &mut pair {
                paired.result.digest = damage.to_string();
                paired.result.explain(Ranking::new([0, 0]).by("damage", [damage, 0]));
            }
            findings.add(&pair, BOUNDS);
        }
        assert_eq!(findings.repeats(), 0);
    }

    #[test]
    fn a_fault_counts_for_the_bot_in_that_seat() {
        let mut findings = Findings::new(Pairing::HeadToHead, false);
        let mut pair = pair(Pairing::HeadToHead, &[[1, 2], [2, 1]]);
        pair[1].result.players[0].status = Status::Crashed;
        findings.add(&pair, BOUNDS);
        assert_eq!(findings.faults, [0, 1]);
    }

    #[test]
    fn the_five_worst_maps_are_kept_with_the_worst_first() {
        let mut findings = Findings::new(Pairing::HeadToHead, false);
        for older_bots_score in [3, 9, 1, 7, 5, 8, 2] {
            let mut pair = pair(Pairing::HeadToHead, &[[2, 1], [1, 2]]);
            pair[0].result.players[1].score = older_bots_score;
            pair[0].result.digest = older_bots_score.to_string();
            findings.add(&pair, BOUNDS);
        }
        let scores = Vec::from_iter(findings.worst.iter().map(|map| map.score));
        assert_eq!(scores, [-9, -8, -7, -5, -3]);
    }
}
