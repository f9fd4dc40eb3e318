//! What the referee sees of a bot beside its replies. A check reasons from it.

use std::time::Duration;

use crate::{ExitStatus, Fault};

/// What was seen of one bot in one match. No replay file keeps it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Evidence {
    /// Why the referee removed the bot.
    pub removal: Option<Fault>,
    /// When that was, in the game's words: `in round 12`.
    pub removal_time: String,
    /// Whether it ever did anything but stand still.
    pub activity: Activity,
    /// How its program ended, unless it had to be killed.
    pub exit_status: Option<ExitStatus>,
    /// Its latest registration that was refused.
    pub rejection: Option<Rejection>,
    /// What went wrong with the message that told it that the match was over.
    pub final_message_symptom: Option<Symptom>,
    /// What it did with its pipes, if it is a `stdio` bot.
    pub stdio: StdioEvidence,
    /// Whether it sent a move, in a game in which a bot acts when it likes.
    pub has_acted: bool,
    /// What became of its moves, in such a game.
    pub actions: ActionRecord,
    /// For how long it was in the round, by the clock of such a game.
    pub time_in_play: Duration,
    /// How it stopped playing, in such a game.
    pub idleness: Option<Idleness>,
    /// Botyard's first warning about a message that the bot sent, in such a game.
    pub first_warning: Option<String>,
    /// The Lua module that `require` did not find, the first time that the bot's code failed.
    pub missing_module: Option<String>,
}

impl Evidence {
    /// What this machine lacked to run the bot. A match with such a fault has no result.
    pub fn machine_fault(&self) -> Option<&str> {
        let at_removal = self.removal.as_ref().and_then(|fault| fault.exit_status.as_ref());
        match at_removal.or(self.exit_status.as_ref()) {
            Some(ExitStatus::MachineFailed(cause)) => Some(cause),
            _ => None,
        }
    }
}

/// Whether a bot did anything in its match.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Activity {
    /// It was never asked, no reply of its own was accepted, or the game cannot tell.
    #[default]
    Unknown,
    /// It did no more than the built-in bot `idle`. The clause says what was seen.
    Idle(String),
    Active,
}

/// A registration that was refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rejection {
    pub reason: String,
    /// The start of what the bot sent.
    pub message: String,
}

/// What a `stdio` bot did with its pipes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StdioEvidence {
    /// Whether it read any of its requests.
    pub has_read_input: bool,
    /// Whether it had written fewer lines than it got requests, when its last request was over.
    pub owes_an_answer: bool,
    /// The lines that came after its last request was over, while its stdin was still open.
    pub extra_lines: Vec<String>,
    /// Whether it had then begun a line, and not ended it.
    pub has_unfinished_line: bool,
    /// That unfinished line, and the start of what it wrote once its stdin was closed.
    pub last_output: String,
}

/// What became of the moves and attacks that a bot sent during its round.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ActionRecord {
    /// Whether the game carried out any of them.
    pub has_succeeded: bool,
    pub first_refusal: Option<RefusedAction>,
}

/// A move or an attack that the game did not carry out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RefusedAction {
    /// The bot's message, as JSON.
    pub message: String,
    pub refusal: ActionRefusal,
}

/// Why the game did not carry out a move or an attack.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ActionRefusal {
    UnknownDirection,
    UnreadableEnergy,
    NotEnoughEnergy,
    /// An arena script refused it, with this reason.
    Scripted(String),
}

/// How a bot stopped playing although it was still in the match.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Idleness {
    /// It stopped sending messages to the game.
    Silent(Silence),
    /// It kept sending messages, but none of them was a move or an attack.
    NeverActed,
}

/// When and how a bot stopped sending messages to the game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Silence {
    /// How far into the round it sent its last message.
    pub since: Duration,
    /// The action of that message; `None` if it sent nothing during the round.
    pub last_action: Option<String>,
    /// The latest error in one of its handlers, if that came after its last message.
    pub error: Option<HandlerError>,
}

/// An error in one of a bot's message handlers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HandlerError {
    /// Which handler failed, when and why.
    pub problem: String,
    /// Whether it was the bot's first error in the round.
    pub is_first: bool,
}

/// What exactly went wrong with one request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Symptom {
    /// Nothing came in time.
    Late,
    /// Nothing came in time, but an answer came as soon as the referee closed its side.
    AnsweredOnceClosed,
    /// Nothing came in time, but the same request was then answered on a new connection.
    AnsweredOnNewConnection,
    /// A reply began, and did not end in time. It holds the start of the reply, if that is known.
    Unfinished(Option<String>),
    /// The replies of one turn took too long together.
    TurnTooLong,
    /// Nothing listened at the bot's address.
    NotListening,
    /// No connection could be made, for another reason.
    Unreachable,
    /// The connection or the pipe was closed before a reply began.
    Closed,
    /// The bot read the request and closed the connection, and answered when it was sent again.
    Repeated,
    /// The connection or the pipe was closed in the middle of a reply.
    CutOff,
    /// The reply was over the size limit.
    TooLong,
    /// What surrounds the reply's body was not as the transport needs it.
    BadFraming,
    /// The HTTP reply had this error status.
    HttpStatus(u16),
    /// The reply came whole, but it does not have the form of an answer.
    Malformed,
    /// The answer was understood, but the rules do not allow it.
    Illegal,
    /// The bot's code failed on a message, and the bot plays on.
    HandlerError,
}

impl Symptom {
    /// Whether the request brought no answer that the referee could understand.
    pub fn is_miss(&self) -> bool {
        !matches!(self, Self::Illegal | Self::HandlerError | Self::TurnTooLong | Self::Repeated)
    }

    /// Whether nothing at all came in time.
    pub fn is_silence(&self) -> bool {
        matches!(self, Self::Late | Self::AnsweredOnceClosed | Self::AnsweredOnNewConnection)
    }

    /// Whether a program that has ended would look like this.
    pub fn may_be_an_exit(&self) -> bool {
        matches!(self, Self::NotListening | Self::Unreachable | Self::Closed | Self::CutOff)
    }
}
