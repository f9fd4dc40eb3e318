//! What a match's players are ranked by. Their ranks and their tie-breaks both follow from it.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

/// Each player's score, and the criteria that rank the players.
///
/// ```
/// use botyard_core::Ranking;
///
/// let ranking = Ranking::new([2, 2, 1]).by_score("towns").by("money", [28, 34, 90]);
/// assert_eq!(ranking.ranks(), [2, 1, 3]);
/// assert_eq!(ranking.tie_break(1).unwrap().by, "money");
/// assert_eq!(ranking.tie_break(2), None);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ranking {
    /// The scores, in seat order.
    pub scores: Vec<i64>,
    /// The criteria, in the order in which they count.
    pub criteria: Vec<Criterion>,
}

/// One measure by which players are ranked. The greater value is the better one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criterion {
    /// The measure's name: a noun in lower case, such as `health`.
    pub by: Cow<'static, str>,
    /// Each seat's value, or `None` for a player that this measure does not count for.
    pub values: Vec<Option<i64>>,
}

/// The criterion that has placed a player where the scores have not, and its value in it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TieBreak {
    pub by: String,
    pub value: i64,
}

/// A player's place by the rules alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placing {
    pub rank: usize,
    pub score: i64,
}

/// Ranks from 1, the greatest key first. Ties share a rank, and the ranks after them are skipped.
pub fn ranks<Key: Ord>(keys: &[Key]) -> Vec<usize> {
    let rank = |own: &Key| 1 + keys.iter().filter(|other| *other > own).count();
    keys.iter().map(rank).collect()
}

impl Criterion {
    /// The name of the criterion that [`Ranking::by_survival`] adds.
    pub const SURVIVAL: &str = "survival";

    pub fn value(&self, seat: usize) -> Option<i64> {
        self.values.get(seat).copied().flatten()
    }

    pub fn is_survival(&self) -> bool {
        self.by == Self::SURVIVAL
    }

    /// The first of the criteria in which two seats differ.
    pub fn deciding(criteria: &[Self], seat: usize, other: usize) -> Option<&Self> {
        criteria.iter().find(|criterion| criterion.value(seat) != criterion.value(other))
    }
}

impl Ranking {
    /// Players with these scores, who share the first rank until a criterion is added.
    pub fn new(scores: impl IntoIterator<Item = i64>) -> Self {
        Self { scores: scores.into_iter().collect(), criteria: Vec::new() }
    }

    /// Adds a criterion, which counts between the players that are equal in all earlier ones.
    pub fn by(
        mut self,
        name: &'static str,
        values: impl IntoIterator<Item: Into<Option<i64>>>,
    ) -> Self {
        let values = values.into_iter().map(Into::into).collect();
        self.criteria.push(Criterion { by: name.into(), values });
        self
    }

    /// Adds the score as a criterion, under the name of what it counts.
    pub fn by_score(self, name: &'static str) -> Self {
        let scores = self.scores.clone();
        self.by(name, scores)
    }

    /// Adds a criterion that puts the players that are out last, the later to go the better.
    /// A player's value is the number of players that went out before it.
    pub fn by_survival<Time: Ord>(self, out_at: impl IntoIterator<Item = Option<Time>>) -> Self {
        let out_at = Vec::from_iter(out_at);
        let outlasted = |own: &Option<Time>| {
            let is_earlier = |other: &&Time| own.as_ref().is_none_or(|own| *other < own);
            out_at.iter().flatten().filter(is_earlier).count() as i64
        };
        self.by(Criterion::SURVIVAL, out_at.iter().map(outlasted))
    }

    /// Each seat's rank, from 1. Ties share a rank, and the ranks after them are skipped.
    pub fn ranks(&self) -> Vec<usize> {
        let rank =
            |seat| 1 + self.seats().filter(|&other| self.compare(other, seat).is_gt()).count();
        self.seats().map(rank).collect()
    }

    /// Each seat's rank and score.
    pub fn placings(&self) -> Vec<Placing> {
        let ranked = self.ranks().into_iter().zip(&self.scores);
        ranked.map(|(rank, &score)| Placing { rank, score }).collect()
    }

    /// What has put the seat behind the nearest player that has not scored more, or else ahead of
    /// the nearest that has not scored less. It is `None` if the scores explain the seat's rank.
    pub fn tie_break(&self, seat: usize) -> Option<TieBreak> {
        let score = |seat: usize| self.scores.get(seat);
        let is_unexplained = |better: usize, worse: usize| {
            self.compare(better, worse).is_gt() && score(better) <= score(worse)
        };
        let ahead = self.seats().filter(|&other| is_unexplained(other, seat));
        let behind = self.seats().filter(|&other| is_unexplained(seat, other));
        let nearest_ahead = ahead.min_by(|&one, &other| self.compare(one, other));
        let nearest_behind = behind.max_by(|&one, &other| self.compare(one, other));
        let criterion =
            Criterion::deciding(&self.criteria, seat, nearest_ahead.or(nearest_behind)?)?;
        Some(TieBreak { by: criterion.by.to_string(), value: criterion.value(seat)? })
    }

    fn seats(&self) -> impl Iterator<Item = usize> {
        0..self.scores.len()
    }

    /// The better seat is the greater.
    fn compare(&self, seat: usize, other: usize) -> Ordering {
        match Criterion::deciding(&self.criteria, seat, other) {
            Some(criterion) => criterion.value(seat).cmp(&criterion.value(other)),
            None => Ordering::Equal,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tie_breaks(ranking: &Ranking) -> Vec<String> {
        let describe = |seat| match ranking.tie_break(seat) {
            Some(TieBreak { by, value }) => format!("{by} {value}"),
            None => "none".to_owned(),
        };
        ranking.seats().map(describe).collect()
    }

    #[test]
    fn the_later_to_go_out_ranks_higher_and_those_who_go_together_tie() {
        let ranking = Ranking::new([0; 4]).by_survival([Some(5), None, Some(9), Some(5)]);
        assert_eq!(ranking.ranks(), [3, 1, 2, 3]);
        assert_eq!(tie_breaks(&ranking), ["survival 0", "survival 3", "survival 2", "survival 0"]);
    }

    #[test]
    fn a_draw_and_a_win_on_the_score_have_no_tie_break() {
        let ranking = Ranking::new([7, 7, 3]).by_score("food").by("ants", [1, 1, 9]);
        assert_eq!(ranking.ranks(), [1, 1, 3]);
        assert_eq!(tie_breaks(&ranking), ["none"; 3]);
    }

    #[test]
    fn all_who_pass_a_removed_leader_do_so_by_survival() {
        let ranking = Ranking::new([5, 3, 31]).by_survival([None, None, Some(())]).by_score("food");
        assert_eq!(tie_breaks(&ranking), ["survival 1", "survival 1", "survival 0"]);
    }

    #[test]
    fn a_player_between_two_others_has_what_put_it_behind() {
        let ranking = Ranking::new([0; 3]).by("damage", [50, 10, 10]).by("health", [1, 90, 80]);
        assert_eq!(tie_breaks(&ranking), ["damage 50", "damage 10", "health 80"]);
    }
}
