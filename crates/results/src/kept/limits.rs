//! How much disk the kept runs may take.

use std::env;

use botyard_core::InputError;
use botyard_link::sandbox::Size;
use serde::Deserialize;

const SIZE_VARIABLE: &str = "BOTYARD_RUNS_SIZE";
const DEFAULT_BYTES: u64 = 2 << 30;

/// The shares of the disk for kept runs. Even a run that has used up its own shares fits among the
/// earlier runs, so that starting the next one does not remove it.
#[derive(Debug, Clone, Copy)]
pub struct RunLimits {
    pub(super) earlier_runs: usize,
    pub(super) earlier_bytes: u64,
    /// For the replays of one run.
    pub(super) replay_bytes: u64,
    /// For the journal of one run.
    pub(super) result_bytes: u64,
}

impl RunLimits {
    pub fn from_environment() -> Result<Self, InputError> {
        let text = env::var(SIZE_VARIABLE).unwrap_or_default();
        if text.is_empty() {
            return Ok(Self::within(DEFAULT_BYTES));
        }
        let size = Size::deserialize(serde_json::Value::String(text));
        let Size(bytes) = size.map_err(|error| InputError::new(error).within(SIZE_VARIABLE))?;
        Ok(Self::within(bytes))
    }

    pub(super) fn within(bytes: u64) -> Self {
        Self {
            earlier_runs: 100,
            earlier_bytes: bytes / 2,
            replay_bytes: bytes / 4,
            result_bytes: bytes / 8,
        }
    }
}
