use std::collections::BTreeSet;

use itertools::Itertools;

use super::Table;

/// Past this many, not every table that could be formed is.
const MOST_COMBINATIONS: usize = 100;

/// Every bot meets every other, and sits at as many tables as any other.
pub fn round_robin(bots: &[usize], seats: usize) -> Vec<Table> {
    let combinations = bots.iter().copied().combinations(seats);
    if seats <= 2 || combinations.clone().nth(MOST_COMBINATIONS).is_none() {
        return combinations.collect();
    }
    let shifted = |pattern: Vec<usize>| {
        (0..bots.len())
            .map(move |by| pattern.iter().map(|at| bots[(at + by) % bots.len()]).collect())
    };
    patterns(bots.len(), seats).into_iter().flat_map(shifted).collect()
}

/// Sets of places on a circle, which between them have two places at each distance.
fn patterns(circle: usize, size: usize) -> Vec<Vec<usize>> {
    let distance = |a: usize, b: usize| a.abs_diff(b).min(circle - a.abs_diff(b));
    let (mut missing, mut patterns) = (BTreeSet::from_iter(1..=circle / 2), Vec::new());
    while !missing.is_empty() {
        let mut pattern = vec![0];
        while pattern.len() < size {
            let gain = |new: &usize| {
                let distances = pattern.iter().map(|&old| distance(old, *new));
                distances.filter(|it| missing.contains(it)).unique().count()
            };
            let free = (1..circle).filter(|place| !pattern.contains(place));
            let best = free.max_by_key(gain).expect("there are more bots than seats");
            missing.retain(|&it| pattern.iter().all(|&old| distance(old, best) != it));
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
        for (count, seats) in (2..32).cartesian_product(2..7).filter(|(n, seats)| n >= seats) {
            let tables = round_robin(&Vec::from_iter(0..count), seats);
            let met =
                tables.iter().flat_map(|it| it.iter().sorted().tuple_combinations::<(_, _)>());
            assert_eq!(met.unique().count(), count * (count - 1) / 2);
            assert!(tables.iter().flatten().counts().values().all_equal());
            assert!(tables.iter().all(|it| it.len() == seats && it.iter().all_unique()));
            assert!(tables.len() <= MOST_COMBINATIONS.max(count * count / 2));
        }
    }

    #[test]
    fn a_gauntlet_is_run_by_the_first_bot() {
        assert_eq!(gauntlet(&[5, 1, 2], 2), [[5, 1], [5, 2]]);
        assert_eq!(gauntlet(&[0, 1, 2, 3], 3), [[0, 1, 2], [0, 1, 3], [0, 2, 3]]);
    }
}
