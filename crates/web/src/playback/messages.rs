//! What the viewer is sent about a match. Its TypeScript declarations are made from these types.

use std::rc::Rc;

use botyard_core::draw::Drawing;
use botyard_core::{Fault, MarkKind, MatchResult, PlayerResult, SceneChanges, Verdict};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;

/// What never changes in a match.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlaybackHeader {
    pub game: String,
    /// The seed as text, because a JavaScript number cannot hold every seed.
    pub seed: String,
    /// What the game calls one step, such as `round`.
    pub step_name: String,
    /// How the match is won, in a sentence. It may be empty.
    pub goal: String,
    pub score_title: String,
    pub secondary_metric_title: Option<String>,
    /// Whether the match is shown as it is played.
    pub is_live: bool,
    /// The number of frames in a chunk.
    pub chunk_size: usize,
    /// The game's static scene. Only its painter knows the type.
    #[schemars(extend("tsType" = "unknown"))]
    pub static_scene: Box<RawValue>,
}

/// One state of a match.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Frame {
    /// Each seat's rank.
    pub ranks: Vec<usize>,
    /// Each seat's score.
    pub scores: Vec<i64>,
    /// The game's scene. Only its painter knows the type.
    #[schemars(extend("tsType" = "unknown"))]
    pub scene: Box<RawValue>,
}

/// A frame as it is sent. The first of a chunk is whole.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum PackedFrame {
    Whole(Frame),
    Change(FrameChange),
}

/// How a frame differs from the one before it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct FrameChange {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<i64>>,
    /// The changes to the scene.
    #[schemars(with = "()", extend("tsType" = "unknown[]"))]
    pub changes: SceneChanges,
}

/// An exchange as it is sent.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackedExchange {
    pub seat: usize,
    #[serde(flatten)]
    pub exchange: FrameExchange,
    /// What the game's painter makes the request from, if that was left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("tsType" = "unknown"))]
    pub packed_request: Option<Box<RawValue>>,
    /// The texts that this request adds to those which the chunk's packed requests share.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_texts: Vec<Rc<str>>,
}

/// What one seat was sent, replied, logged and drew in one frame.
#[derive(Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FrameExchange {
    pub frame: usize,
    /// When the seat was asked, in the game's words, such as `round 5`.
    pub title: Option<String>,
    pub request: Option<String>,
    /// In a frame without a request, the one that shows what the seat sees through the fog.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
    /// Whether the referee is still waiting for the reply.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_pending: bool,
    /// The reply in its plainest spelling, or the start of a refused one.
    pub reply: Option<String>,
    /// The reply as it came, if the replay has kept that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_reply: Option<String>,
    pub reply_micros: Option<u32>,
    /// Why the reply was missed or refused.
    pub problems: Vec<String>,
    pub log: String,
    pub drawings: Vec<Drawing>,
}

/// The part of a match's timeline that the viewer does not have yet.
#[derive(Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TimelineUpdate {
    pub frames: Vec<FrameTime>,
    pub rows: Vec<ChartRow>,
    pub marks: Vec<TimelineMark>,
    /// Whether the viewer should ask again at once.
    pub has_more: bool,
    /// Each seat's name. A bot may give its name after the match has begun.
    pub names: Vec<String>,
    /// For each seat, where its log is not known, if anywhere.
    pub log_gaps: Vec<Option<LogGap>>,
    /// It grows whenever the latest frames may have changed.
    pub revision: usize,
    /// How the match ended. It comes only with the last update.
    pub ending: Option<MatchEnding>,
}

/// The frames for which a seat's log is not known.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogGap {
    pub first_frame: usize,
    /// The limit that has ended the log. Without one, the whole log was left out as private.
    pub limit: Option<String>,
}

/// The millisecond at which a frame appears at normal speed, and the frame's step.
/// A match has thousands, so they are arrays.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct FrameTime(pub u64, pub u32);

/// The frame of a mark on the scrub bar, its kind, and the seat that it is about.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct TimelineMark(pub usize, pub MarkKind, pub usize);

/// What the charts show for each seat at the end of one step.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChartRow {
    pub frame: usize,
    pub scores: Vec<i64>,
    pub secondary_metrics: Vec<i64>,
    /// The time of each seat's slowest reply in the step.
    pub reply_micros: Vec<Option<u32>>,
}

/// How a match ended.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct MatchEnding {
    /// The players, the best first. A match that was called off has none.
    pub players: Option<Vec<RankedPlayer>>,
    /// Who has won, or that the match was called off.
    pub headline: String,
    /// What decided the match, in whole sentences.
    pub reason: Option<String>,
}

impl MatchEnding {
    /// The ending of a match with this result, or of one that was called off.
    pub fn new(result: Option<&MatchResult>) -> Self {
        let Some(result) = result else {
            let headline = "The match was called off".to_owned();
            return Self { players: None, headline, reason: None };
        };
        let Verdict { headline, reason } = result.verdict();
        Self { players: Some(RankedPlayer::list(result)), headline, reason }
    }
}

/// How one player did in a finished match.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct RankedPlayer {
    pub seat: usize,
    pub name: String,
    pub rank: usize,
    pub score: i64,
    /// Why the player left the match early.
    pub detail: Option<String>,
    /// The last lines that its program printed, where they may explain that.
    pub output: Vec<String>,
}

impl RankedPlayer {
    /// The players of a result, the best first. Those who share a rank stay in seat order.
    fn list(result: &MatchResult) -> Vec<Self> {
        let mut players =
            Vec::from_iter(result.players.iter().map(|player| Self::new(result, player)));
        players.sort_by_key(|player| player.rank);
        players
    }

    fn new(result: &MatchResult, player: &PlayerResult) -> Self {
        let detail = result.detail_by_name(player);
        let (words, output) = detail.as_deref().map(Fault::split_output).unzip();
        Self {
            seat: player.seat,
            name: player.name.clone(),
            rank: player.rank,
            score: player.score,
            detail: words.map(str::to_owned),
            output: output.into_iter().flatten().map(str::to_owned).collect(),
        }
    }
}
