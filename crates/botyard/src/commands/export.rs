//! `botyard export`: a replay as one HTML file.

use std::path::PathBuf;

use botyard_web::{Disclosure, StoredMatch};

use super::export_page::write_page;
use super::export_tournament;
use crate::privacy_flags::PrivacyFlags;
use crate::registry::read_replay_showing_progress;
use crate::signals::stop_on_signal;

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
    let (game, replay) = read_replay_showing_progress(&path)?;
    let output = output.unwrap_or_else(|| path.with_extension("html"));
    let stored = StoredMatch::new(game, replay, privacy.disclosure(Disclosure::Public));
    write_page(&stored, &path, &output, &stop_on_signal()?)?;
    tracing::info!("wrote {}", output.display());
    Ok(())
}
