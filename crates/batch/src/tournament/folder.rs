//! The folder of `--out`. `docs/tournaments.md` lists what it holds.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use botyard_core::InputError;
use botyard_runner::files::write_atomically;
use botyard_runner::{Journal, spreadsheet};
use serde::Deserialize;

use super::manifest::FORMAT;
use super::{MatchRecord, Results, Standing, TournamentManifest};

const MANIFEST: &str = "tournament.json";

pub fn replay_name(number: u64) -> String {
    format!("replays/match-{number:06}.replay")
}

/// Reads a tournament, also one that is still being played.
pub fn read(folder: &Path) -> Result<Results, InputError> {
    let missing =
        || InputError::new(format!("it has no {MANIFEST}, so it is not a tournament's folder"));
    let manifest = read_manifest(folder)?.ok_or_else(|| missing().within(folder.display()))?;
    let mut results = Results::new(manifest);
    Journal::peek(folder, |line| results.add(&line))?;
    Ok(results)
}

fn read_manifest(folder: &Path) -> Result<Option<TournamentManifest>, InputError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let path = folder.join(MANIFEST);
    let read = || {
        let json = fs::read(&path).map_err(InputError::new)?;
        let malformed = |error| InputError::from_json(&error);
        match serde_json::from_slice(&json).map_err(malformed)? {
            Versioned { format: FORMAT } => serde_json::from_slice(&json).map_err(malformed),
            Versioned { format } => Err(InputError::new(format!(
                "it has format {format}; open it with a newer Botyard"
            ))),
        }
    };
    path.exists().then(read).transpose().map_err(|error| error.within(path.display()))
}

pub struct Folder {
    pub path: PathBuf,
    journal: Journal,
}

impl Folder {
    /// With the tournament that it holds already, if any.
    pub fn open(path: &Path) -> Result<(Self, Option<Results>), InputError> {
        let mut journal = Journal::lock(path)?;
        let mut results = read_manifest(path)?.map(Results::new);
        journal.resume(|line: serde_json::Value| match &mut results {
            Some(results) => {
                results.add(&MatchRecord::deserialize(line).map_err(|error| error.to_string())?)
            }
            None => Err(format!("these results have no {MANIFEST}; choose another folder")),
        })?;
        Ok((Self { path: path.to_owned(), journal }, results))
    }

    pub fn begin(&self, manifest: &TournamentManifest) -> anyhow::Result<()> {
        let replays = self.path.join("replays");
        fs::create_dir_all(&replays)
            .with_context(|| format!("cannot make {}", replays.display()))?;
        let json = serde_json::to_string_pretty(manifest)?;
        write_atomically(&self.path.join(MANIFEST), |file| writeln!(file, "{json}"))
    }

    /// The replay is safe before the line names it. A line that a power cut takes is played again.
    pub fn add(&mut self, line: &MatchRecord, replay: &[u8]) -> anyhow::Result<()> {
        write_atomically(&self.path.join(replay_name(line.number)), |file| file.write_all(replay))?;
        self.journal.append(line)
    }

    pub fn close(&self, results: &Results) -> anyhow::Result<()> {
        self.journal.sync()?;
        let summary = results.summary();
        write_atomically(&self.path.join("standings.json"), |file| {
            writeln!(file, "{}", serde_json::json!(summary))
        })?;
        let rows = summary.standings.into_iter().map(|row| Standing {
            name: spreadsheet::as_text(&row.name),
            bot: spreadsheet::as_text(&row.bot),
            withdrawn: row.withdrawn.map(|it| spreadsheet::as_text(&it.replace(['\n', '\r'], " "))),
            ..row
        });
        write_atomically(&self.path.join("standings.csv"), |file| spreadsheet::write(file, rows))
    }
}
