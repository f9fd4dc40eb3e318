//! The runtime that each match has to itself, so that no other match holds up its clock.

use crate::MatchError;

/// Runs a future on a new runtime, on this thread. The processes that it started end with it.
pub fn run_on_this_thread<T, E: From<MatchError>>(
    future: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    let outcome = botyard_link::block_on(future);
    outcome.map_err(|error| MatchError::machine("cannot start a match", error))?
}
