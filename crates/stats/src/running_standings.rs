//! Standings that grow match by match, for bots that come and go under their names.

use std::collections::BTreeMap;

use botyard_core::{MatchResult, ranks};

use crate::{Estimate, Play, RatedMatch, RatingSamples, Standing, Tally};

/// The time of a fit grows with the cube of this. Bots that come later have no rating.
const MOST_RATED_BOTS: usize = 1000;

/// The tally and the rating of every bot that has played, as a host keeps them.
#[derive(Debug)]
pub struct RunningStandings {
    bots: BTreeMap<String, CountedBot>,
    is_map_fixed: bool,
    samples: RatingSamples,
    /// The outcome of the latest fit, by the bots' numbers.
    ratings: BTreeMap<usize, Estimate>,
    are_ratings_behind: bool,
}

/// A bot that has played. The bots are numbered in the order of their first matches.
#[derive(Debug)]
struct CountedBot {
    number: usize,
    tally: Tally,
}

impl RunningStandings {
    pub fn new(is_map_fixed: bool) -> Self {
        Self {
            bots: BTreeMap::new(),
            is_map_fixed,
            samples: RatingSamples::default(),
            ratings: BTreeMap::new(),
            are_ratings_behind: false,
        }
    }

    /// Counts a match. The ratings stay as they are until [`Self::fit_ratings`].
    pub fn add(&mut self, result: &MatchResult) {
        let ranks = Vec::from_iter(result.players.iter().map(|player| player.rank));
        let play = Some(Play::of(result, self.is_map_fixed));
        let mut rated = RatedMatch { bots: Vec::new(), ranks: Vec::new(), play };
        for player in &result.players {
            let newcomer = CountedBot { number: self.bots.len(), tally: Tally::default() };
            let bot = self.bots.entry(player.name.clone()).or_insert(newcomer);
            bot.tally.add(player.into(), &ranks);
            if bot.number < MOST_RATED_BOTS {
                rated.bots.push(bot.number);
                rated.ranks.push(player.rank);
            }
        }
        if rated.bots.len() > 1 {
            self.samples.add_single_match(rated);
            self.are_ratings_behind = true;
        }
    }

    /// Fits the ratings to all matches so far, and says whether any were new to them.
    pub fn fit_ratings(&mut self) -> bool {
        let were_behind = std::mem::take(&mut self.are_ratings_behind);
        if were_behind {
            self.ratings = self.samples.ratings();
        }
        were_behind
    }

    pub fn rating_of(&self, name: &str) -> Option<Estimate> {
        self.ratings.get(&self.bots.get(name)?.number).copied()
    }

    /// The rows, best first: by rating, percent and mean score, each as the table shows it.
    pub fn rows(&self) -> Vec<Standing> {
        let sort_key = |CountedBot { number, tally }: &CountedBot| {
            let rating = self.ratings.get(number).map(|rating| rating.value.round() as i64);
            (rating, tally.percent_in_tenths(), tally.mean_score_in_tenths())
        };
        let sort_keys = Vec::from_iter(self.bots.values().map(sort_key));
        let mut rows = Vec::new();
        for ((name, bot), rank) in self.bots.iter().zip(ranks(&sort_keys)) {
            rows.push(Standing::new(name.clone(), rank, self.rating_of(name), bot.tally, ()));
        }
        rows.sort_by_key(|row| row.rank);
        rows
    }
}
