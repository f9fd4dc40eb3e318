//! Telling whether a submission is still a starter kit.

use botyard_bots::class::code_fingerprint;
use botyard_referee::{Game, Kit};

/// The fingerprints of strategy files that the kits of earlier releases had, and today's have not.
const EARLIER_STRATEGIES: [&str; 4] =
    ["8cf0c0a64c577a5a", "e52097f2010e47d8", "166916f9b1094760", "224e636b3ac4d157"];

/// The code that students were given to start from.
pub struct StarterKits {
    strategies: Vec<String>,
    /// The most source files that one of the game's kits has.
    most_files: usize,
    /// The fingerprints of all the code in the teacher's own kit.
    teachers: Option<Vec<String>>,
}

impl StarterKits {
    pub fn new(game: &Game, teachers: Option<Vec<String>>) -> Self {
        let kits = game.dev_tools.kits;
        let strategy = |kit: &Kit| code_fingerprint(kit.files[1].1);
        let earlier = EARLIER_STRATEGIES.map(str::to_owned);
        let sources = |kit: &Kit| {
            let files = kit.files.iter().chain(kit.support);
            files
                .filter(|(path, _)| path.ends_with(kit.extension()) || path.ends_with("hpp"))
                .count()
        };
        Self {
            strategies: kits.iter().map(strategy).chain(earlier).collect(),
            most_files: kits.iter().map(sources).max().unwrap_or(0),
            teachers,
        }
    }

    /// Whether the files with these fingerprints are the teacher's kit, or play by the unchanged
    /// strategy of one of the game's.
    pub fn include(&self, code: &[String]) -> bool {
        let has_strategy = code.iter().any(|file| self.strategies.contains(file));
        has_strategy && code.len() <= self.most_files || self.teachers.as_deref() == Some(code)
    }
}
