//! Which matches a tournament has. Their numbers and seeds follow from the results alone.

use std::cmp::Reverse;

use botyard_stats::pairing::{self, Table, rotated};

use super::{Results, System};

/// The tables of one round, which can all play at the same time.
pub struct TournamentRound {
    /// A table of one is a bye.
    pub tables: Vec<Table>,
    /// Rounds, matches and maps are all numbered from 1.
    pub number: usize,
    first_match: u64,
    first_map: u64,
    maps_a_table: u32,
}

/// A match that is to be played.
pub struct Fixture {
    pub number: u64,
    pub map: u64,
    /// Each seat's index among the entrants.
    pub bots: Vec<usize>,
}

impl TournamentRound {
    /// The number of matches in the round.
    pub fn matches(&self) -> u64 {
        let seats: usize = self.tables_without_byes().map(Vec::len).sum();
        u64::from(self.maps_a_table) * seats as u64
    }

    /// The matches go map by map, so that a tournament that is stopped early is still balanced.
    pub(super) fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let table_of_each_map = (0..self.maps_a_table).flat_map(|_| self.tables_without_byes());
        let seatings = table_of_each_map
            .zip(self.first_map..)
            .flat_map(|(table, map)| (0..table.len()).map(move |turn| (map, rotated(table, turn))));
        let numbered = seatings.zip(self.first_match..);
        numbered.map(|((map, bots), number)| Fixture { number, map, bots })
    }

    fn maps(&self) -> u64 {
        u64::from(self.maps_a_table) * self.tables_without_byes().count() as u64
    }

    fn tables_without_byes(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| table.len() > 1)
    }
}

impl Results {
    /// The rounds whose tables are known: the finished ones, and the one after them.
    pub fn rounds(&self) -> Vec<TournamentRound> {
        self.rounds_while(|round| self.is_finished(round))
    }

    /// The round to play next, or `None` if the tournament is over.
    pub(super) fn unfinished_round(&self) -> Option<TournamentRound> {
        self.rounds().pop().filter(|round| !self.is_finished(round))
    }

    /// This is known from the start, as the sizes of the tables do not depend on the results.
    pub fn matches_in_all(&self) -> u64 {
        self.rounds_while(|_| true).iter().map(TournamentRound::matches).sum()
    }

    /// The fewest bots in any of the tournament's matches, or `None` if it has no match.
    pub(super) fn smallest_table(&self) -> Option<usize> {
        let rounds = self.rounds_while(|_| true);
        rounds.iter().flat_map(TournamentRound::tables_without_byes).map(Vec::len).min()
    }

    pub fn is_finished(&self, round: &TournamentRound) -> bool {
        self.played_in(round.number) >= round.matches()
    }

    /// A table's best bot: by points, then by score, then by the order named.
    pub fn winner(&self, round: &TournamentRound, table: &[usize]) -> usize {
        let sort_key = |&bot: &usize| {
            let tally = self.round_tally(round.number, bot);
            (tally.half_points(), tally.total_score(), Reverse(bot))
        };
        table.iter().copied().max_by_key(sort_key).expect("no table is empty")
    }

    /// The rounds up to and including the first for which `goes_on` does not hold.
    fn rounds_while(&self, goes_on: impl Fn(&TournamentRound) -> bool) -> Vec<TournamentRound> {
        let mut rounds: Vec<TournamentRound> = Vec::new();
        while rounds.last().is_none_or(&goes_on)
            && let Some(tables) = self.tables_after(&rounds)
        {
            let last = rounds.last();
            rounds.push(TournamentRound {
                tables,
                number: rounds.len() + 1,
                first_match: last.map_or(1, |last| last.first_match + last.matches()),
                first_map: last.map_or(1, |last| last.first_map + last.maps()),
                maps_a_table: self.manifest.config.games,
            });
        }
        rounds
    }

    /// The tables of the round that follows these rounds, or `None` if none follows.
    fn tables_after(&self, rounds: &[TournamentRound]) -> Option<Vec<Table>> {
        let bots = self.manifest.players();
        let seats = self.manifest.seats();
        if seats < 2 {
            return None;
        }
        match (self.manifest.config.system, rounds.last()) {
            (System::RoundRobin, None) => Some(pairing::round_robin(&bots, seats)),
            (System::Gauntlet, None) => Some(pairing::gauntlet(&bots, seats)),
            (System::Knockout, None) => Some(pairing::bracket(&bots, seats)),
            (System::Knockout, Some(last)) if last.tables.len() > 1 => {
                let winners = last.tables.iter().map(|table| self.winner(last, table));
                Some(pairing::bracket_after(&Vec::from_iter(winners), seats))
            }
            (System::Swiss, _) if rounds.len() < self.swiss_rounds() => {
                Some(self.swiss_tables_after(rounds, bots, seats))
            }
            _ => None,
        }
    }

    fn swiss_tables_after(
        &self,
        rounds: &[TournamentRound],
        mut bots: Vec<usize>,
        seats: usize,
    ) -> Vec<Table> {
        let points = |bot| rounds.iter().map(|round| self.swiss_points(round.number, bot)).sum();
        bots.sort_by_cached_key(|&bot| Reverse::<u64>(points(bot)));
        let earlier = Vec::from_iter(rounds.iter().flat_map(|round| round.tables.clone()));
        pairing::swiss_round(&bots, seats, &earlier)
    }

    /// The share of a round's points that a bot has won, in millionths. A bye counts as all.
    fn swiss_points(&self, round: usize, bot: usize) -> u64 {
        let tally = self.round_tally(round, bot);
        match tally.opponents() {
            0 => 1_000_000,
            opponents => 500_000 * tally.half_points() / opponents,
        }
    }

    /// By default there are two more than a knockout would take, while there are new opponents.
    fn swiss_rounds(&self) -> usize {
        let bots = self.manifest.players().len();
        let knockout_rounds = bots.next_power_of_two().ilog2() as usize;
        let round_robin_rounds = bots - 1 + bots % 2;
        let default = round_robin_rounds.min(knockout_rounds + 2);
        self.manifest.config.swiss_rounds.unwrap_or(default)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::tournament::TournamentConfig;
    use crate::tournament::examples::{config, finish, record, unplayed};

    fn tables(results: &Results) -> Vec<Vec<Table>> {
        results.rounds().into_iter().map(|round| round.tables).collect()
    }

    #[test]
    fn every_table_plays_a_map_from_every_seat_before_any_plays_a_second() {
        let results = unplayed(TournamentConfig { games: 2, ..config(System::RoundRobin) }, 3);
        let fixtures = Vec::from_iter(results.rounds()[0].fixtures());
        let seatings = Vec::from_iter(fixtures.iter().map(|fixture| fixture.bots.clone()));
        assert_eq!(seatings[..6], [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]);
        assert_eq!(seatings[6..], seatings[..6]);
        let maps = Vec::from_iter(fixtures.iter().map(|fixture| fixture.map));
        assert_eq!(maps, [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]);
    }

    #[test]
    fn the_number_of_matches_is_known_before_the_first_and_each_has_its_own_number() {
        let systems = [System::RoundRobin, System::Gauntlet, System::Swiss, System::Knockout];
        for (system, bots, seats) in itertools::iproduct!(systems, 2..10, 2..5) {
            let mut results = unplayed(TournamentConfig { seats, ..config(system) }, bots);
            let announced = results.matches_in_all();
            let numbers = Vec::from_iter(finish(&mut results).iter().map(|record| record.number));
            assert_eq!(numbers, Vec::from_iter(1..=announced), "{system}, {bots}, {seats}");
        }
    }

    #[test]
    fn a_knockouts_next_round_is_known_once_the_last_is_finished() {
        let mut results = unplayed(config(System::Knockout), 3);
        assert_eq!(tables(&results), [[vec![0], vec![1, 2]]]);
        finish(&mut results);
        assert_eq!(tables(&results), [vec![vec![0], vec![1, 2]], vec![vec![0, 2]]]);
    }

    #[test]
    fn a_tied_table_goes_to_the_higher_score_and_then_to_the_better_seed() {
        let winner_with_scores = |scores: [_; 2]| {
            let mut results = unplayed(config(System::Knockout), 2);
            let round = results.unfinished_round().unwrap();
            for fixture in round.fixtures() {
                let mut record = record(1, fixture, &[1, 2]);
                record.result.players[0].score = scores[record.bots[0]];
                results.add(&record).unwrap();
            }
            results.winner(&round, &[0, 1])
        };
        assert_eq!(winner_with_scores([3, 4]), 1);
        assert_eq!(winner_with_scores([-4, -3]), 1);
        assert_eq!(winner_with_scores([3, 3]), 0);
    }

    #[test]
    fn in_a_swiss_round_winners_meet_winners_and_nobody_meets_again() {
        let mut results = unplayed(config(System::Swiss), 4);
        finish(&mut results);
        let rounds = tables(&results);
        assert_eq!(rounds[..2], [[[0, 1], [2, 3]], [[1, 3], [0, 2]]]);
        assert_eq!(rounds.len(), 3);
        let pairs = rounds.iter().flatten().map(|table| table.iter().sorted().collect_vec());
        assert!(pairs.into_iter().all_unique());
    }

    #[test]
    fn a_knockouts_final_may_be_smaller_than_its_other_tables() {
        let of_three = TournamentConfig { seats: 3, ..config(System::Knockout) };
        assert_eq!(unplayed(of_three.clone(), 9).smallest_table(), Some(3));
        assert_eq!(unplayed(of_three, 6).smallest_table(), Some(2));
    }

    #[test]
    fn a_withdrawn_bot_has_no_seat_and_the_tables_shrink_if_they_must() {
        let mut results = unplayed(TournamentConfig { seats: 3, ..config(System::RoundRobin) }, 3);
        results.manifest.entrants[1].withdrawn = Some("it does not build".to_owned());
        assert_eq!(tables(&results), [[[0, 2]]]);
    }
}
