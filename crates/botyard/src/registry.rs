//! The games that this program knows, and the arguments that name one.

use std::path::Path;
use std::sync::OnceLock;

use botyard_core::{InputError, Replay};
use botyard_referee::{Game, Registry};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::progress::with_status;

/// The games that come with Botyard. No other place outside a game's own folder names it.
pub fn games() -> Vec<Game> {
    vec![botyard_ants::game(), botyard_empire::game(), botyard_ao_effect::game()]
}

/// clap builds its commands in functions without arguments, so they find the registry here.
static REGISTRY: OnceLock<Registry> = OnceLock::new();

pub(crate) fn install(registry: Registry) {
    REGISTRY.set(registry).expect("a program has one registry");
}

pub(crate) fn registry() -> Registry {
    *REGISTRY.get().expect("`run` installs the registry first")
}

/// Parses an argument that names a game.
pub(crate) fn game_parser() -> impl TypedValueParser<Value = &'static Game> {
    let names = registry().games().iter().map(|game| game.info.name);
    PossibleValuesParser::new(names).try_map(|name| registry().find(&name))
}

/// The same as [`read_replay_with_game`], and says what it is doing if that takes long.
pub(crate) fn read_replay_showing_progress(
    path: &Path,
) -> Result<(&'static Game, Replay), InputError> {
    with_status(|| format!("reading {}", path.display()), || read_replay_with_game(path))
}

/// Reads a replay, and finds the game that it is of.
pub(crate) fn read_replay_with_game(path: &Path) -> Result<(&'static Game, Replay), InputError> {
    let replay = botyard_results::read_replay(path)?;
    let found = registry().find(&replay.result.game);
    let game = found.map_err(|error| error.within(path.display()))?;
    Ok((game, replay))
}
