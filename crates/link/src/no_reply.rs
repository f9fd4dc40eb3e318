//! Why a request has brought no reply.

use std::io;
use std::time::Duration;

use botyard_core::replay::ReplyErrorKind;
use botyard_core::settings::DurationSetting;
use botyard_core::text::{excerpt, printable};
use botyard_core::{Fault, Symptom};
use hyper::StatusCode;

use crate::platform::meaning_of;
use crate::system_error::SystemError;

/// The most that one message from a bot may hold.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// The ways in which a request can fail to bring back a whole message.
#[derive(Debug, thiserror::Error)]
pub enum NoReply {
    #[error("no reply within {}", DurationSetting(*.0))]
    Late(Duration),
    /// The head of an HTTP reply came in time, and its end did not.
    #[error(
        "its reply began but did not end within {}; it may lack a Content-Length",
        DurationSetting(*.0)
    )]
    Unfinished(Duration),
    #[error("cannot connect to {address}: {}", without_number(error))]
    Unreachable { address: String, error: io::Error },
    #[error("no TLS connection could be made: {}", printable(&.0.to_string()))]
    Insecure(io::Error),
    #[error("it closed the connection without a reply")]
    Closed,
    #[error("the message was cut off after {} bytes: {}", .0.len(), excerpt(.0))]
    CutOff(Vec<u8>),
    #[error("the message is over the limit of {} MiB: {}", MAX_MESSAGE_BYTES >> 20, excerpt(.0))]
    TooLong(Vec<u8>),
    /// The message is not in the form that the transport calls for.
    #[error("{problem}: {}", excerpt(bytes))]
    Garbled { problem: String, bytes: Vec<u8> },
    /// An HTTP reply that is an error.
    #[error("it answered with HTTP status {status}{}", quoted(body))]
    Status { status: StatusCode, body: Vec<u8> },
    /// What is wrong with the head of an HTTP reply.
    #[error("{0}")]
    Http(String),
    /// The machine on which the bot runs has reported this, with any bytes that came.
    #[error("{problem}")]
    Reported { problem: String, bytes: Option<Vec<u8>> },
    /// The bot is known to answer no further request, so it is removed at once.
    #[error("{0}")]
    Gone(Box<Fault>),
    /// This machine ran out of something, which is no fault of the bot's.
    #[error("this machine cannot open a connection: {0}")]
    Machine(io::Error),
}

fn quoted(body: &[u8]) -> String {
    if body.is_empty() { String::new() } else { format!(": {}", excerpt(body)) }
}

/// An error's text, without the number that the system's own errors end in.
fn without_number(error: &io::Error) -> String {
    if error.raw_os_error().is_some() { error.kind().to_string() } else { error.to_string() }
}

impl NoReply {
    pub fn from_dialling(address: impl ToString, error: io::Error) -> Self {
        match meaning_of(&error) {
            Some(SystemError::OutOfResources) => Self::Machine(error),
            _ => Self::Unreachable { address: address.to_string(), error },
        }
    }

    /// The failure of a stream that ended after these bytes of a message.
    pub fn ended_after(bytes: Vec<u8>) -> Self {
        if bytes.is_empty() { Self::Closed } else { Self::CutOff(bytes) }
    }

    /// Whether this is what a bot's death looks like.
    pub fn may_be_a_crash(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::Closed | Self::CutOff(_))
    }

    /// What a replay calls this failure.
    pub fn kind(&self) -> ReplyErrorKind {
        match self {
            Self::Late(_) | Self::Unfinished(_) => ReplyErrorKind::Late,
            Self::Unreachable { .. } | Self::Insecure(_) => ReplyErrorKind::Unreachable,
            Self::Garbled { .. } | Self::TooLong(_) => ReplyErrorKind::Refused,
            Self::Status { body, .. } if !body.is_empty() => ReplyErrorKind::Refused,
            Self::Reported { bytes: Some(_), .. } => ReplyErrorKind::Refused,
            _ => ReplyErrorKind::Dropped,
        }
    }

    /// The bytes that did come, if any.
    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::CutOff(bytes) | Self::TooLong(bytes) | Self::Garbled { bytes, .. } => Some(bytes),
            Self::Status { body, .. } if !body.is_empty() => Some(body),
            Self::Reported { bytes, .. } => bytes.as_deref(),
            _ => None,
        }
    }

    pub fn symptom(&self) -> Symptom {
        match self {
            Self::Late(_) => Symptom::Late,
            Self::Unfinished(_) => Symptom::Unfinished(None),
            Self::Unreachable { error, .. } if error.kind() == io::ErrorKind::ConnectionRefused => {
                Symptom::NotListening
            }
            Self::Unreachable { .. } | Self::Insecure(_) | Self::Machine(_) => Symptom::Unreachable,
            Self::Closed | Self::Reported { .. } | Self::Gone(_) => Symptom::Closed,
            Self::CutOff(_) => Symptom::CutOff,
            Self::TooLong(_) => Symptom::TooLong,
            Self::Garbled { .. } | Self::Http(_) => Symptom::BadFraming,
            Self::Status { status, .. } => Symptom::HttpStatus(status.as_u16()),
        }
    }
}
