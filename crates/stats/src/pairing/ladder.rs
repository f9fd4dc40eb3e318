use botyard_core::Rng;

use super::Table;
use crate::expected_score;

/// A bot on a ladder that never ends.
#[derive(Debug, Clone, Copy)]
pub struct Contender {
    pub bot: usize,
    pub rating: f64,
    /// Half the width of its interval.
    pub margin: f64,
    /// Whether it still needs matches of its own. Any bot may be drawn as an opponent.
    pub is_due: bool,
    /// Counts up with the tables.
    pub last_seated: u64,
}

/// Half of the tables are for the bot that has waited longest, and half for an uncertain one.
/// Opponents are drawn by how much their results would tell. `None` if no bot is due.
pub fn ladder_table(contenders: &[Contender], seats: usize, rng: &mut Rng) -> Option<Table> {
    let due = Vec::from_iter(contenders.iter().filter(|it| it.is_due));
    let patient = due.iter().min_by_key(|it| it.last_seated)?;
    let first = if rng.one_in(2) { patient } else { due[draw(&due, |it| it.margin.powi(2), rng)] };
    let worth = |other: &&Contender| {
        // An uncertain bot may be far from where it seems to be.
        let doubt = first.margin.hypot(other.margin).max(1.0);
        let score = expected_score((first.rating - other.rating) / (doubt / 400.0).hypot(1.0));
        score * (1.0 - score) * doubt
    };
    let mut others = Vec::from_iter(contenders.iter().filter(|it| it.bot != first.bot));
    let mut table = vec![first.bot];
    while table.len() < seats && !others.is_empty() {
        table.push(others.swap_remove(draw(&others, worth, rng)).bot);
    }
    (table.len() > 1).then_some(table)
}

fn draw<T>(items: &[T], weight: impl Fn(&T) -> f64, rng: &mut Rng) -> usize {
    let mut left = rng.fraction() * items.iter().map(&weight).sum::<f64>();
    let is_reached = |item: &T| {
        left -= weight(item);
        left <= 0.0
    };
    items.iter().position(is_reached).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use botyard_core::Seed;

    use super::*;

    #[test]
    fn a_newcomer_plays_most_yet_nobody_is_left_out_and_near_bots_meet_more() {
        let mut contenders = Vec::from_iter((0..10).map(|bot| Contender {
            bot,
            rating: 1000.0 + 150.0 * bot as f64,
            margin: if bot == 5 { 400.0 } else { 20.0 },
            is_due: true,
            last_seated: 0,
        }));
        let (mut rng, mut met) = (Rng::new(Seed(1), "ladder"), [[0; 10]; 10]);
        for turn in 1..=2000 {
            let [a, b] = ladder_table(&contenders, 2, &mut rng).unwrap()[..] else { panic!() };
            (contenders[a].last_seated, contenders[b].last_seated) = (turn, turn);
            (met[a][b], met[b][a]) = (met[a][b] + 1, met[b][a] + 1);
        }
        let tables = met.map(|row| row.iter().sum::<u32>());
        assert!(tables[5] > 1000 && tables.iter().all(|&it| it > 2000 / 20), "{tables:?}");
        assert!(met[0][1] > 5 * met[0][9], "{met:?}");

        contenders.iter_mut().for_each(|it| it.is_due = false);
        assert_eq!(ladder_table(&contenders, 2, &mut rng), None);
    }
}
