//! How the program ends after an error: what it prints, and its exit status.

use std::io::Write;
use std::process::ExitCode;

use botyard_batch::BatchError;
use botyard_bots::PrepareError;
use botyard_contest::{ContestError, SubmitError};
use botyard_core::InputError;
use botyard_core::text::printable;
use botyard_devtools::new_bot::NewBotError;
use botyard_host::HostError;
use botyard_join::JoinError;
use botyard_referee::MatchError;
use botyard_referee::client::ClientError;
use serde_json::json;

use crate::output::{ReaderGone, print_json};

const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
pub const INTERRUPTED: u8 = 130;

/// Prints an error, and gives the status to exit with.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    if error.is::<ReaderGone>() {
        return ExitCode::SUCCESS;
    }
    for line in format!("error: {error:#}").lines() {
        // There is nowhere else to say it.
        let _ = writeln!(std::io::stderr(), "{}", printable(line));
    }
    ExitCode::from(status_of(error))
}

/// Prints why there is no result as JSON, if the game or its arena script has failed.
pub fn print_failure_of_game(error: &anyhow::Error) {
    let of_match = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(HostError::Match(error)), _) | (_, Some(BatchError::Game(error))) => Some(error),
        _ => error.downcast_ref(),
    };
    if of_match.is_some_and(MatchError::is_the_games_fault) {
        // The same goes to stderr in any case.
        let _ = print_json(&json!({"error": format!("{error:#}")}));
    }
}

fn status_of(error: &anyhow::Error) -> u8 {
    if let Some(error) = error.downcast_ref::<MatchError>() {
        return status_of_match(error);
    }
    if let Some(HostError::Match(error)) = error.downcast_ref() {
        return status_of_match(error);
    }
    if let Some(JoinError::Match(error)) = error.downcast_ref() {
        return status_of_match(error);
    }
    if let Some(error) = error.downcast_ref::<ContestError>() {
        return status_of_contest(error);
    }
    if let Some(BatchError::Interrupted) = error.downcast_ref() {
        return INTERRUPTED;
    }
    let is_bad_input = error.is::<InputError>()
        || matches!(error.downcast_ref(), Some(PrepareError::Input(_)))
        || matches!(error.downcast_ref(), Some(HostError::Input(_)))
        || matches!(error.downcast_ref(), Some(JoinError::Input(_)))
        || matches!(error.downcast_ref(), Some(NewBotError::Input(_)))
        || matches!(error.downcast_ref(), Some(ClientError::Input(_)))
        || matches!(error.downcast_ref(), Some(SubmitError::Input(_)))
        || error.downcast_ref().is_some_and(BatchError::is_bad_input);
    if is_bad_input { BAD_INPUT } else { FAILED }
}

fn status_of_contest(error: &ContestError) -> u8 {
    match error {
        ContestError::Input(_) => BAD_INPUT,
        ContestError::Pool(error) if error.is_bad_input() => BAD_INPUT,
        ContestError::Pool(BatchError::Interrupted) => INTERRUPTED,
        _ => FAILED,
    }
}

fn status_of_match(error: &MatchError) -> u8 {
    match error {
        MatchError::Input(_) | MatchError::BadScript(_) => BAD_INPUT,
        MatchError::Interrupted => INTERRUPTED,
        _ => FAILED,
    }
}
