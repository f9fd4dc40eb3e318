use std::sync::Arc;

use botyard_core::Seed;
use botyard_runner::{Bot, GAMES, MatchSpec, RunContext};
use botyard_web::LiveMatches;

use super::view::Place;
use crate::match_flags::{GameArg, game_parser};
use crate::report::Report;
use crate::signals::stop_on_signal;
use crate::watching::keep_showing;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser(), default_value = GAMES[0].info().name)]
    game: GameArg,
    /// Play another match than the usual one
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    place: Place,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { game, seed, place, json }: Args) -> anyhow::Result<()> {
    let (levels, usual_seed) = game.info().demo;
    let bots = levels.iter().copied().map(Bot::built_in).collect();
    let spec = MatchSpec {
        has_drawings: true,
        ..MatchSpec::new(game, bots, Seed(seed.unwrap_or(usual_seed)))
    };
    let context = RunContext { stop: stop_on_signal()?, events: None };
    let (replay, live_matches) = (Arc::new(game.play(&spec, &context)?), LiveMatches::new(game));
    live_matches.add_replay(replay.clone())?;
    Report { result: &replay.result, replay: None }.print(json)?;
    place.open(live_matches)?;
    keep_showing(&context.stop);
    Ok(())
}
