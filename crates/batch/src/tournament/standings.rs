//! A tournament's standings, and the summary that holds them.

use std::cmp::Reverse;

use botyard_core::{Seed, ranks};
use botyard_stats::{Standing, describe_repeats};
use serde::Serialize;

use super::{Byes, KnockoutTie, Results, Seeding, System};

/// An entrant's row in the standings.
pub type EntrantStanding = Standing<EntrantDetails>;

/// The columns that only a tournament's standings have.
#[derive(Debug, Clone, Serialize)]
pub struct EntrantDetails {
    /// The number of missed and refused replies.
    pub errors: u64,
    /// The bot as the user named it.
    pub bot: String,
    /// Why the bot could not play.
    pub withdrawn: Option<String>,
    /// The bot's index among the entrants.
    #[serde(skip)]
    pub entrant: usize,
}

/// A tournament's result, as `--json` prints it and `standings.json` holds it.
#[derive(Debug, Serialize)]
pub struct TournamentSummary {
    pub game: String,
    pub seed: Seed,
    pub matches: u64,
    /// The number of matches that are still to be played.
    pub unplayed: u64,
    /// The number of matches that only repeat another, and so narrow no interval.
    #[serde(skip_serializing_if = "is_zero")]
    pub repeats: u64,
    pub standings: Vec<EntrantStanding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeding: Option<Seeding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub byes: Vec<Byes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<KnockoutTie>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<BotProblem>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl TournamentSummary {
    /// A sentence on each thing besides the points that has shaped the standings.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.seeding.iter().map(Seeding::to_string));
        notes.extend(self.byes.iter().map(Byes::to_string));
        notes.extend(self.ties.iter().map(KnockoutTie::to_string));
        if self.repeats > 0 {
            notes.push(describe_repeats(self.repeats));
        }
        notes
    }
}

/// The first thing that went wrong with a bot that did play.
#[derive(Debug, Serialize)]
pub struct BotProblem {
    pub name: String,
    #[serde(rename = "match")]
    pub number: u64,
    pub detail: String,
}

impl Results {
    pub fn summary(&self) -> TournamentSummary {
        let rounds = self.schedule().rounds();
        TournamentSummary {
            game: self.manifest.config.game.clone(),
            seed: self.manifest.config.seed,
            matches: self.matches(),
            unplayed: self.matches_in_all().saturating_sub(self.matches()),
            repeats: self.samples.repeats(),
            standings: self.standings(),
            seeding: self.seeding(),
            byes: self.byes(&rounds),
            ties: self.knockout_ties(&rounds),
            problems: self.first_problems(),
        }
    }

    /// The rows, best first: by rating, or in a knockout by the round that a bot has reached.
    pub fn standings(&self) -> Vec<EntrantStanding> {
        let entrants = &self.manifest.entrants;
        let ratings = self.samples.ratings();
        let rating_in_tenths =
            |bot| ratings.get(&bot).map(|rating| (10.0 * rating.value).round() as i64);
        let rounds_won = self.knockout_rounds_won();
        let sort_key = |bot: usize| {
            let plays = entrants[bot].withdrawn.is_none();
            match &rounds_won {
                Some(rounds_won) => (plays, Some(rounds_won[bot])),
                None => (plays, rating_in_tenths(bot)),
            }
        };
        let ranks = ranks(&Vec::from_iter((0..entrants.len()).map(sort_key)));

        let mut rows = Vec::new();
        for (bot, entrant) in entrants.iter().enumerate() {
            let totals = &self.bots[bot];
            let details = EntrantDetails {
                errors: totals.errors,
                bot: entrant.spec.clone(),
                withdrawn: entrant.withdrawn.clone(),
                entrant: bot,
            };
            let rating = ratings.get(&bot).copied();
            let name = entrant.name.clone();
            rows.push(Standing::new(name, ranks[bot], rating, totals.tally, details));
        }
        rows.sort_by_key(|row| (row.rank, Reverse(rating_in_tenths(row.details.entrant))));
        rows
    }

    /// How many rounds each entrant has come through, or `None` if this is no knockout.
    fn knockout_rounds_won(&self) -> Option<Vec<i64>> {
        if self.manifest.config.system != System::Knockout {
            return None;
        }
        let mut won = vec![0; self.bots.len()];
        let schedule = self.schedule();
        for round in schedule.rounds().iter().filter(|round| schedule.is_finished(round)) {
            for advance in schedule.advances(round) {
                won[advance.bot] += 1;
            }
        }
        Some(won)
    }

    fn first_problems(&self) -> Vec<BotProblem> {
        let mut problems = Vec::new();
        for (entrant, totals) in self.manifest.entrants.iter().zip(&self.bots) {
            if let Some((number, detail)) = totals.first_problem.clone() {
                let name = entrant.name.clone();
                problems.push(BotProblem { name, number, detail });
            }
        }
        problems
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::examples::{config, finish, unplayed};

    fn names_and_ranks(results: &Results) -> Vec<String> {
        results.standings().iter().map(|row| format!("{} {}", row.rank, row.name)).collect()
    }

    #[test]
    fn bots_rank_by_rating_and_a_withdrawn_one_ranks_last_without_a_rating() {
        let mut results = unplayed(config(System::RoundRobin), 4);
        results.manifest.entrants[3].withdrawn = Some("it does not build".to_owned());
        finish(&mut results);
        assert_eq!(names_and_ranks(&results), ["1 bot-2", "2 bot-1", "3 bot-0", "4 bot-3"]);
        let standings = results.standings();
        assert_eq!([standings[0].tally.wins, standings[0].tally.losses], [4, 0]);
        assert_eq!(standings[3].rating, None);
    }

    #[test]
    fn in_a_knockout_those_who_lose_in_one_round_share_a_rank() {
        let mut results = unplayed(config(System::Knockout), 4);
        finish(&mut results);
        assert_eq!(names_and_ranks(&results), ["1 bot-3", "2 bot-2", "3 bot-0", "3 bot-1"]);
    }
}
