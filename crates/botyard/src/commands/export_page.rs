//! Writing the exported page of one match.

use std::path::Path;

use botyard_referee::{MatchError, StopToken};
use botyard_results::{FileKind, OutputFile, WriteError};
use botyard_web::{ExportError, LeftOut, StoredMatch, page};

use crate::progress::with_status;

const PAGE: FileKind = FileKind { name: "the page", recognises: |file| page::is_viewer(file) };

/// `replay` is where the match was read from. After an error or a stop, no half page is left.
pub fn write_page(
    stored: &StoredMatch,
    replay: &Path,
    output: &Path,
    stop: &StopToken,
) -> anyhow::Result<()> {
    let mut file = OutputFile::create(output, PAGE)?;
    let status = || format!("exporting {}: {}%", replay.display(), stored.percent_played());
    let exported = with_status(status, || botyard_web::export(stored, file.writer(), stop));
    let left_out = exported.map_err(|error| match error {
        ExportError::Load(error) => {
            anyhow::Error::from(error).context(replay.display().to_string())
        }
        ExportError::Write(source) => WriteError::File { path: output.to_owned(), source }.into(),
        ExportError::Stopped => MatchError::Interrupted.into(),
    })?;
    file.keep()?;
    warn_of(&left_out, replay);
    Ok(())
}

fn warn_of(left_out: &LeftOut, replay: &Path) {
    let missing = match left_out {
        LeftOut { frame_chunks: 1.., .. } => "a part of the match",
        LeftOut { exchange_chunks: 1.., .. } => "some of the bots' requests, replies and logs",
        LeftOut { .. } => return,
    };
    tracing::warn!("the page has no room for {missing}; botyard view {} has all", replay.display());
}
