//! All that is counted of a tournament's matches, in whichever order they come.

use std::collections::{BTreeMap, HashMap, HashSet};

use botyard_core::MatchResult;
use botyard_stats::{RatingSamples, Tally, half_points};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::TournamentManifest;
use crate::ReplyTimes;

/// A report lists about this many matches, shared out among the pairs of bots.
const LISTED_MATCHES: usize = 20_000;
const LISTED_TROUBLES: usize = 10;

/// A line of `results.jsonl`.
#[derive(Debug, Serialize, Deserialize)]
pub struct MatchRecord {
    #[serde(rename = "match")]
    pub number: u64,
    pub round: usize,
    /// The matches that share it are one table's, from every seat.
    pub map: u64,
    /// Each seat's place among the entrants.
    pub bots: Vec<usize>,
    #[serde(flatten)]
    pub result: MatchResult,
    pub replay: Option<String>,
    pub replies: Vec<ReplyTimes>,
}

pub struct Results {
    pub manifest: TournamentManifest,
    /// In the order of the entrants.
    pub bots: Vec<EntrantTotals>,
    /// The lower place among the entrants comes first.
    pub duels: BTreeMap<(usize, usize), Duel>,
    pub(super) evidence: RatingSamples,
    played: HashSet<u64>,
    played_in_round: HashMap<usize, u64>,
    merits: HashMap<(usize, usize), RoundScore>,
}

#[derive(Debug, Clone, Default)]
pub struct EntrantTotals {
    pub tally: Tally,
    pub by_seat: BTreeMap<usize, Tally>,
    /// Matches from which it was removed.
    pub faults: u64,
    pub errors: u64,
    pub replies: ReplyTimes,
    /// What went wrong in the first matches where something did.
    pub problems: BTreeMap<u64, String>,
}

/// Two bots' matches with each other, from the first one's side.
#[derive(Debug, Default)]
pub struct Duel {
    pub tally: Tally,
    /// The first ones.
    pub matches: BTreeMap<u64, [SeatResult; 2]>,
}

#[derive(Debug, Clone, Copy)]
pub struct SeatResult {
    pub seat: usize,
    pub rank: usize,
    pub score: u64,
}

/// What a bot made of one round.
#[derive(Debug, Clone, Copy, Default)]
pub struct RoundScore {
    pub half_points: u64,
    pub score: u64,
    opponents: u64,
}

impl RoundScore {
    /// In millionths of what it could have won. A bye counts as all.
    pub(super) fn share(&self) -> u64 {
        (500_000 * self.half_points).checked_div(self.opponents).unwrap_or(1_000_000)
    }
}

impl Results {
    pub fn new(manifest: TournamentManifest) -> Self {
        let bots = vec![EntrantTotals::default(); manifest.entrants.len()];
        let (duels, evidence, played, played_in_round, merits) = Default::default();
        Self { manifest, bots, duels, evidence, played, played_in_round, merits }
    }

    pub fn matches(&self) -> u64 {
        self.played.len() as u64
    }

    pub fn merit(&self, round: usize, bot: usize) -> RoundScore {
        self.merits.get(&(round, bot)).copied().unwrap_or_default()
    }

    pub(super) fn played(&self) -> &HashSet<u64> {
        &self.played
    }

    pub(super) fn played_in(&self, round: usize) -> u64 {
        self.played_in_round.get(&round).copied().unwrap_or(0)
    }

    /// A match that it has already is passed over.
    pub fn add(&mut self, line: &MatchRecord) -> Result<(), String> {
        let (bots, players) = (&line.bots, &line.result.players);
        let is_whole = bots.len() == players.len() && bots.len() == line.replies.len();
        let are_known = bots.iter().all_unique() && bots.iter().all(|&bot| bot < self.bots.len());
        if !(is_whole && are_known) {
            return Err("this is not a match of this tournament".to_owned());
        }
        if self.played.insert(line.number) {
            *self.played_in_round.entry(line.round).or_default() += 1;
            self.add_to_bots(line);
            let seats = Vec::from_iter((0..bots.len()).sorted_by_key(|&seat| bots[seat]));
            seats.iter().tuple_combinations().for_each(|(&a, &b)| self.add_duel(line, [a, b]));
            let ranks = players.iter().map(|player| player.rank);
            self.evidence.add_match(line.map, bots.iter().copied().zip(ranks));
        }
        Ok(())
    }

    fn add_to_bots(&mut self, line: &MatchRecord) {
        let ranks = Vec::from_iter(line.result.players.iter().map(|player| player.rank));
        for (seat, (player, &bot)) in line.result.players.iter().zip(&line.bots).enumerate() {
            let record = &mut self.bots[bot];
            record.tally.add(player.rank, &ranks);
            record.by_seat.entry(seat).or_default().add(player.rank, &ranks);
            record.faults += u64::from(player.status.is_fault());
            record.errors += u64::from(player.errors);
            record.replies.add(line.replies[seat]);
            if player.status.is_fault() || player.errors > 0 {
                let detail = player.detail.clone().unwrap_or_default();
                keep_first(&mut record.problems, line.number, detail, LISTED_TROUBLES);
            }
            self.merits.entry((line.round, bot)).or_default().score += player.score;
        }
    }

    fn add_duel(&mut self, line: &MatchRecord, seats: [usize; 2]) {
        let [a, b] = seats.map(|seat| {
            let player = &line.result.players[seat];
            SeatResult { seat, rank: player.rank, score: player.score }
        });
        for (own, other) in [(a, b), (b, a)] {
            let merit = self.merits.entry((line.round, line.bots[own.seat])).or_default();
            merit.half_points += u64::from(half_points(own.rank, other.rank));
            merit.opponents += 1;
        }
        let most = (2 * LISTED_MATCHES / self.bots.len().pow(2)).clamp(20, 500);
        let duel = self.duels.entry((line.bots[a.seat], line.bots[b.seat])).or_default();
        duel.tally.add_duel(a.rank, b.rank);
        keep_first(&mut duel.matches, line.number, [a, b], most);
    }
}

fn keep_first<T>(kept: &mut BTreeMap<u64, T>, number: u64, item: T, most: usize) {
    kept.insert(number, item);
    if kept.len() > most {
        kept.pop_last();
    }
}
