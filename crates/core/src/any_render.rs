//! What the viewer reads from a state of any game.

use serde_json::value::{RawValue, to_raw_value};

use crate::{Mark, Ranking, Render};

/// [`Render`] without its types. Each method stands for the one of the rules that it names.
pub trait AnyRender {
    fn is_over(&self) -> bool;

    /// See [`crate::Rules::ranking`].
    fn current_ranking(&self) -> Ranking;

    /// See [`Render::scene`].
    fn scene_json(&self) -> Box<RawValue>;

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

    fn scene_json(&self) -> Box<RawValue> {
        to_raw_value(&self.scene()).expect("a scene has a JSON form")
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
