use super::Table;

/// The first round's tables, for bots from the best seed down. The winners of each `seats` tables
/// in a row meet next, so the best seeds meet last. A bot alone at its table has a bye.
pub fn bracket(bots: &[usize], seats: usize) -> Vec<Table> {
    let mut places = vec![0];
    while places.len() < bots.len() {
        let width = places.len();
        // Seeds are dealt to the tables back and forth.
        let dealt = |table: usize| {
            (0..seats).map(move |row| row * width + [table, width - 1 - table][row % 2])
        };
        places = places.into_iter().flat_map(dealt).collect();
    }
    let present =
        |table: &[usize]| table.iter().filter_map(|&seed| bots.get(seed)).copied().collect();
    places.chunks(seats).map(present).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_seeds_get_the_byes_and_meet_last() {
        let of = |count: usize, seats| bracket(&Vec::from_iter(1..=count), seats);
        assert_eq!(of(8, 2), [[1, 8], [4, 5], [2, 7], [3, 6]]);
        assert_eq!(of(5, 2), [vec![1], vec![4, 5], vec![2], vec![3]]);
        assert_eq!(of(8, 3), [vec![1, 6, 7], vec![2, 5, 8], vec![3, 4]]);
    }
}
