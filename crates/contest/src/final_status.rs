//! Where a game stands on the way to its final, for the pages and the API alike.

use crate::config::GameConfig;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::{Db, Final, FinalState};

/// The final that belongs to the contest's present deadline.
pub enum CurrentFinal {
    /// Uploads are open.
    NotDue,
    /// The deadline has passed, and the final waits for the last uploads and their checks.
    Waiting {
        unchecked: usize,
    },
    Begun(Final),
}

impl CurrentFinal {
    pub fn read(contest: &Contest, db: Db, game_config: &GameConfig) -> Result<Self> {
        if let Some(id) = contest.final_of(db, game_config)? {
            return Ok(Self::Begun(db.final_with_id(id)?));
        }
        if !contest.deadline.has_passed() {
            return Ok(Self::NotDue);
        }
        let mut unchecked = db.unchecked_versions()?;
        unchecked.retain(|version| version.game == game_config.name());
        Ok(Self::Waiting { unchecked: unchecked.len() })
    }

    pub fn state(&self) -> Option<FinalState> {
        match self {
            Self::NotDue => None,
            Self::Waiting { .. } => Some(FinalState::Waiting),
            Self::Begun(begun) => Some(begun.state()),
        }
    }

    pub fn begun(&self) -> Option<&Final> {
        match self {
            Self::Begun(begun) => Some(begun),
            _ => None,
        }
    }
}
