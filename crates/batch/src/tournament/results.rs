//! All that is counted of a tournament's matches, in whichever order they come.

use std::collections::{BTreeMap, HashSet};

use botyard_core::Criterion;
use botyard_stats::schedule::{RoundTallies, Schedule};
use botyard_stats::{Play, RatedMatch, RatingSamples, SeatResult, Tally};
use itertools::Itertools;

use super::{EntrantTotals, MatchRecord, TournamentManifest};
use crate::ForeignMatch;

/// A report lists about this many matches, shared out among the pairs of bots.
const LISTED_MATCHES: usize = 20_000;

/// A tournament with the totals of the matches that it has played so far.
pub struct Results {
    pub manifest: TournamentManifest,
    /// Each entrant's totals, in the order of the entrants.
    pub bots: Vec<EntrantTotals>,
    /// The pairs of bots that have met, by their indices among the entrants, the lower first.
    pub duels: BTreeMap<(usize, usize), Duel>,
    pub(super) samples: RatingSamples,
    /// The numbers of the matches that have been counted.
    played: HashSet<u64>,
    rounds: RoundTallies,
}

/// Two bots' matches with each other, counted as if nobody else had played in them.
#[derive(Debug, Default)]
pub struct Duel {
    /// The first bot's tally against the second.
    pub tally: Tally,
    /// The second bot's tally against the first.
    reverse_tally: Tally,
    /// How both bots did in their first matches, by the matches' numbers.
    pub matches: BTreeMap<u64, DuelMatch>,
}

/// How two bots did in one match.
#[derive(Debug)]
pub struct DuelMatch {
    pub round: usize,
    /// The number of bots in the match.
    pub players: usize,
    pub seats: [SeatResult; 2],
    /// The criterion that put one ahead of the other, with only their two values.
    pub decided_by: Option<Criterion>,
}

impl Results {
    pub fn new(manifest: TournamentManifest) -> Self {
        Self {
            bots: vec![EntrantTotals::default(); manifest.entrants.len()],
            samples: manifest.plan().empty_samples(),
            manifest,
            duels: BTreeMap::new(),
            played: HashSet::new(),
            rounds: RoundTallies::default(),
        }
    }

    /// The number of matches that have been played.
    pub fn matches(&self) -> u64 {
        self.played.len() as u64
    }

    /// A bot's tally in one round.
    pub fn round_tally(&self, round: usize, bot: usize) -> Tally {
        self.rounds.of(round, bot)
    }

    /// Which matches the tournament has, as far as these results tell.
    pub fn schedule(&self) -> Schedule<'_> {
        Schedule { plan: self.manifest.plan(), tallies: &self.rounds }
    }

    /// The number of matches that the tournament has when it is over.
    pub fn matches_in_all(&self) -> u64 {
        self.schedule().matches_in_all()
    }

    /// One bot's tally against another, or `None` if they have not met.
    pub fn head_to_head(&self, own: usize, other: usize) -> Option<Tally> {
        let duel = self.duels.get(&(own.min(other), own.max(other)))?;
        Some(if own < other { duel.tally } else { duel.reverse_tally })
    }

    pub(super) fn played(&self) -> &HashSet<u64> {
        &self.played
    }

    /// Counts a match, unless it has been counted before.
    pub fn add(&mut self, record: &MatchRecord) -> Result<(), ForeignMatch> {
        let bots = &record.bots;
        let players = &record.result.players;
        let is_whole = bots.len() == players.len() && bots.len() == record.replies.len();
        let are_known = bots.iter().all_unique() && bots.iter().all(|&bot| bot < self.bots.len());
        if !(is_whole && are_known) {
            return Err(ForeignMatch);
        }
        if !self.played.insert(record.number) {
            return Ok(());
        }
        let ranks = Vec::from_iter(players.iter().map(|player| player.rank));
        for (seat, &bot) in bots.iter().enumerate() {
            self.bots[bot].add(record, seat, &ranks);
        }
        let seats = Vec::from_iter(players.iter().map(SeatResult::from));
        self.rounds.add(record.round, bots, &seats);
        let seats_by_entrant = (0..bots.len()).sorted_by_key(|&seat| bots[seat]);
        for (first, second) in seats_by_entrant.tuple_combinations() {
            self.add_to_duel(record, [first, second]);
        }
        let is_map_fixed = self.manifest.config.map.is_some();
        let play = Some(Play::of(&record.result, is_map_fixed));
        self.samples.add_match(record.map, RatedMatch { bots: bots.clone(), ranks, play });
        Ok(())
    }

    fn add_to_duel(&mut self, record: &MatchRecord, seats: [usize; 2]) {
        let [first, second] = seats.map(|seat| SeatResult::from(&record.result.players[seat]));
        let bots = seats.map(|seat| record.bots[seat]);
        let ranks = [first.rank, second.rank];
        let most_listed = (2 * LISTED_MATCHES / self.bots.len().pow(2)).clamp(20, 500);
        let duel = self.duels.entry(bots.into()).or_default();
        duel.tally.add(first, &ranks);
        duel.reverse_tally.add(second, &ranks);
        let decided_by = Criterion::deciding(&record.result.ranked_by, first.seat, second.seat);
        let decided_by = decided_by.map(|criterion| Criterion {
            by: criterion.by.clone(),
            values: vec![criterion.value(first.seat), criterion.value(second.seat)],
        });
        let players = record.bots.len();
        let listed = DuelMatch { round: record.round, players, seats: [first, second], decided_by };
        duel.matches.insert(record.number, listed);
        if duel.matches.len() > most_listed {
            duel.matches.pop_last();
        }
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::Status;
    use botyard_stats::schedule::Fixture;
    use serde_json::json;

    use super::*;
    use crate::tournament::examples::{config, finish, record, unplayed};
    use crate::tournament::{System, TournamentConfig};

    fn first_match(bots: &[usize], ranks: &[usize]) -> MatchRecord {
        record(1, Fixture { number: 1, map: 1, bots: bots.to_vec() }, ranks)
    }

    #[test]
    fn neither_the_order_of_the_records_nor_a_repeat_changes_the_summary() {
        let mut in_order = unplayed(config(System::Swiss), 5);
        let records = finish(&mut in_order);
        let mut shuffled = unplayed(config(System::Swiss), 5);
        for record in records.iter().rev().chain(&records) {
            shuffled.add(record).unwrap();
        }
        assert_eq!(json!(shuffled.summary()), json!(in_order.summary()));
    }

    #[test]
    fn second_of_three_loses_the_match_and_wins_the_duel_with_the_third() {
        let mut results = unplayed(config(System::RoundRobin), 3);
        results.add(&first_match(&[2, 0, 1], &[2, 3, 1])).unwrap();
        assert_eq!(results.bots[2].tally.losses, 1);
        assert_eq!(results.bots[2].by_seat[&0].losses, 1);
        assert_eq!(results.head_to_head(2, 0).unwrap().wins, 1);
        assert_eq!(results.head_to_head(0, 2).unwrap().losses, 1);
    }

    #[test]
    fn a_removed_bot_has_a_fault_and_a_problem() {
        let mut results = unplayed(config(System::RoundRobin), 2);
        let mut record = first_match(&[1, 0], &[2, 1]);
        record.result.players[0].status = Status::Crashed;
        record.result.players[0].detail = Some("it exited".to_owned());
        results.add(&record).unwrap();
        assert_eq!(results.bots[1].tally.faults, 1);
        let problems = json!([{"name": "bot-1", "match": 1, "detail": "it exited"}]);
        assert_eq!(json!(results.summary().problems), problems);
    }

    #[test]
    fn a_withdrawn_bot_has_no_seat_and_the_tables_shrink_if_they_must() {
        let mut results = unplayed(TournamentConfig { seats: 3, ..config(System::Swiss) }, 3);
        results.manifest.entrants[1].withdrawn = Some("it does not build".to_owned());
        assert_eq!(results.schedule().rounds()[0].tables, [[0, 2]]);
    }

    #[test]
    fn a_record_whose_seats_do_not_fit_is_refused() {
        let mut results = unplayed(config(System::RoundRobin), 2);
        let unknown_bot = first_match(&[0, 2], &[1, 2]);
        let one_bot_twice = first_match(&[0, 0], &[1, 2]);
        let seat_without_bot = first_match(&[0, 1], &[1, 2, 3]);
        for record in [unknown_bot, one_bot_twice, seat_without_bot] {
            assert!(results.add(&record).is_err());
        }
        assert_eq!(results.matches(), 0);
    }
}
