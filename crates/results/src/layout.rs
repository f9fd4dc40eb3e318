//! What the files of a results folder are called.

use std::path::{Path, PathBuf};

pub const JOURNAL: &str = "results.jsonl";
pub const TOURNAMENT_REPLAYS: &str = "replays";

/// Whose folder it is, which decides where the replays lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FolderLayout {
    Host,
    Tournament,
    Grading,
}

impl FolderLayout {
    /// The path of a match's replay within the folder.
    pub fn replay_name(self, number: u64) -> String {
        match self {
            Self::Host => format!("match-{number:04}.replay"),
            Self::Tournament | Self::Grading => {
                format!("{TOURNAMENT_REPLAYS}/match-{number:06}.replay")
            }
        }
    }

    /// The files in a folder that have the name of a match's replay.
    pub(crate) fn stored_replays(self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let first = folder.join(self.replay_name(1));
        let entries = first.parent().and_then(|parent| parent.read_dir().ok());
        entries.into_iter().flatten().flatten().filter_map(move |entry| {
            let name = entry.file_name().into_string().ok()?;
            let number = name.strip_prefix("match-")?.strip_suffix(".replay")?.parse().ok()?;
            Some(folder.join(self.replay_name(number)))
        })
    }

    /// The names of the other files that a run replaces.
    pub(crate) fn other_files(self) -> &'static [&'static str] {
        match self {
            Self::Host => &["standings.json", "standings.csv"],
            Self::Tournament => &["standings.json", "standings.csv", "report.html"],
            Self::Grading => &["grades.json", "grades.csv", "overview.html"],
        }
    }
}
