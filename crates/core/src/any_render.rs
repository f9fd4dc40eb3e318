//! What the viewer reads from a state of any game.

use serde_json::value::{RawValue, to_raw_value};

use crate::{Mark, Placing, Render};

/// [`Render`] without its types. Each method stands for the one of the rules that it names.
pub trait AnyRender {
    /// See [`crate::Rules::steps`].
    fn step_count(&self) -> u32;

    fn is_over(&self) -> bool;

    /// See [`crate::Rules::placings`].
    fn current_placings(&self) -> Vec<Placing>;

    /// See [`Render::scene`].
    fn scene_json(&self) -> Box<RawValue>;

    /// See [`Render::marks`].
    fn latest_marks(&self) -> Vec<Mark>;

    /// See [`Render::secondary_metric`].
    fn secondary_metric_of(&self, seat: usize) -> i64;

    /// See [`Render::advantage`].
    fn advantage_of(&self, winner: usize, runner_up: usize) -> &'static str;
}

impl<R: Render> AnyRender for R {
    fn step_count(&self) -> u32 {
        self.steps()
    }

    fn is_over(&self) -> bool {
        self.end().is_some()
    }

    fn current_placings(&self) -> Vec<Placing> {
        self.placings()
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

    fn advantage_of(&self, winner: usize, runner_up: usize) -> &'static str {
        self.advantage(winner, runner_up)
    }
}
