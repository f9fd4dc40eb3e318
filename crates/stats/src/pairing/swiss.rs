//! The tables of a Swiss round, where bots meet those who have done about as well.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Table, TableSizes};

/// Looking for a round in which nobody meets again gives up after this many tries.
const MOST_TRIES: usize = 100_000;

/// Seats bots, given from the leader down, with their nearest rivals that they have not met.
/// Those left over get a smaller table, or a bye: a table of one. `earlier` is all tables so far.
pub fn swiss_round(best_first: &[usize], sizes: TableSizes, earlier: &[Table]) -> Vec<Table> {
    let seats = sizes.most;
    let byes = bots_with_byes(best_first, sizes, earlier);
    let mut bots = best_first.to_vec();
    bots.retain(|bot| !byes.contains(bot));

    let mut met = BTreeSet::new();
    for table in earlier {
        met.extend(table.iter().copied().cartesian_product(table.iter().copied()));
    }
    let mut search = SeatingSearch { met, seats, tries_left: MOST_TRIES };
    let mut repeats = 0;
    while !search.seat_from(&mut bots, 0, repeats) {
        repeats = 2 * repeats + 1;
        search.tries_left = MOST_TRIES;
    }
    let mut tables = Vec::from_iter(bots.chunks(seats).map(Vec::from));
    tables.extend(byes.into_iter().map(|bot| vec![bot]));
    tables
}

/// If too few for a table are left over, byes go to the lowest of those who have had the fewest.
fn bots_with_byes(best_first: &[usize], sizes: TableSizes, earlier: &[Table]) -> Vec<usize> {
    let left_over = best_first.len() % sizes.most;
    if left_over >= sizes.fewest {
        return Vec::new();
    }
    let byes = earlier.iter().filter(|table| table.len() == 1).map(|table| table[0]).counts();
    let in_turn = best_first.iter().rev().copied().sorted_by_key(|bot| byes.get(bot));
    in_turn.take(left_over).collect()
}

/// A backtracking search for tables at which few bots meet again.
struct SeatingSearch {
    /// Every two bots that have met, in both orders.
    met: BTreeSet<(usize, usize)>,
    seats: usize,
    tries_left: usize,
}

impl SeatingSearch {
    /// Orders `bots[place..]` so that at most `repeats` pairs meet again, or leaves them be.
    fn seat_from(&mut self, bots: &mut [usize], place: usize, repeats: usize) -> bool {
        if place == bots.len() {
            return true;
        }
        let table_start = place - place % self.seats;
        // The best bot that is left opens each table.
        let candidates = if table_start == place { place..place + 1 } else { place..bots.len() };
        for candidate in candidates {
            let has_met = |other: &&usize| self.met.contains(&(**other, bots[candidate]));
            let again = bots[table_start..place].iter().filter(has_met).count();
            if again > repeats || self.tries_left == 0 {
                continue;
            }
            self.tries_left -= 1;
            bots[place..=candidate].rotate_right(1);
            if self.seat_from(bots, place + 1, repeats - again) {
                return true;
            }
            bots[place..=candidate].rotate_left(1);
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_meet_unless_they_have_met() {
        assert_eq!(swiss_round(&[3, 0, 1, 2], TableSizes::up_to(2), &[]), [[3, 0], [1, 2]]);
        assert_eq!(
            swiss_round(&[3, 0, 1, 2], TableSizes::up_to(2), &[vec![2, 1]]),
            [[3, 1], [0, 2]]
        );
    }

    #[test]
    fn byes_go_round_from_the_bottom_and_everyone_has_one_seat_a_round() {
        let mut earlier = Vec::new();
        for _ in 0..12 {
            let round = swiss_round(&Vec::from_iter(0..9), TableSizes::up_to(4), &earlier);
            assert!(round.iter().flatten().copied().sorted().eq(0..9));
            earlier.extend(round);
        }
        let byes = earlier.iter().filter(|table| table.len() == 1).map(|table| table[0]);
        assert_eq!(Vec::from_iter(byes), [8, 7, 6, 5, 4, 3, 2, 1, 0, 8, 7, 6]);
    }
}
