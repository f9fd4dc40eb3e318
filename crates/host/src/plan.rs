//! What a host is to play, and what it stores of each match.

use std::path::PathBuf;

use botyard_core::MatchResult;
use botyard_referee::{Addresses, FinishedMatch, MatchSpec, PassedConnection};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use crate::PrivateLinks;

/// What a host is to play.
pub struct HostPlan {
    /// What all matches share. Its bots take the first seats of each.
    pub spec: MatchSpec,
    /// Whether the matches count up from the spec's seed, or each get a fresh one.
    pub seeded: bool,
    /// The seats at a table, or the fewest players that start a round of a persistent arena.
    pub players: usize,
    /// How many matches to play; `None` to go on until the host is stopped.
    pub matches: Option<u64>,
    /// The most matches at once. A bot at a URL makes it one.
    pub tables: usize,
    pub output: Output,
    pub student_pages: Option<StudentPages>,
}

/// A server of the pages on which students watch their matches. It shares the game's port.
pub struct StudentPages {
    pub links: PrivateLinks,
    /// Takes the connections of browsers.
    pub browsers: mpsc::Sender<PassedConnection>,
}

/// What a host stores.
pub enum Output {
    Nothing,
    /// The replay of the latest match, in this file.
    Replay(PathBuf),
    /// All replays, the results and the standings, in this folder.
    Folder(PathBuf),
}

/// A finished match, as a line of `results.jsonl`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HostedMatch {
    #[serde(flatten)]
    pub result: MatchResult,
    /// The path of its replay, if that was stored.
    pub replay: Option<String>,
    #[serde(rename = "match")]
    pub number: u64,
    /// Where each seat's bot joined from; `None` for the host's own.
    pub addresses: Addresses,
    /// Who each seat's bot said it was; `None` for the host's own. Version 0.1.0 kept none.
    #[serde(default)]
    pub identities: Vec<Option<Identity>>,
}

impl From<HostedMatch> for FinishedMatch {
    fn from(HostedMatch { number, result, addresses, .. }: HostedMatch) -> Self {
        Self { number, result, addresses }
    }
}

/// What a host knows a student's bot by, beside its address.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Identity {
    /// A process in a persistent arena, or a bot under `botyard join`. Its id follows from its key.
    Process { id: String },
    /// A bot that has registered for a table. Its row may have this name with a number.
    Listener {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        path: Option<String>,
    },
}
