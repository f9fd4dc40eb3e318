//! From an observation to the bytes of a request, and from a reply to an action.

use std::fmt::Display;

use botyard_core::{Env, Symptom};
use botyard_link::Request;

use crate::ReplyLimits;

/// A game's protocol, as the stock loops need it.
pub trait Codec: Env {
    /// The time limits, and what becomes of a bot that misses them.
    fn reply_limits(settings: &Self::Settings) -> ReplyLimits;

    fn write_request(observation: &Self::Observation<'_>) -> Request;

    /// A short text from which the painter's `unpackRequest` makes the same request, with the help
    /// of the scene. Without one, the viewer is sent the request whole.
    fn pack_request(_observation: &Self::Observation<'_>) -> Option<String> {
        None
    }

    /// Reads a reply, and refuses one that is no legal action.
    fn read_reply(
        observation: &Self::Observation<'_>,
        reply: &[u8],
    ) -> Result<Self::Action, BadReply<Self::Refusal>>;

    /// The plainest reply that stands for a legal action, for transcripts and reruns.
    fn write_reply(observation: &Self::Observation<'_>, action: &Self::Action) -> String;

    /// The name that a bot gives itself in this reply, if the protocol has that.
    fn given_name(_observation: &Self::Observation<'_>, _reply: &[u8]) -> Option<String> {
        None
    }
}

/// A reply that came whole, and is no legal action.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BadReply<Refusal = ()> {
    /// What the rules are told.
    pub refusal: Refusal,
    /// What the bot's author is told.
    pub problem: String,
    pub symptom: Symptom,
}

impl BadReply {
    /// The reply does not have the form of an action.
    pub fn malformed(problem: impl Display) -> Self {
        Self { refusal: (), problem: problem.to_string(), symptom: Symptom::Malformed }
    }

    /// The reply was understood, but the rules do not allow it.
    pub fn illegal(problem: impl Display) -> Self {
        Self { refusal: (), problem: problem.to_string(), symptom: Symptom::Illegal }
    }

    /// Adds what the rules keep of it.
    pub fn with_refusal<Refusal>(self, refusal: Refusal) -> BadReply<Refusal> {
        BadReply { refusal, problem: self.problem, symptom: self.symptom }
    }
}
