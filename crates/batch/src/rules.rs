//! Telling whether two builds of Botyard play a game alike.

use botyard_core::Seed;
use botyard_runner::{AnyGame, Bot, Level, MatchSpec, RunContext};

/// The digest of one match, which changes with the rules, the maps and the built-in bots, with no
/// version number that someone has to remember.
pub fn fingerprint(game: &dyn AnyGame) -> anyhow::Result<String> {
    let bots = [Level::Champion, Level::Greedy, Level::Random].map(Bot::built_in).into();
    let replay = game.play(&MatchSpec::new(game, bots, Seed(1)), &RunContext::default())?;
    Ok(replay.result.digest[..16].to_owned())
}
