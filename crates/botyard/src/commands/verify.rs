//! `botyard verify`: plays a replay's inputs again.

use std::path::PathBuf;

use anyhow::Context;

use crate::output::print;
use crate::registry::read_replay_with_game;
use crate::result_output::ResultOutput;

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { replay: path, json }: Args) -> anyhow::Result<()> {
    let (game, replay) = read_replay_with_game(&path)?;
    let result = game.verify(&replay).with_context(|| path.display().to_string())?;
    ResultOutput { result: &result, replay: Some(path.display().to_string()) }.print(json)?;
    if json { Ok(()) } else { print(format!("verified: digest {}", result.digest)) }
}
