use std::path::{Path, PathBuf};

use anyhow::Context;
use botyard_core::{InputError, Replay};
use botyard_runner::files;

use crate::match_flags::GameArg;
use crate::output::{Report, print};

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { replay: path, json }: Args) -> anyhow::Result<()> {
    let (game, replay) = open(&path)?;
    game.verify(&replay).with_context(|| path.display().to_string())?;
    Report { result: &replay.result, replay: Some(path.display().to_string()) }.print(json)?;
    if json { Ok(()) } else { print(format!("verified: digest {}", replay.result.digest)) }
}

pub fn open(path: &Path) -> Result<(GameArg, Replay), InputError> {
    let replay = files::read_replay(path)?;
    let game = botyard_runner::game(&replay.result.game).map_err(|e| e.within(path.display()))?;
    Ok((game, replay))
}
