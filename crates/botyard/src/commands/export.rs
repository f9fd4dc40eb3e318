//! `botyard export`: a replay as one HTML file.

use std::path::PathBuf;

use anyhow::Context;
use botyard_core::InputError;

use crate::registry::read_replay_with_game;

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// The page to write [default: the replay's name with .html]
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    /// Leave out the bots' logs, drawings and reply times, as for sharing with rivals
    #[arg(long)]
    no_logs: bool,
}

pub fn run(Args { replay: path, output, no_logs }: Args) -> anyhow::Result<()> {
    let (game, mut replay) = read_replay_with_game(&path)?;
    let output = output.unwrap_or_else(|| path.with_extension("html"));
    if output.canonicalize().ok() == path.canonicalize().ok() {
        return Err(InputError::new("the page would replace the replay")
            .within(output.display())
            .into());
    }
    botyard_results::check_writable(&output)?;
    game.verify(&replay).with_context(|| path.display().to_string())?;
    if no_logs {
        for seat in 0..replay.result.players.len() {
            replay.redact_seat(seat)?;
        }
    }
    let page = botyard_web::export(game, &replay)?;
    botyard_results::write_atomically(&output, |file| file.write_all(page.as_bytes()))?;
    tracing::info!("wrote {}", output.display());
    Ok(())
}
