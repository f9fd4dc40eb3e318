//! Why a match has no result.

use std::error::Error;
use std::fmt::Display;

use botyard_bots::{BuildFailed, MachineFault, PrepareError};
use botyard_core::{IllegalInput, InputError, Mismatch};
use botyard_link::Starved;

/// Why a match could not be played to its end. What a bot does in a match is never an error: it
/// goes into the result.
#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    /// The user has stopped it.
    #[error("interrupted")]
    Interrupted,
    /// A bot from a lobby was gone before any bot had been sent a request.
    #[error("{name} left before it began")]
    BotLeft { name: String },
    /// Something that the user gave is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A bot had to be built again, and its build failed.
    #[error(transparent)]
    Build(#[from] BuildFailed),
    /// This machine lacks something.
    #[error(transparent)]
    Machine(#[from] MachineFault),
    /// This machine could not judge the bots fairly, so the match should be played again.
    #[error("the match is void, because {0}")]
    Void(#[from] VoidCause),
    /// The replay that was to be played again cannot be trusted.
    #[error(transparent)]
    Replay(#[from] Mismatch),
    /// The game's own code has failed, such as its rules or an arena script.
    #[error(transparent)]
    Game(Box<dyn Error + Send + Sync>),
    /// A script among the game's settings does not load, for this reason.
    #[error("{0}")]
    BadScript(String),
}

/// Why a match is void.
#[derive(Debug, thiserror::Error)]
pub enum VoidCause {
    #[error(transparent)]
    Starved(Starved),
    #[error("this machine has slept, and has lost its connection to a bot")]
    MachineSlept,
}

impl MatchError {
    /// This machine failed at what it was `doing`: `cannot start the bots`.
    pub fn machine(doing: impl Display, cause: impl Display) -> Self {
        Self::Machine(MachineFault::System { doing: doing.to_string(), cause: cause.to_string() })
    }

    /// Whether the same match could well be played if this machine were in order.
    pub fn is_machines_fault(&self) -> bool {
        match self {
            Self::Machine(_) | Self::Void(_) => true,
            Self::Interrupted | Self::BotLeft { .. } | Self::Input(_) | Self::Build(_) => false,
            Self::Replay(_) | Self::Game(_) | Self::BadScript(_) => false,
        }
    }

    pub fn game(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Game(error.into())
    }

    /// Whether the game or its script has failed, so that the same match would fail again.
    pub fn is_the_games_fault(&self) -> bool {
        matches!(self, Self::Game(_) | Self::BadScript(_))
    }
}

impl From<PrepareError> for MatchError {
    fn from(error: PrepareError) -> Self {
        match error {
            PrepareError::Input(error) => Self::Input(error),
            PrepareError::Build(error) => Self::Build(error),
            PrepareError::Machine(error) => Self::Machine(error),
        }
    }
}

impl From<Starved> for MatchError {
    fn from(starved: Starved) -> Self {
        VoidCause::Starved(starved).into()
    }
}

impl From<IllegalInput> for MatchError {
    fn from(illegal: IllegalInput) -> Self {
        Self::game(illegal)
    }
}

/// A way in which a game's rules have broken their contract with the loops.
#[derive(Debug, thiserror::Error)]
pub enum RulesMistake {
    #[error("the game's rules let seat {seat} act although its bot is out of the match")]
    AskedAbsentBot { seat: usize },
    #[error("the game's rules let no seat act in {step}, although the match is not over")]
    NobodyActs { step: String },
    #[error("the game's rules did not end the turn of seat {seat} in {step} when its time ran out")]
    TurnGoesOn { seat: usize, step: String },
    #[error("the game's rules do not take the greeting of seat {seat} in its turn")]
    GreetingOutOfOrder { seat: usize },
    #[error("the game's rules give {placings} placings for {players} players")]
    WrongPlacings { placings: usize, players: usize },
    #[error("the game's rules refuse the input of {step}: {cause}")]
    RefusedInput { step: String, cause: IllegalInput },
    #[error("the game's rules have not ended the match after {inputs} inputs")]
    NeverEnds { inputs: u32 },
    #[error("the game's rules or its referee panicked")]
    Panicked,
}

impl From<RulesMistake> for MatchError {
    fn from(mistake: RulesMistake) -> Self {
        Self::game(mistake)
    }
}
