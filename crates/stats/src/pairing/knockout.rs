use super::Table;

/// The first round's tables, for bots from the best seed down. The best seeds meet last. A bot alone
/// at its table has a bye, which only duels need: larger tables are filled evenly.
pub fn bracket(bots: &[usize], seats: usize) -> Vec<Table> {
    let mut tables = vec![0];
    if seats > 2 {
        tables = (0..bots.len().div_ceil(seats)).collect();
    }
    while seats * tables.len() < bots.len() {
        let width = tables.len();
        tables = tables.into_iter().flat_map(|table| [table, 2 * width - 1 - table]).collect();
    }
    // Seeds are dealt to the tables back and forth.
    let width = tables.len();
    let dealt =
        |table: usize| (0..seats).map(move |row| row * width + [table, width - 1 - table][row % 2]);
    tables
        .into_iter()
        .map(|table| dealt(table).filter_map(|seed| bots.get(seed)).copied().collect())
        .collect()
}

/// The next round's tables, for the winners in the order of their tables.
pub fn bracket_after(winners: &[usize], seats: usize) -> Vec<Table> {
    if seats > 2 { bracket(winners, seats) } else { winners.chunks(2).map(Vec::from).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_seeds_get_the_byes_and_meet_last() {
        let of = |count: usize, seats| bracket(&Vec::from_iter(1..=count), seats);
        assert_eq!(of(8, 2), [[1, 8], [4, 5], [2, 7], [3, 6]]);
        assert_eq!(of(5, 2), [vec![1], vec![4, 5], vec![2], vec![3]]);
        assert_eq!(of(4, 3), [[1, 4], [2, 3]]);
        assert_eq!(of(8, 3), [vec![1, 6, 7], vec![2, 5, 8], vec![3, 4]]);
    }
}
