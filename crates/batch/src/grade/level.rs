//! The matches of one bot against one opponent, and what they say.

use std::collections::{BTreeMap, HashMap};

use botyard_stats::PassMark;
use serde::{Deserialize, Serialize};

use crate::ProblemKind;
use crate::tournament::{EntrantTotals, MatchRecord};

/// The number that a record has for the student's bot. Its opponent's is 1.
pub const STUDENT: usize = 0;

/// The hashes of a submission and of its opponent.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pairing {
    pub submission: String,
    pub opponent: String,
}

/// One match of a pairing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixture {
    pub map: u64,
    /// The seat of the student's bot.
    pub seat: usize,
}

/// A line of a grading's `results.jsonl`.
#[derive(Debug, Serialize, Deserialize)]
pub struct GradedMatch {
    #[serde(flatten)]
    pub pairing: Pairing,
    #[serde(flatten)]
    pub record: MatchRecord,
}

/// All the matches that a grading's folder holds.
pub struct Matches {
    seats: usize,
    by_pairing: HashMap<Pairing, BTreeMap<Fixture, MatchRecord>>,
    last_number: u64,
}

/// A bot's result against one opponent.
pub struct Level<'a> {
    pub maps: u64,
    pub totals: EntrantTotals,
    pub is_passed: bool,
    /// Whether luck may have decided, even after the most maps.
    pub is_close: bool,
    /// Whether the bot never moved, while its opponent did. That passes no level.
    pub is_idle: bool,
    /// The matches that count, each with the seat of the student's bot.
    pub matches: Vec<(usize, &'a MatchRecord)>,
}

impl Level<'_> {
    pub(super) fn removals_of_the_opponent(&self) -> usize {
        let has_removal = |&&(seat, record): &&(usize, &MatchRecord)| {
            let mut others = record.result.players.iter().filter(|player| player.seat != seat);
            others.any(|player| player.status.is_fault())
        };
        self.matches.iter().filter(has_removal).count()
    }

    /// Its share of the points. It is rounded down, so that no failure shows as the pass mark.
    pub fn percent(&self) -> f64 {
        let tally = self.totals.tally;
        (500 * tally.half_points() / tally.opponents().max(1)) as f64 / 10.0
    }
}

/// The matches that are to be played before a level has a result.
pub struct Unplayed(pub Vec<Fixture>);

impl Matches {
    pub fn new(seats: usize) -> Self {
        Self { seats, by_pairing: HashMap::new(), last_number: 0 }
    }

    pub fn next_number(&self) -> u64 {
        self.last_number + 1
    }

    pub fn add(&mut self, graded: GradedMatch) -> Result<(), &'static str> {
        let GradedMatch { pairing, record } = graded;
        let counts = [record.bots.len(), record.result.players.len(), record.replies.len()];
        let seat = record.bots.iter().position(|&bot| bot == STUDENT);
        let (Some(seat), true) = (seat, counts == [self.seats; 3]) else {
            return Err("this is not a match of this grading");
        };
        self.last_number = self.last_number.max(record.number);
        let fixture = Fixture { map: record.map, seat };
        self.by_pairing.entry(pairing).or_default().insert(fixture, record);
        Ok(())
    }

    /// Only the maps that the mark asks for count. So a result does not depend on what earlier
    /// runs with other marks have played.
    pub fn level(&self, pairing: &Pairing, mark: PassMark) -> Result<Level<'_>, Unplayed> {
        let mut maps = mark.first_maps;
        loop {
            let matches = self.on_maps(pairing, maps)?;
            let totals = totals_of(&matches);
            let tally = &totals.tally;
            // Where standing still often draws, luck would pass a bot that does nothing.
            let is_idle = matches.iter().all(|&(seat, record)| is_idle_alone(record, seat));
            if !is_idle && let Some(more) = mark.next_maps(tally, maps) {
                maps = more;
                continue;
            }
            let is_passed = !is_idle && mark.is_reached_by(tally);
            let is_close = !is_idle && mark.is_close(tally, maps);
            return Ok(Level { maps, totals, is_passed, is_close, is_idle, matches });
        }
    }

    fn on_maps(
        &self,
        pairing: &Pairing,
        maps: u64,
    ) -> Result<Vec<(usize, &MatchRecord)>, Unplayed> {
        let stored = self.by_pairing.get(pairing);
        let mut played = Vec::new();
        let mut unplayed = Vec::new();
        for map in 0..maps {
            for seat in 0..self.seats {
                let fixture = Fixture { map, seat };
                match stored.and_then(|stored| stored.get(&fixture)) {
                    Some(record) => played.push((seat, record)),
                    None => unplayed.push(fixture),
                }
            }
        }
        if unplayed.is_empty() { Ok(played) } else { Err(Unplayed(unplayed)) }
    }
}

fn is_idle_alone(record: &MatchRecord, seat: usize) -> bool {
    let idle = record.problems.iter().filter(|problem| problem.kind == ProblemKind::Idle);
    idle.map(|problem| problem.seat).eq([seat])
}

/// Counts these matches, in each of which the bot has had the seat that stands beside it.
pub fn totals_of<'a>(
    matches: impl IntoIterator<Item = &'a (usize, &'a MatchRecord)>,
) -> EntrantTotals {
    let mut totals = EntrantTotals::default();
    for &(seat, record) in matches {
        let ranks = Vec::from_iter(record.result.players.iter().map(|player| player.rank));
        totals.add(record, seat, &ranks);
    }
    totals
}
