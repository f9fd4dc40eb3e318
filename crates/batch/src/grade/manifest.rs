//! What a grading is, as `grading.json` holds it.

use botyard_bots::class::Student;
use botyard_core::Seed;
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use botyard_stats::PassMark;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::Entry;
use super::roster::Roster;

pub const FORMAT: u32 = 1;

/// All of a grading but its matches. A later run may change anything except the terms.
#[derive(Debug, Serialize, Deserialize)]
pub struct GradingManifest {
    pub format: u32,
    pub terms: Terms,
    #[serde(flatten)]
    pub mark: PassMark,
    /// Whether the user has chosen the most maps, which otherwise follow from the first.
    pub has_max_games: bool,
    /// The opponents, as the user named them.
    pub against: Vec<String>,
    pub roster: Option<Roster>,
    /// The fingerprints of the code in the teacher's own starter kit.
    pub starter_kit: Option<Vec<String>>,
    pub entries: Vec<Entry>,
    pub set_aside: Vec<SetAside>,
    /// The hashes that `grades.csv` may have if nobody has edited it.
    pub csv_hashes: Vec<String>,
}

/// A submission that no longer counts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetAside {
    pub student: Student,
    pub contents: String,
    /// What `--without` has called it. It is `None` if a later submission has replaced it.
    pub without: Option<String>,
}

impl SetAside {
    pub fn of(entry: &Entry, without: Option<String>) -> Self {
        Self { student: entry.student.clone(), contents: entry.contents().clone(), without }
    }

    pub fn is_of(&self, entry: &Entry) -> bool {
        self.contents == *entry.contents() && self.student == entry.student
    }
}

/// The options that decide how a match is played.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Terms {
    pub game: String,
    /// The version of the game's rules.
    pub rules: u32,
    pub seats: usize,
    pub seed: Seed,
    pub settings: Value,
    pub map: Option<Value>,
    pub no_timeout: bool,
    pub sandbox: Option<Limits>,
    pub run: Option<CommandLine>,
}
