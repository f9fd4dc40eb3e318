//! Who of the waiting bots plays whom, and in which seats.
//!
//! Bots that leave a table together come back together. So a table whose bots have met more often
//! than is usual for them waits a little, for bots from other tables.

use std::collections::HashMap;
use std::time::Duration;

use botyard_core::{Rng, Seed};
use botyard_stats::Estimate;
use botyard_stats::pairing::{Contender, ladder_table, shuffle};

/// How many of the longest-waiting bots a table is sought for.
const FIRST_IN_LINE: usize = 8;
/// The opponents come from the front of a long queue, so that all bots play about equally often.
const MOST_SPARE_BOTS: usize = 8;
const TABLES_DRAWN: usize = 16;
const SEATINGS_DRAWN: usize = 32;
/// A table is stale from this many meetings too many, on average.
const STALE: f64 = 0.5;
const UNRATED: Estimate = Estimate { value: 1500.0, low: 800.0, high: 2200.0 };

/// How long a bot may be kept waiting for other opponents. Within the length of its own match,
/// another table is likely to end.
pub fn patience_after(match_length: Duration) -> Duration {
    match_length.clamp(Duration::from_millis(200), Duration::from_secs(30))
}

/// A bot that can be seated now.
pub struct Candidate<'a> {
    pub name: &'a str,
    pub rating: Option<Estimate>,
    /// Whether it has patience left.
    pub can_wait: bool,
}

/// Pairs a host's bots, and remembers whom each has met and where it has sat.
pub struct Matchmaker {
    /// How many bots from the queue fill a table.
    seats: usize,
    histories: HashMap<String, History>,
    rng: Rng,
}

/// The counts of one bot's matches in this run.
#[derive(Default)]
struct History {
    by_opponent: HashMap<String, u32>,
    /// By the bot in the next seat. The first seat follows the last.
    by_neighbour: HashMap<String, u32>,
    by_seat: HashMap<usize, u32>,
}

impl Matchmaker {
    pub fn new(seats: usize, seed: Seed) -> Self {
        Self { seats, histories: HashMap::new(), rng: Rng::new(seed, "tables") }
    }

    /// Gives the next table, as indices into `waiting`, which has the longest-waiting bot first.
    /// `expected` are the bots that are playing, or have only just finished.
    pub fn choose(&mut self, waiting: &[Candidate], expected: &[&str]) -> Option<Vec<usize>> {
        let first_in_line = waiting.get(..self.seats)?;
        let is_new = |bot: &Candidate| !self.histories.contains_key(bot.name);
        if self.seats == 1 || first_in_line.iter().all(is_new) {
            return Some((0..self.seats).collect());
        }
        let names = waiting.iter().map(|bot| bot.name);
        let everyone = Vec::from_iter(names.chain(expected.iter().copied()));
        let waiting = &waiting[..waiting.len().min(self.seats + MOST_SPARE_BOTS)];
        let usual = Vec::from_iter(waiting.iter().map(|bot| self.usual_meetings(bot, &everyone)));
        for (first, bot) in waiting.iter().enumerate().take(FIRST_IN_LINE) {
            let (staleness, table) = self.freshest_table(first, waiting, &usual)?;
            if staleness < STALE || !bot.can_wait || expected.is_empty() {
                return Some(table);
            }
        }
        None
    }

    /// Draws tables for one bot as a ladder does, until one is not stale.
    fn freshest_table(
        &mut self,
        first: usize,
        waiting: &[Candidate],
        usual: &[u32],
    ) -> Option<(f64, Vec<usize>)> {
        let mut all = Vec::new();
        for (bot, candidate) in waiting.iter().enumerate() {
            let Estimate { value: rating, high, .. } = candidate.rating.unwrap_or(UNRATED);
            let is_due = bot == first;
            all.push(Contender { bot, rating, margin: high - rating, is_due, last_seated: 0 });
        }
        let meetings = |other: &Contender| self.meetings(&waiting[first], waiting[other.bot].name);
        let mut seldom_met = all.clone();
        seldom_met.retain(|other| meetings(other) <= usual[first]);

        let mut best: Option<(f64, Vec<usize>)> = None;
        for draw in 0..TABLES_DRAWN {
            let is_narrow = draw % 2 == 0 && seldom_met.len() >= self.seats;
            let contenders = if is_narrow { &seldom_met } else { &all };
            let table = ladder_table(contenders, self.seats, &mut self.rng)?;
            let staleness = self.staleness(&table, waiting, usual);
            if staleness < STALE {
                return Some((staleness, table));
            }
            if best.as_ref().is_none_or(|(least, _)| staleness < *least) {
                best = Some((staleness, table));
            }
        }
        best
    }

    /// How much more often than usual the table's bots have met each other, on average.
    fn staleness(&self, table: &[usize], waiting: &[Candidate], usual: &[u32]) -> f64 {
        let excess = |&bot: &usize| {
            let meetings = |&other: &usize| self.meetings(&waiting[bot], waiting[other].name);
            let mean = f64::from(table.iter().map(meetings).sum::<u32>()) / (self.seats - 1) as f64;
            (mean - f64::from(usual[bot])).max(0.0)
        };
        table.iter().map(excess).sum::<f64>() / self.seats as f64
    }

    /// The median of a bot's meetings with the others, which a latecomer hardly moves.
    fn usual_meetings(&self, bot: &Candidate, everyone: &[&str]) -> u32 {
        let others = everyone.iter().filter(|&&other| other != bot.name);
        let mut counts = Vec::from_iter(others.map(|other| self.meetings(bot, other)));
        let middle = (counts.len() - 1) / 2;
        *counts.select_nth_unstable(middle).1
    }

    fn meetings(&self, bot: &Candidate, other: &str) -> u32 {
        let count = self.histories.get(bot.name).and_then(|history| history.by_opponent.get(other));
        count.copied().unwrap_or(0)
    }

    /// Gives a table's bots the seats and the neighbours that they have had least, and remembers
    /// the match. Among seatings that are equally good, the given order stays.
    pub fn arrange<'a>(&mut self, names: &[&'a str]) -> Vec<&'a str> {
        let mut best = names.to_vec();
        let mut least = self.repetitions(&best);
        let mut drawn = best.clone();
        for _ in 0..SEATINGS_DRAWN {
            shuffle(&mut drawn, &mut self.rng);
            let repetitions = self.repetitions(&drawn);
            if repetitions < least {
                least = repetitions;
                best.clone_from(&drawn);
            }
        }
        self.remember(&best);
        best
    }

    /// How often the bots have had these seats and these neighbours.
    fn repetitions(&self, seating: &[&str]) -> u32 {
        let mut total = 0;
        for (seat, name) in seating.iter().enumerate() {
            let Some(history) = self.histories.get(*name) else { continue };
            let neighbour = seating[(seat + 1) % seating.len()];
            total += history.by_seat.get(&seat).unwrap_or(&0);
            total += history.by_neighbour.get(neighbour).unwrap_or(&0);
        }
        total
    }

    fn remember(&mut self, seating: &[&str]) {
        for (seat, &name) in seating.iter().enumerate() {
            let history = self.histories.entry(name.to_owned()).or_default();
            let neighbour = seating[(seat + 1) % seating.len()];
            *history.by_seat.entry(seat).or_default() += 1;
            *history.by_neighbour.entry(neighbour.to_owned()).or_default() += 1;
            for &other in seating.iter().filter(|&&other| other != name) {
                *history.by_opponent.entry(other.to_owned()).or_default() += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests;
