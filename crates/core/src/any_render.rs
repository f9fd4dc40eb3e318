//! What the viewer reads from a state of any game.

use crate::{Mark, Ranking, Render};

/// [`Render`] without its types. Each method stands for the one of the rules that it names.
pub trait AnyRender {
    fn is_over(&self) -> bool;

    /// See [`crate::Rules::ranking`].
    fn current_ranking(&self) -> Ranking;

    /// The ranking, unless the latest input cannot have changed it.
    fn ranking_if_changed(&self) -> Option<Ranking>;

    /// See [`Render::marks`].
    fn latest_marks(&self) -> Vec<Mark>;

    /// See [`Render::secondary_metric`].
    fn secondary_metric_of(&self, seat: usize) -> i64;

    /// See [`Render::IS_REAL_TIME`].
    fn is_real_time(&self) -> bool;

    /// See [`Render::goal`].
    fn goal_in_words(&self) -> &'static str;

    /// See [`Render::score_title`].
    fn title_of_scores(&self) -> &'static str;

    /// See [`Render::memory_bytes`].
    fn bytes_of_a_copy(&self) -> usize;
}

impl<R: Render> AnyRender for R {
    fn is_over(&self) -> bool {
        self.end().is_some()
    }

    fn current_ranking(&self) -> Ranking {
        self.ranking()
    }

    fn ranking_if_changed(&self) -> Option<Ranking> {
        self.may_have_changed_ranking().then(|| self.ranking())
    }

    fn latest_marks(&self) -> Vec<Mark> {
        self.marks()
    }

    fn secondary_metric_of(&self, seat: usize) -> i64 {
        self.secondary_metric(seat)
    }

    fn is_real_time(&self) -> bool {
        R::IS_REAL_TIME
    }

    fn goal_in_words(&self) -> &'static str {
        self.goal()
    }

    fn title_of_scores(&self) -> &'static str {
        self.score_title()
    }

    fn bytes_of_a_copy(&self) -> usize {
        self.memory_bytes()
    }
}
