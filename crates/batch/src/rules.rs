//! Telling whether two builds of Botyard play a game alike.

use botyard_bots::Bot;
use botyard_core::{Level, Seed};
use botyard_referee::{Game, MatchError, MatchSpec, RunContext, play};

/// The digest of one match, which changes with the rules, the maps and the built-in bots, with no
/// version number that someone has to remember.
pub fn fingerprint(game: &'static Game) -> Result<String, MatchError> {
    let bots = [Level::Champion, Level::Greedy, Level::Random].map(Bot::built_in).into();
    let replay = play(&MatchSpec::new(game, bots, Seed(1)), &RunContext::default())?;
    Ok(replay.result.digest[..16].to_owned())
}
