//! `botyard demo`: a match of built-in bots, in the browser.

use botyard_bots::Bot;
use botyard_core::Seed;
use botyard_referee::{Game, MatchSpec, RunContext, play};
use botyard_web::LiveMatches;
use botyard_web::playback::Playback;

use super::view::ViewerFlags;
use crate::registry::{game_parser, registry};
use crate::result_output::ResultOutput;
use crate::signals::stop_on_signal;
use crate::watching::keep_showing;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser(), default_value = registry().games()[0].info.name)]
    game: &'static Game,
    /// Play another match than the usual one
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    viewer: ViewerFlags,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { game, seed, viewer, json }: Args) -> anyhow::Result<()> {
    let bots = game.info.demo_bots.iter().copied().map(Bot::built_in).collect();
    let seed = Seed(seed.unwrap_or(game.info.demo_seed));
    let spec = MatchSpec { has_drawings: true, ..MatchSpec::new(game, bots, seed) };
    let context = RunContext::unwatched(stop_on_signal()?);
    let replay = play(&spec, &context)?;
    let live_matches = LiveMatches::new(game);
    live_matches.add_playback(Playback::of_replay(game, &replay)?);
    ResultOutput { result: &replay.result, replay: None }.print(json)?;
    viewer.open(live_matches)?;
    keep_showing(&context.stop);
    Ok(())
}
