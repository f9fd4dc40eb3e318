//! The tables of a knockout, where only each table's winner goes on.

use super::{Table, TableSizes};

/// The first round's tables, for bots from the best seed down. The best seeds meet last. A bot
/// alone at its table has a bye. Larger tables than duels are filled evenly instead, unless they
/// would then be too small for the game.
pub fn bracket(bots: &[usize], sizes: TableSizes) -> Vec<Table> {
    let seats = sizes.most;
    let is_too_small = bots.len() / bots.len().div_ceil(seats) < sizes.fewest;
    let byes = if seats > 2 && is_too_small { bots.len() % seats } else { 0 };
    let mut tables = dealt(&bots[byes..], seats);
    // Coming last, they are last in line for the next round's byes.
    tables.extend(bots[..byes].iter().map(|&bot| vec![bot]));
    tables
}

fn dealt(bots: &[usize], seats: usize) -> Vec<Table> {
    let top_seeds = if seats > 2 {
        Vec::from_iter(0..bots.len().div_ceil(seats))
    } else {
        top_seeds_of_duels(bots.len())
    };
    let tables = top_seeds.len();
    // Seeds are dealt to the tables back and forth.
    let seed_in = |seat: usize, top_seed: usize| {
        let is_forth = seat.is_multiple_of(2);
        seat * tables + if is_forth { top_seed } else { tables - 1 - top_seed }
    };
    let table_of = |top_seed: usize| {
        (0..seats).filter_map(|seat| bots.get(seed_in(seat, top_seed))).copied().collect()
    };
    top_seeds.into_iter().map(table_of).collect()
}

/// The better seed of each duel, in an order in which the winners of neighbours meet next.
fn top_seeds_of_duels(bots: usize) -> Vec<usize> {
    let mut seeds = vec![0];
    while 2 * seeds.len() < bots {
        let last_seed = 2 * seeds.len() - 1;
        seeds = seeds.into_iter().flat_map(|seed| [seed, last_seed - seed]).collect();
    }
    seeds
}

/// The next round's tables, for the winners in the order of their tables.
pub fn bracket_after(winners: &[usize], sizes: TableSizes) -> Vec<Table> {
    if sizes.most > 2 {
        bracket(winners, sizes)
    } else {
        winners.chunks(2).map(Vec::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_seeds_get_the_byes_and_meet_last() {
        let of =
            |count: usize, seats| bracket(&Vec::from_iter(1..=count), TableSizes::up_to(seats));
        assert_eq!(of(8, 2), [[1, 8], [4, 5], [2, 7], [3, 6]]);
        assert_eq!(of(5, 2), [vec![1], vec![4, 5], vec![2], vec![3]]);
        assert_eq!(of(4, 3), [[1, 4], [2, 3]]);
        assert_eq!(of(8, 3), [vec![1, 6, 7], vec![2, 5, 8], vec![3, 4]]);
    }

    #[test]
    fn a_game_for_exactly_three_has_full_tables_and_byes() {
        let tables = bracket(&Vec::from_iter(1..=8), TableSizes { fewest: 3, most: 3 });
        assert_eq!(tables, [vec![3, 6, 7], vec![4, 5, 8], vec![1], vec![2]]);
    }
}
