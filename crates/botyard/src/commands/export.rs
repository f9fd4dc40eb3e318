//! `botyard export`: a replay as one HTML file.

use std::path::PathBuf;

use anyhow::Context;
use botyard_core::InputError;
use botyard_web::Disclosure;

use crate::privacy_flags::PrivacyFlags;
use crate::registry::read_replay_with_game;

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// The page to write [default: the replay's name with .html]
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    privacy: PrivacyFlags,
}

pub fn run(Args { replay: path, output, privacy }: Args) -> anyhow::Result<()> {
    let (game, mut replay) = read_replay_with_game(&path)?;
    let output = output.unwrap_or_else(|| path.with_extension("html"));
    if output.canonicalize().ok() == path.canonicalize().ok() {
        return Err(InputError::new("the page would replace the replay")
            .within(output.display())
            .into());
    }
    botyard_results::check_writable(&output)?;
    game.verify(&replay).with_context(|| path.display().to_string())?;
    if privacy.disclosure(Disclosure::Public) == Disclosure::Public {
        replay = replay.to_public(&*game.rules)?;
    }
    let page = botyard_web::export(game, &replay)?;
    botyard_results::write_atomically(&output, |file| file.write_all(page.as_bytes()))?;
    tracing::info!("wrote {}", output.display());
    Ok(())
}
