//! Chance that is the same on every machine and in every release.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng as _, SeedableRng};
use serde::{Deserialize, Serialize};

/// The number from which all chance in a match follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(pub u64);

impl Seed {
    /// A bot's own seed. It is a hash of the match's, so it does not give that away, and has 31
    /// bits, so that it fits an `int` in any language.
    pub fn for_seat(self, seat: usize) -> Seed {
        Seed(u64::from(Rng::new(self, &format!("seat {seat}")).0.next_u32() >> 1))
    }

    /// One of a series of matches' seeds. It has 53 bits, so that JavaScript reads it exactly.
    pub fn for_map(self, number: u64) -> Seed {
        Seed(Rng::new(self, &format!("map {number}")).0.next_u64() >> 11)
    }
}

/// One stream of chance. PCG's output is fixed by its reference vectors; the mapping to ranges is
/// here because `rand`'s may change between versions.
#[derive(Debug, Clone)]
pub struct Rng(Pcg32);

impl Rng {
    /// Opens a stream. Streams of one seed for different purposes are independent.
    pub fn new(seed: Seed, purpose: &str) -> Self {
        let mut state = [0; 16];
        let mut hasher = blake3::Hasher::new();
        hasher.update(&seed.0.to_le_bytes()).update(purpose.as_bytes());
        hasher.finalize_xof().fill(&mut state);
        Self(Pcg32::from_seed(state))
    }

    /// A number in `0..bound`. The bias is below `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below(high.abs_diff(low) as usize + 1) as i32
    }

    /// A number between 0 and 1, and neither of them.
    pub fn fraction(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 2f64.powi(32)
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_never_changes() {
        let mut rng = Rng::new(Seed(1), "rules");
        assert_eq!([(); 4].map(|()| rng.below(1000)), [391, 676, 340, 281]);
    }

    #[test]
    fn between_reaches_both_ends_and_no_further() {
        let mut rng = Rng::new(Seed(2), "test");
        let seen: std::collections::BTreeSet<i32> = (0..200).map(|_| rng.between(-2, 1)).collect();
        assert_eq!(Vec::from_iter(seen), [-2, -1, 0, 1]);
    }

    #[test]
    fn each_seat_has_a_seed_of_its_own_that_fits_an_int() {
        let seeds = [0, 1, 2].map(|seat| Seed(7).for_seat(seat).0);
        assert!(seeds[0] != seeds[1] && seeds[1] != seeds[2] && !seeds.contains(&7));
        assert!(seeds.iter().all(|&seed| i32::try_from(seed).is_ok()));
    }
}
