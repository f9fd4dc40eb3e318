//! The tables of a ladder, which goes on for as long as a bot needs matches.

use botyard_core::Rng;

use super::{Table, shuffle};
use crate::expected_score;

/// A bot on a ladder that never ends.
#[derive(Debug, Clone, Copy)]
pub struct Contender {
    pub bot: usize,
    pub rating: f64,
    /// Half the width of the rating's interval.
    pub margin: f64,
    /// Whether the bot still needs matches of its own. Any bot may be drawn as an opponent.
    pub is_due: bool,
    /// The number of the latest table at which the bot sat. Later tables have higher numbers.
    pub last_seated: u64,
}

/// Half of the tables are for the bot that has waited longest, and half for an uncertain one.
/// Opponents are drawn by how much their results would tell, and the table is in a random order.
/// `None` if no bot is due.
pub fn ladder_table(contenders: &[Contender], seats: usize, rng: &mut Rng) -> Option<Table> {
    let due = Vec::from_iter(contenders.iter().filter(|contender| contender.is_due));
    let longest_waiting = due.iter().min_by_key(|contender| contender.last_seated)?;
    let first = if rng.one_in(2) {
        longest_waiting
    } else {
        due[pick_by_weight(&due, |contender| contender.margin.powi(2), rng)]
    };
    let information = |other: &&Contender| {
        // An uncertain bot may be far from where it seems to be.
        let doubt = first.margin.hypot(other.margin).max(1.0);
        let score = expected_score((first.rating - other.rating) / (doubt / 400.0).hypot(1.0));
        score * (1.0 - score) * doubt
    };
    let mut others = Vec::from_iter(contenders.iter().filter(|other| other.bot != first.bot));
    let mut table = vec![first.bot];
    while table.len() < seats && !others.is_empty() {
        let picked = pick_by_weight(&others, information, rng);
        table.push(others.swap_remove(picked).bot);
    }
    shuffle(&mut table, rng);
    if table.len() > 1 { Some(table) } else { None }
}

/// The index of a random item.
fn pick_by_weight<T>(items: &[T], weight: impl Fn(&T) -> f64, rng: &mut Rng) -> usize {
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
        let mut rng = Rng::new(Seed(1), "ladder");
        let mut met = [[0; 10]; 10];
        for turn in 1..=2000 {
            let table = ladder_table(&contenders, 2, &mut rng).unwrap();
            assert_eq!(table.len(), 2);
            for &bot in &table {
                contenders[bot].last_seated = turn;
            }
            met[table[0]][table[1]] += 1;
            met[table[1]][table[0]] += 1;
        }
        let tables = met.map(|row| row.iter().sum::<u32>());
        assert!(tables[5] > 1000, "{tables:?}");
        assert!(tables.iter().all(|&count| count > 2000 / 20), "{tables:?}");
        assert!(met[0][1] > 5 * met[0][9], "{met:?}");

        for contender in &mut contenders {
            contender.is_due = false;
        }
        assert_eq!(ladder_table(&contenders, 2, &mut rng), None);
    }
}
