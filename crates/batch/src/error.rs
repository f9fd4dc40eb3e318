//! Why a series of matches cannot start or go on, and whose fault that is.

use std::error::Error;
use std::io;

use botyard_bots::{MachineFault, PrepareError};
use botyard_core::InputError;
use botyard_core::text::counted;
use botyard_link::sandbox::Unavailable;
use botyard_referee::MatchError;
use botyard_results::WriteError;
use itertools::Itertools;

use crate::fleet::FleetError;

/// Why a tournament, a comparison, a grading, a pool or a worker has stopped.
#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Fleet(#[from] FleetError),
    #[error(transparent)]
    System(#[from] io::Error),
    #[error(transparent)]
    MachineFaults(#[from] MachineFaults),
    /// The game's own code has failed, such as an arena script.
    #[error(transparent)]
    Game(MatchError),
    #[error(transparent)]
    ForeignMatch(#[from] ForeignMatch),
    /// A comparison needs all of its bots, and a grading all of its opponents.
    #[error("{name} cannot play")]
    BotCannotPlay { name: String, source: Box<BotFailure> },
    /// A comparison's fleet has no room for one of its bots, as the text says.
    #[error("{0}")]
    BotRefused(String),
    #[error("none of the bots can play")]
    NoBotCanPlay,
    #[error("the bot that is to run the gauntlet cannot play")]
    GauntletBotCannotPlay,
    #[error("only {} can play", counted(*.0, "bot"))]
    TooFewBots(usize),
    #[error("{0} of the matches could not be played")]
    UnplayedMatches(u64),
    #[error("{0} matches in a row could not be played")]
    UnplayedInARow(usize),
}

impl BatchError {
    /// Whether something that the user typed or handed in is wrong.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Input(_) => true,
            Self::BotCannotPlay { source, .. } => {
                matches!(**source, BotFailure::Prepare(PrepareError::Input(_)))
            }
            _ => false,
        }
    }
}

/// A match's record whose seats do not fit the tournament's entrants.
#[derive(Debug, thiserror::Error)]
#[error("this is not a match of this tournament")]
pub struct ForeignMatch;

/// Why a bot cannot play, by its own fault.
#[derive(Debug, thiserror::Error)]
pub enum BotFailure {
    #[error(transparent)]
    Prepare(PrepareError),
    #[error("{reason}")]
    SmokeTest { reason: String },
}

/// This machine has failed to get some bots ready, so nothing may be rated.
#[derive(Debug, thiserror::Error)]
#[error("{}\nThis is no fault of {}, so nothing was played.", self.causes(), self.whose())]
pub struct MachineFaults(pub Vec<UnpreparedBot>);

/// A bot that this machine has failed to get ready.
#[derive(Debug)]
pub struct UnpreparedBot {
    /// The bot as the user named it.
    pub spec: String,
    pub cause: MatchError,
}

impl MachineFaults {
    /// Why there is no sandbox, if a bot has failed for want of one.
    pub fn missing_sandbox(&self) -> Option<&Unavailable> {
        self.0.iter().find_map(|bot| missing_sandbox(&bot.cause))
    }

    /// A line for each cause, with the bots that it has struck.
    fn causes(&self) -> String {
        let faults = self.0.iter().map(|bot| (with_causes(&bot.cause), &bot.spec));
        let by_cause = faults.into_group_map().into_iter().sorted();
        let line = |(cause, bots): (String, Vec<&String>)| {
            format!("cannot get {} ready: {cause}", bots.into_iter().join(", "))
        };
        by_cause.map(line).join("\n")
    }

    fn whose(&self) -> &'static str {
        if self.0.len() == 1 { "that bot's" } else { "those bots'" }
    }
}

/// Why there is no sandbox, if that is what the error is about.
pub fn missing_sandbox(error: &MatchError) -> Option<&Unavailable> {
    match error {
        MatchError::Machine(MachineFault::NoSandbox(cause)) => Some(cause),
        _ => None,
    }
}

/// An error and all its sources as one text, for a log, a stored file or another machine.
pub fn with_causes(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).join(": ")
}
