//! The tables of a round robin and of a gauntlet, which are all known from the start.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Table;

/// If more tables of three or more bots could be formed than this, only some of them are.
const MOST_COMBINATIONS: usize = 100;

/// Every bot meets every other, and sits at as many tables as any other.
pub fn round_robin(bots: &[usize], seats: usize) -> Vec<Table> {
    let combinations = bots.iter().copied().combinations(seats);
    if seats <= 2 || combinations.clone().nth(MOST_COMBINATIONS).is_none() {
        return combinations.collect();
    }
    // The bots stand in a circle, and each pattern is turned through all its positions.
    let mut tables = Vec::new();
    for pattern in patterns(bots.len(), seats) {
        for shift in 0..bots.len() {
            tables.push(pattern.iter().map(|place| bots[(place + shift) % bots.len()]).collect());
        }
    }
    tables
}

/// Sets of places on a circle, which between them have two places at each distance.
fn patterns(circle: usize, size: usize) -> Vec<Vec<usize>> {
    let distance = |from: usize, to: usize| from.abs_diff(to).min(circle - from.abs_diff(to));
    let mut missing = BTreeSet::from_iter(1..=circle / 2);
    let mut patterns = Vec::new();
    while !missing.is_empty() {
        let mut pattern = vec![0];
        while pattern.len() < size {
            let gain = |new: &usize| {
                let distances = pattern.iter().map(|&old| distance(old, *new));
                distances.filter(|gap| missing.contains(gap)).unique().count()
            };
            let free = (1..circle).filter(|place| !pattern.contains(place));
            let best = free.max_by_key(gain).expect("there are more bots than seats");
            missing.retain(|&gap| pattern.iter().all(|&old| distance(old, best) != gap));
            pattern.push(best);
        }
        patterns.push(pattern);
    }
    patterns
}

/// The first bot sits at every table.
pub fn gauntlet(bots: &[usize], seats: usize) -> Vec<Table> {
    let others = round_robin(&bots[1..], seats - 1);
    others.into_iter().map(|table| [&bots[..1], &table].concat()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_meet_and_all_play_as_often() {
        for (count, seats) in
            (2..32).cartesian_product(2..7).filter(|(count, seats)| count >= seats)
        {
            let tables = round_robin(&Vec::from_iter(0..count), seats);
            let met = tables.iter().flat_map(|table| table.iter().sorted().combinations(2));
            assert_eq!(met.unique().count(), count * (count - 1) / 2);
            assert!(tables.iter().flatten().counts().values().all_equal());
            assert!(tables.iter().all(|table| table.len() == seats && table.iter().all_unique()));
            assert!(tables.len() <= MOST_COMBINATIONS.max(count * count / 2));
        }
    }

    #[test]
    fn a_gauntlet_is_run_by_the_first_bot() {
        assert_eq!(gauntlet(&[5, 1, 2], 2), [[5, 1], [5, 2]]);
        assert_eq!(gauntlet(&[0, 1, 2, 3], 3), [[0, 1, 2], [0, 1, 3], [0, 2, 3]]);
    }
}
