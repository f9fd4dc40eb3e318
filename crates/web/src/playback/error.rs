//! Why a match cannot be shown.

use botyard_core::{IllegalInput, InputError};

/// Why a match, or the rest of it, cannot be shown. Inputs are numbered from 1.
#[derive(Debug, thiserror::Error)]
pub enum PlaybackError {
    /// The rules refuse the settings, the map or the number of players.
    #[error(transparent)]
    BadSetup(#[from] InputError),
    #[error("input {number}: {cause}")]
    UnreadableInput { number: usize, cause: serde_json::Error },
    #[error("input {number}: {cause}")]
    IllegalInput { number: usize, cause: IllegalInput },
    #[error("notes on a seat that is not there")]
    UnknownSeat,
}
