//! What a game's rules tell the viewer. The browser holds no rules: it only paints this.

use crate::Rules;
use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MarkKind {
    Fight,
    Capture,
    Elimination,
    Timeout,
    Error,
}

/// Something to find on the scrub bar, and the seat that it is about.
pub type Mark = (MarkKind, usize);

pub trait Render: Rules + Clone + Send + 'static {
    /// An ES module whose default export makes a `Painter` from the backdrop.
    const PAINTER: &str;
    /// What the score counts, and then the gauge.
    const CHARTS: [&str; 2];

    /// All that never changes.
    fn static_scene(map: &Self::Map, start: &Self) -> Value;

    /// All that does, with what the latest input brought about.
    fn scene(&self) -> Value;

    /// The milliseconds for which an input is on screen at normal speed.
    fn screen_time(&self, input: &Self::Input) -> u32;

    /// Whether a seat is sent anything while this input is gathered.
    fn asks(&self, input: &Self::Input, seat: usize) -> bool;

    /// Of the latest input.
    fn marks(&self) -> Vec<Mark>;

    /// A measure of a seat's strength, to chart beside its score.
    fn secondary_metric(&self, seat: usize) -> i64;

    /// What put the first-ranked seat ahead of the next: `the most towns`.
    fn advantage(&self, first: usize, next: usize) -> &'static str;
}
