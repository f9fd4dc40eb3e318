//! One entry of a seat's transcript, from which a check reasons.

use botyard_core::Symptom;
use botyard_core::replay::ReplyErrorKind;
use serde::Serialize;

/// One request to a seat with all that came of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct TranscriptEntry {
    /// When it was sent: `start`, `end`, or the game's own words, such as `round 5`.
    pub title: String,
    /// The round or the second of play; `None` for the start and the end.
    pub step: Option<u32>,
    /// The body that the bot was sent.
    pub request: Option<String>,
    /// The request byte for byte, with its framing.
    pub wire: Option<String>,
    /// An accepted reply in its plainest spelling, or the start of a refused one as it came.
    pub reply: Option<String>,
    /// The reply's body as it came, if the replay has kept it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_reply: Option<String>,
    pub reply_micros: Option<u32>,
    pub problem: Option<String>,
    #[serde(rename = "mishap")]
    pub error_kind: Option<ReplyErrorKind>,
    /// What exactly went wrong. It is known only for a match that has just been played.
    #[serde(skip)]
    pub symptom: Option<Symptom>,
    pub log: Option<String>,
}

impl TranscriptEntry {
    /// Whether the request brought no answer that the referee could understand.
    pub fn is_miss(&self) -> bool {
        self.symptom.as_ref().is_some_and(Symptom::is_miss)
    }

    /// Whether the request brought an answer that was legal, if only when it was sent again.
    pub fn was_accepted(&self) -> bool {
        matches!(self.symptom, None | Some(Symptom::Repeated))
    }

    /// Whether nothing at all came in time.
    pub fn is_silence(&self) -> bool {
        self.symptom.as_ref().is_some_and(Symptom::is_silence)
    }
}
