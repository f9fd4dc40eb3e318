//! `botyard map`: a generated map.

use botyard_core::{GeneratedMap, Seed};
use botyard_referee::{Game, fresh_seed};
use serde_json::json;

use crate::output::{print, print_json};
use crate::registry::game_parser;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    /// Gives the map that a match with this seed is played on [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// [default: 2, or the nearest number that the game takes]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Print the map and its seed as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { game, seed: given, players, json }: Args) -> anyhow::Result<()> {
    let players = players.unwrap_or(game.info.usual_players());
    game.info.check_players(players)?;
    let seed = given.map_or_else(fresh_seed, Seed);
    let GeneratedMap { text, json: map } = game.rules.generate_map(players, seed);
    if json {
        return print_json(
            &json!({"game": game.info.name, "seed": seed, "players": players, "map": map}),
        );
    }
    if given.is_none() {
        tracing::info!("seed {}", seed.0);
    }
    print(text)
}
