//! Which matches a tournament has. Their numbers and seeds follow from the results alone.

use std::cmp::Reverse;

use botyard_stats::pairing::{self, Table, rotated};

use super::{Results, System};

pub struct TournamentRound {
    /// A table of one is a bye.
    pub tables: Vec<Table>,
    /// From 1, as the other numbers are.
    pub number: usize,
    first_match: u64,
    first_map: u64,
    games: u32,
}

pub struct Fixture {
    pub number: u64,
    pub map: u64,
    /// In seat order.
    pub bots: Vec<usize>,
}

impl TournamentRound {
    fn played_tables(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| table.len() > 1)
    }

    pub fn matches(&self) -> u64 {
        u64::from(self.games) * self.played_tables().map(|table| table.len() as u64).sum::<u64>()
    }

    /// Map by map, so that a tournament that is stopped early is still balanced.
    pub(super) fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let maps = (0..self.games).flat_map(|_| self.played_tables()).zip(self.first_map..);
        let turns =
            maps.flat_map(|(table, map)| (0..table.len()).map(move |turn| (table, map, turn)));
        (turns.zip(self.first_match..)).map(|((table, map, turn), number)| Fixture {
            number,
            map,
            bots: rotated(table, turn),
        })
    }
}

impl Results {
    /// Those whose tables are known: the finished ones, and the one after them.
    pub fn rounds(&self) -> Vec<TournamentRound> {
        self.rounds_while(|round| self.is_finished(round))
    }

    /// The sizes of the tables do not depend on the results.
    pub fn matches_in_all(&self) -> u64 {
        self.rounds_while(|_| true).iter().map(TournamentRound::matches).sum()
    }

    pub fn is_finished(&self, round: &TournamentRound) -> bool {
        self.played_in(round.number) >= round.matches()
    }

    /// By points, then by score, then by the order named.
    pub fn winner(&self, round: &TournamentRound, table: &[usize]) -> usize {
        let merit = |&bot: &usize| {
            let tally = self.round_tally(round.number, bot);
            (tally.half_points(), tally.total_score(), Reverse(bot))
        };
        table.iter().copied().max_by_key(merit).expect("no table is empty")
    }

    fn rounds_while(&self, leads_on: impl Fn(&TournamentRound) -> bool) -> Vec<TournamentRound> {
        let mut rounds: Vec<TournamentRound> = Vec::new();
        let (mut first_match, mut first_map, games) = (1, 1, self.manifest.config.games);
        while rounds.last().is_none_or(&leads_on)
            && let Some(tables) = self.tables_after(&rounds)
        {
            let round =
                TournamentRound { tables, number: rounds.len() + 1, first_match, first_map, games };
            first_match += round.matches();
            first_map += u64::from(games) * round.played_tables().count() as u64;
            rounds.push(round);
        }
        rounds
    }

    fn tables_after(&self, rounds: &[TournamentRound]) -> Option<Vec<Table>> {
        let (mut bots, seats) = (self.manifest.players(), self.manifest.seats());
        match (self.manifest.config.system, rounds.last()) {
            _ if seats < 2 => None,
            (System::RoundRobin, None) => Some(pairing::round_robin(&bots, seats)),
            (System::Gauntlet, None) => Some(pairing::gauntlet(&bots, seats)),
            (System::Knockout, None) => Some(pairing::bracket(&bots, seats)),
            (System::Knockout, Some(last)) if last.tables.len() > 1 => {
                let winners = Vec::from_iter(last.tables.iter().map(|it| self.winner(last, it)));
                Some(pairing::bracket_after(&winners, seats))
            }
            (System::Swiss, _) if rounds.len() < self.swiss_rounds() => {
                let points = |bot| rounds.iter().map(|it| self.swiss_points(it.number, bot)).sum();
                bots.sort_by_cached_key(|&bot| Reverse::<u64>(points(bot)));
                let earlier = Vec::from_iter(rounds.iter().flat_map(|round| round.tables.clone()));
                Some(pairing::swiss_round(&bots, seats, &earlier))
            }
            _ => None,
        }
    }

    /// The share of a round's points that a bot has won, in millionths. A bye counts as all.
    fn swiss_points(&self, round: usize, bot: usize) -> u64 {
        let tally = self.round_tally(round, bot);
        (500_000 * tally.half_points()).checked_div(tally.opponents()).unwrap_or(1_000_000)
    }

    /// By default two more than a knockout would take, while there are new opponents.
    fn swiss_rounds(&self) -> usize {
        let bots = self.manifest.players().len();
        let usual = (bots.next_power_of_two().ilog2() as usize + 2).min(bots - 1 + bots % 2);
        self.manifest.config.swiss_rounds.unwrap_or(usual)
    }
}
