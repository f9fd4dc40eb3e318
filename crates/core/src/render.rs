//! What a game's rules tell the viewer. The browser holds no rules: it only paints these scenes.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Rules, SceneChanges};

/// The kinds of event that the viewer marks on its scrub bar.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MarkKind {
    Fight,
    Capture,
    Elimination,
    Timeout,
    Error,
}

/// An event to mark on the viewer's scrub bar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    /// The seat that the event is about.
    pub seat: usize,
}

/// One JavaScript file of a game's painter.
#[derive(Debug, Clone, Copy)]
pub struct PainterModule {
    /// The file's name. The painter's other files import it as `"./NAME"`.
    pub name: &'static str,
    pub code: &'static str,
}

/// How the viewer shows a game.
pub trait Render: Rules + Clone + Send + 'static {
    /// What never changes in a match, such as the terrain. It may be `()`.
    type StaticScene: Serialize + JsonSchema;
    /// What the viewer shows of one state. It may be `()`.
    type Scene: Serialize + JsonSchema + Send;

    /// The ES modules that paint the scenes. The default export of `main.js` makes a `Painter`
    /// from the static scene. If there are none, the viewer shows each scene as text.
    const PAINTER: &[PainterModule] = &[];
    /// The title of the chart of [`Render::secondary_metric`]. Without it there is no such chart.
    const SECONDARY_METRIC_TITLE: Option<&str> = None;

    /// Whether the painter shows what a seat sees from its request. The viewer then also observes
    /// states in which nothing has been sent, such as the last.
    const HAS_FOG: bool = false;
    /// Whether an input is a stretch of time. Its events are then marked at its end, and otherwise
    /// where the replies were given that brought them about.
    const IS_REAL_TIME: bool = false;

    /// The static scene of the match that begins in the state `start`.
    fn static_scene(map: &Self::Map, start: &Self) -> Self::StaticScene;

    /// The scene of this state, with what the latest input brought about.
    fn scene(&self) -> Self::Scene;

    /// Turns the scene of the state before the latest input into this state's, and gives the
    /// changes. Without them, the viewer is sent every scene whole.
    fn update_scene(&self, _scene: &mut Self::Scene) -> Option<SceneChanges> {
        None
    }

    /// Whether the latest input may have changed [`Rules::ranking`]. If not, the viewer is spared
    /// working it out.
    fn may_have_changed_ranking(&self) -> bool {
        true
    }

    /// A sentence that tells a newcomer how the match that begins in this state is won.
    fn goal(&self) -> &'static str {
        ""
    }

    /// What a score counts, in the match that begins in this state.
    fn score_title(&self) -> &'static str {
        "Score"
    }

    /// The milliseconds for which an input is on screen at normal speed.
    fn screen_time(&self, _input: &Self::Input) -> u32 {
        400
    }

    /// The events that the latest input brought about.
    fn marks(&self) -> Vec<Mark> {
        Vec::new()
    }

    /// About how many bytes a copy of this state takes, if that may be far more than 10 kB. The
    /// viewer keeps fewer copies of a large state.
    fn memory_bytes(&self) -> usize {
        10_000
    }

    /// A measure of a seat's strength, to chart beside its score.
    fn secondary_metric(&self, _seat: usize) -> i64 {
        0
    }
}
