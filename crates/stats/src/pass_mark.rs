//! Whether a bot has passed a level, and how many maps it takes to tell.

use serde::{Deserialize, Serialize};

use crate::Tally;

/// A result is clear if it lies this many standard errors from the mark.
const CLEAR_AT: f64 = 1.96;

/// The share of the points that passes a level, and the maps on which that is measured.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PassMark {
    #[serde(rename = "pass")]
    pub percent: f64,
    /// The number of maps that every bot plays.
    #[serde(rename = "games")]
    pub first_maps: u64,
    /// The number of maps after which a close result stands.
    #[serde(rename = "max_games")]
    pub most_maps: u64,
}

impl PassMark {
    pub fn is_reached_by(&self, tally: &Tally) -> bool {
        50.0 * tally.half_points() as f64 >= self.percent * tally.opponents() as f64
    }

    /// Whether a bot that is exactly as strong as the mark could well have had this result.
    ///
    /// A map's matches are not independent, so each map counts as a single toss of a coin. No share
    /// of a map's points varies more than that.
    pub fn is_close(&self, tally: &Tally, maps: u64) -> bool {
        let mark = self.percent / 100.0;
        let standard_error = f64::sqrt(mark * (1.0 - mark) / maps as f64);
        (tally.share() - mark).abs() < CLEAR_AT * standard_error
    }

    /// How many maps the bot is to have played next, or `None` if its result stands.
    pub fn next_maps(&self, tally: &Tally, maps: u64) -> Option<u64> {
        let needs_more = maps < self.most_maps && self.is_close(tally, maps);
        needs_more.then(|| u64::min(2 * maps, self.most_maps))
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::{Rng, Seed};

    use super::*;
    use crate::SeatResult;

    const USUAL: PassMark = PassMark { percent: 50.0, first_maps: 5, most_maps: 80 };

    /// Grades a bot that wins both matches of a map or neither, which is the most luck there is.
    fn grade(mark: PassMark, mut wins_a_map: impl FnMut() -> bool) -> (Tally, u64) {
        let mut tally = Tally::default();
        let mut maps = mark.first_maps;
        loop {
            while tally.matches() < 2 * maps {
                let own =
                    SeatResult { rank: if wins_a_map() { 1 } else { 2 }, ..SeatResult::default() };
                tally.add(own, &[1, 2]);
                tally.add(own, &[1, 2]);
            }
            match mark.next_maps(&tally, maps) {
                Some(more) => maps = more,
                None => return (tally, maps),
            }
        }
    }

    /// Of 10,000 bots of this strength, those that fail, and those whose failure is called clear.
    fn failures(strength: f64) -> (usize, usize) {
        let mut rng = Rng::new(Seed(1), "maps");
        let results = (0..10_000).map(|_| grade(USUAL, || rng.fraction() < strength));
        let failed = Vec::from_iter(results.filter(|(tally, _)| !USUAL.is_reached_by(tally)));
        let clear = failed.iter().filter(|(tally, maps)| !USUAL.is_close(tally, *maps));
        (failed.len(), clear.count())
    }

    #[test]
    fn a_clear_result_takes_no_more_maps() {
        assert_eq!(grade(USUAL, || true).1, 5);
        assert_eq!(grade(USUAL, || false).1, 5);
    }

    #[test]
    fn a_bot_on_the_mark_plays_up_to_the_limit_and_passes_closely() {
        let mut turns = [true, false].into_iter().cycle();
        let mark = PassMark { most_maps: 30, ..USUAL };
        let (tally, maps) = grade(mark, || turns.next().unwrap());
        assert_eq!(maps, 30);
        assert!(mark.is_reached_by(&tally) && mark.is_close(&tally, maps));
    }

    #[test]
    fn a_mark_of_all_the_points_is_not_made_harder_by_more_maps() {
        let mark = PassMark { percent: 100.0, ..USUAL };
        let (tally, maps) = grade(mark, || true);
        assert!(maps == 5 && mark.is_reached_by(&tally));
    }

    #[test]
    fn luck_seldom_fails_a_bot_that_is_above_the_mark() {
        for (strength, most_failed, most_clear) in [(0.6, 500, 200), (0.7, 50, 50)] {
            let (failed, clear) = failures(strength);
            println!("at {strength}, {failed} of 10,000 fail, and {clear} of them clearly");
            assert!(failed < most_failed && clear < most_clear);
        }
    }
}
