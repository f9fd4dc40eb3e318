//! What the files of a results folder are called.

pub const JOURNAL: &str = "results.jsonl";
pub const TOURNAMENT_REPLAYS: &str = "replays";

/// Whose folder it is, which decides where the replays lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FolderLayout {
    Host,
    Tournament,
}

impl FolderLayout {
    /// The path of a match's replay within the folder.
    pub fn replay_name(self, number: u64) -> String {
        match self {
            Self::Host => format!("match-{number:04}.replay"),
            Self::Tournament => format!("{TOURNAMENT_REPLAYS}/match-{number:06}.replay"),
        }
    }
}
