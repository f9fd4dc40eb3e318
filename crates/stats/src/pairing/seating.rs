//! Who sits where, so that neither a seat nor a neighbour favours a bot.

use botyard_core::{Rng, Seed};

/// The bot in each seat, for each match that a table plays on one map. `map` counts the table's
/// maps from 0, and `seed` is the same for all of them.
///
/// The matches are a Williams square. Each bot has each seat once, and sits directly before each
/// other bot once; at an odd table, that takes two maps. On a round board the last seat is also
/// beside the first. Those neighbours are even after each block of one map fewer than the table
/// has bots. Each block starts from a new draw, which leaves whatever else may matter to chance.
pub fn seatings<T: Copy>(table: &[T], seed: Seed, map: u64) -> Vec<Vec<T>> {
    let size = table.len();
    let maps_in_block = size as u64 - 1;
    let mut drawn = table.to_vec();
    if size > 2 {
        shuffle(&mut drawn, &mut Rng::new(seed, &format!("seats {}", map / maps_in_block)));
    }
    let in_block = (map % maps_in_block) as usize;
    let maps_a_square = maps_for_both_directions(size);
    let order = order_of_square(size, in_block / maps_a_square);
    let is_mirrored = in_block % maps_a_square == 1;

    let mut seatings = Vec::new();
    for turn in 0..size {
        let mut seating = Vec::from_iter(zigzag(size, turn).map(|place| drawn[order[place]]));
        if is_mirrored {
            seating.reverse();
        }
        seatings.push(seating);
    }
    seatings
}

/// The number of maps after which each bot has sat before each other as often as after it.
pub fn maps_for_both_directions(seats: usize) -> usize {
    1 + seats % 2
}

/// Puts the items into a random order.
pub fn shuffle<T>(items: &mut [T], rng: &mut Rng) {
    for last in (1..items.len()).rev() {
        items.swap(last, rng.below(last + 1));
    }
}

/// The places on a circle as `start`, `start + 1`, `start - 1`, `start + 2` and so on.
fn zigzag(size: usize, start: usize) -> impl Iterator<Item = usize> {
    (0..size).map(move |step| {
        let offset = if step % 2 == 1 { step.div_ceil(2) } else { size - step / 2 };
        (start + offset) % size
    })
}

/// The order of the bots in one of a block's squares. The two bots at the ends of a seating are
/// always half this order apart, and the squares of a block put each two bots there in turn.
fn order_of_square(size: usize, square: usize) -> Vec<usize> {
    let turning = zigzag(size - 1, square).map(|place| place + 1);
    let ring = Vec::from_iter([0].into_iter().chain(turning));
    let even_places = ring.iter().step_by(2);
    let odd_places = ring.iter().skip(1).step_by(2);
    even_places.chain(odd_places).copied().collect()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn on_maps(size: usize, maps: std::ops::Range<usize>) -> Vec<Vec<usize>> {
        let table = Vec::from_iter(0..size);
        maps.flat_map(|map| seatings(&table, Seed(size as u64), map as u64)).collect()
    }

    /// Whether every bot is before every other equally often.
    fn are_even(neighbours: impl Iterator<Item = (usize, usize)>, size: usize) -> bool {
        let counts = neighbours.counts();
        counts.len() == size * (size - 1) && counts.values().all_equal()
    }

    #[test]
    fn on_each_map_each_bot_has_each_seat_once() {
        for (size, map) in (2..=64).cartesian_product(0..4) {
            let seatings = on_maps(size, map..map + 1);
            for seat in 0..size {
                assert!(seatings.iter().map(|seating| seating[seat]).sorted().eq(0..size));
            }
            assert!(seatings.iter().all(|seating| seating.iter().all_unique()));
        }
    }

    #[test]
    fn each_bot_sits_before_each_other_on_one_map_or_at_an_odd_table_on_two() {
        for size in 2..=64 {
            let seatings = on_maps(size, 0..maps_for_both_directions(size));
            let neighbours = seatings.into_iter().flat_map(|row| row.into_iter().tuple_windows());
            assert!(are_even(neighbours, size), "{size}");
        }
    }

    #[test]
    fn on_a_round_board_the_neighbours_are_even_after_each_block_of_maps() {
        for (size, block) in (2..=16).cartesian_product(0..3) {
            let seatings = on_maps(size, block * (size - 1)..(block + 1) * (size - 1));
            let around = |seating: Vec<usize>| seating.into_iter().circular_tuple_windows();
            assert!(are_even(seatings.into_iter().flat_map(around), size), "{size}");
        }
    }

    #[test]
    fn over_many_maps_every_seating_comes_up() {
        assert_eq!(on_maps(5, 0..400).into_iter().unique().count(), 120);
    }
}
