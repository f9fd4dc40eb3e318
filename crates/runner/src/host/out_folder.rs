//! The folder in which a host keeps its replays, its results and its standings.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use botyard_core::InputError;

use super::{Record, Row, Standings};
use crate::files::write_atomically;

pub struct OutFolder {
    path: PathBuf,
    /// The record from which all else follows. Its lock keeps a second host out.
    results: File,
}

impl OutFolder {
    /// Shows `earlier` each match that the folder holds already.
    pub fn open(
        path: &Path,
        game: &str,
        mut earlier: impl FnMut(Record),
    ) -> Result<Self, InputError> {
        let results_path = path.join("results.jsonl");
        let unusable = |error: io::Error| {
            InputError::new(format!("cannot use it: {error}")).within(path.display())
        };
        fs::create_dir_all(path).map_err(unusable)?;
        let mut results = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&results_path)
            .map_err(unusable)?;
        results.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => unusable(io::Error::other("another host is using it")),
            TryLockError::Error(error) => unusable(error),
        })?;

        let (mut reader, mut line, mut whole_bytes) = (BufReader::new(&results), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(unusable)?;
            let blame =
                |cause| InputError::new(cause).on_line(number).within(results_path.display());
            let is_last = !line.ends_with(b"\n");
            match serde_json::from_slice::<Record>(&line) {
                Ok(record) if record.result.game == game => earlier(record),
                Ok(other) => {
                    return Err(blame(format!("this is a match of {}", other.result.game)));
                }
                // A crash has cut the last line short. Its replay is whole, and stays.
                Err(error) if is_last && error.is_eof() => {
                    results.set_len(whole_bytes).map_err(unusable)?;
                    break;
                }
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(error) => return Err(blame(format!("this is not a match's result: {error}"))),
            }
            whole_bytes += line.len() as u64;
            if is_last {
                results.write_all(b"\n").map_err(unusable)?;
                break;
            }
        }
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
        let line = serde_json::to_string(record)? + "\n";
        (self.results.write_all(line.as_bytes()).and_then(|()| self.results.sync_data()))
            .with_context(|| format!("cannot record a result in {}", self.path.display()))?;
        self.write_standings(standings)
    }

    pub fn write_standings(&self, standings: &Standings) -> anyhow::Result<()> {
        let rows = standings.rows();
        write_atomically(&self.path.join("standings.json"), |file| {
            writeln!(file, "{}", serde_json::json!({"standings": rows}))
        })?;
        write_atomically(&self.path.join("standings.csv"), |file| {
            // Without the byte-order mark, Excel garbles every name that is not ASCII.
            file.write_all("\u{feff}".as_bytes())?;
            let mut csv = csv::Writer::from_writer(file);
            for row in rows {
                csv.serialize(Row { name: as_spreadsheet_text(&row.name), ..row })?;
            }
            csv.flush()
        })
    }
}

/// Keeps a spreadsheet from running a name as a formula, also where `;` separates its columns.
fn as_spreadsheet_text(name: &str) -> String {
    let defuse = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    Vec::from_iter(name.split(';').map(defuse)).join(";")
}
