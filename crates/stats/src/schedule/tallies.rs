//! The results that the next round's tables depend on.

use std::collections::HashMap;

use crate::{SeatResult, Tally};

/// How each bot has done in each round.
#[derive(Debug, Default)]
pub struct RoundTallies {
    matches_by_round: HashMap<usize, u64>,
    by_round_and_bot: HashMap<(usize, usize), Tally>,
}

impl RoundTallies {
    /// Counts a match, with the bot and the result of each seat.
    pub fn add(&mut self, round: usize, bots: &[usize], seats: &[SeatResult]) {
        *self.matches_by_round.entry(round).or_default() += 1;
        let ranks = Vec::from_iter(seats.iter().map(|seat| seat.rank));
        for (&bot, &seat) in bots.iter().zip(seats) {
            self.by_round_and_bot.entry((round, bot)).or_default().add(seat, &ranks);
        }
    }

    /// The number of matches that have been played in a round.
    pub fn matches_in(&self, round: usize) -> u64 {
        self.matches_by_round.get(&round).copied().unwrap_or(0)
    }

    /// A bot's tally in one round.
    pub fn of(&self, round: usize, bot: usize) -> Tally {
        self.by_round_and_bot.get(&(round, bot)).copied().unwrap_or_default()
    }
}
