//! A tournament's `--out` folder: a results folder with a `tournament.json` in it.

use std::path::Path;

use botyard_core::InputError;
use botyard_results::{FolderLayout, ResultsFolder, WriteError};
use serde::Deserialize;

use super::manifest::FORMAT;
use super::{MatchRecord, Results, TournamentManifest};
use crate::versioned::read_versioned;

pub(super) const MANIFEST: &str = "tournament.json";

/// The path of a match's replay within a tournament's folder.
pub fn replay_name(number: u64) -> String {
    FolderLayout::Tournament.replay_name(number)
}

/// Reads a tournament, also one that is still being played.
pub fn read(folder: &Path) -> Result<Results, InputError> {
    let mut results = Results::new(read_manifest(folder)?);
    ResultsFolder::read_records(folder, |record| results.add(&record))?;
    Ok(results)
}

/// Reads what a folder's tournament is, without its results.
pub fn read_manifest(folder: &Path) -> Result<TournamentManifest, InputError> {
    manifest_if_any(folder)?.ok_or_else(|| {
        let cause = format!("it has no {MANIFEST}, so it is not a tournament's folder");
        InputError::new(cause).within(folder.display())
    })
}

fn manifest_if_any(folder: &Path) -> Result<Option<TournamentManifest>, InputError> {
    read_versioned(&folder.join(MANIFEST), FORMAT)
}

/// The folder of a tournament that is being played.
pub struct TournamentFolder {
    folder: ResultsFolder,
    has_manifest: bool,
}

impl TournamentFolder {
    /// Locks the folder, and also gives the tournament that it holds already, if any.
    pub fn open(path: &Path) -> Result<(Self, Option<Results>), InputError> {
        let mut folder = ResultsFolder::lock(path, FolderLayout::Tournament)?;
        let mut earlier = manifest_if_any(path)?.map(Results::new);
        // A line is parsed late, so that a host's folder is refused for lacking the manifest.
        folder.resume(|line: serde_json::Value| {
            let Some(results) = &mut earlier else {
                return Err(format!("these results have no {MANIFEST}; choose another folder"));
            };
            let record = MatchRecord::deserialize(line).map_err(|error| error.to_string())?;
            results.add(&record).map_err(|error| error.to_string())
        })?;
        Ok((Self { folder, has_manifest: earlier.is_some() }, earlier))
    }

    /// Makes the folder ready for a match. A manifest that is there already stays as it is.
    pub fn begin(&self, manifest: &TournamentManifest) -> Result<(), WriteError> {
        self.folder.make_replay_folder()?;
        if self.has_manifest {
            return Ok(());
        }
        let json = serde_json::to_string_pretty(manifest).expect("a manifest is JSON") + "\n";
        self.folder.write_file(MANIFEST, json.as_bytes())
    }

    /// The replay is safe before the record names it. A record that is lost is played again.
    pub fn add(&mut self, record: &MatchRecord, replay: &[u8]) -> Result<(), WriteError> {
        self.folder.add_replay(record.number, replay)?;
        self.folder.append(record)
    }

    pub fn write_standings(&self, results: &Results) -> Result<(), WriteError> {
        let summary = results.summary();
        let mut csv_rows = summary.standings.clone();
        for row in &mut csv_rows {
            if let Some(reason) = &mut row.details.withdrawn {
                *reason = reason.replace(['\n', '\r'], " ");
            }
        }
        self.folder.write_standings(&summary, csv_rows)
    }
}
