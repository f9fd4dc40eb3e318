//! The folder in which a host keeps its replays, its results and its standings.

use std::path::{Path, PathBuf};

use botyard_core::InputError;

use super::{Record, Row, Standings};
use crate::files::write_atomically;
use crate::{Journal, spreadsheet};

pub struct OutFolder {
    path: PathBuf,
    /// The record from which all else follows.
    results: Journal,
}

impl OutFolder {
    /// Shows `earlier` each match that the folder holds already.
    pub fn open(
        path: &Path,
        game: &str,
        mut earlier: impl FnMut(Record),
    ) -> Result<Self, InputError> {
        let mut results = Journal::lock(path)?;
        results.resume(|record: Record| {
            if record.result.game != game {
                return Err(format!("this is a match of {}", record.result.game));
            }
            earlier(record);
            Ok(())
        })?;
        Ok(Self { path: path.to_owned(), results })
    }

    /// Raises `number` past any replay that is there already.
    pub fn replay_path_from(&self, number: &mut u64) -> PathBuf {
        loop {
            let path = self.path.join(format!("match-{number:04}.replay"));
            if !path.exists() {
                return path;
            }
            *number += 1;
        }
    }

    pub fn add(&mut self, record: &Record, standings: &Standings) -> anyhow::Result<()> {
        self.results.append(record)?;
        self.results.sync()?;
        self.write_standings(standings)
    }

    pub fn write_standings(&self, standings: &Standings) -> anyhow::Result<()> {
        let rows = standings.rows();
        write_atomically(&self.path.join("standings.json"), |file| {
            writeln!(file, "{}", serde_json::json!({"standings": rows}))
        })?;
        let rows = rows.into_iter().map(|row| Row { name: spreadsheet::as_text(&row.name), ..row });
        write_atomically(&self.path.join("standings.csv"), |file| spreadsheet::write(file, rows))
    }
}
