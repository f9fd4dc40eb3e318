//! `botyard export`: a replay as one HTML file.

use std::path::PathBuf;

use anyhow::Context;
use botyard_core::InputError;
use botyard_web::Disclosure;

use super::export_tournament;
use crate::privacy_flags::PrivacyFlags;
use crate::registry::read_replay_with_game;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or a tournament's folder
    replay: PathBuf,
    /// The page to write, or a folder for a tournament's pages [default: the replay's name with
    /// .html, or the folder's with -pages]
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    privacy: PrivacyFlags,
}

pub fn run(Args { replay: path, output, privacy }: Args) -> anyhow::Result<()> {
    if path.is_dir() {
        return export_tournament::run(&path, output, privacy.disclosure(Disclosure::Public));
    }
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
