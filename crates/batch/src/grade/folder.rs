//! A grading's `--out` folder: a results folder with a `grading.json` in it.

use std::fs;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_core::text::unique_name;
use botyard_results::{FolderLayout, ResultsFolder, WriteError};
use serde::Deserialize;

use super::level::{GradedMatch, Matches};
use super::manifest::{FORMAT, GradingManifest};
use super::roster::Roster;
use crate::versioned::read_versioned;

pub const MANIFEST: &str = "grading.json";
pub const OVERVIEW: &str = "overview.html";
pub const FEEDBACK_FOLDER: &str = "feedback";
const CSV: &str = "grades.csv";
const JSON: &str = "grades.json";

/// The roster that an earlier run has left in this folder, if any.
pub fn stored_roster(folder: &Path) -> Result<Option<Roster>, InputError> {
    let manifest: Option<GradingManifest> = read_versioned(&folder.join(MANIFEST), FORMAT)?;
    Ok(manifest.and_then(|manifest| manifest.roster))
}

/// The folder of a grading, which no other Botyard can use meanwhile.
pub struct GradingFolder {
    path: PathBuf,
    folder: ResultsFolder,
}

impl GradingFolder {
    /// Locks the folder, and also gives the grading that it holds already, if any.
    pub fn open(path: &Path) -> Result<(Self, Option<(GradingManifest, Matches)>), InputError> {
        let mut folder = ResultsFolder::lock(path, FolderLayout::Grading)?;
        let manifest: Option<GradingManifest> = read_versioned(&path.join(MANIFEST), FORMAT)?;
        let mut matches = manifest.as_ref().map(|manifest| Matches::new(manifest.terms.seats));
        folder.resume(|line: serde_json::Value| {
            let Some(matches) = &mut matches else {
                return Err(format!("these results have no {MANIFEST}; choose another folder"));
            };
            let graded = GradedMatch::deserialize(line).map_err(|error| error.to_string())?;
            Ok(matches.add(graded)?)
        })?;
        Ok((Self { path: path.to_owned(), folder }, manifest.zip(matches)))
    }

    pub fn write_manifest(&self, manifest: &GradingManifest) -> Result<(), WriteError> {
        self.folder.make_replay_folder()?;
        let json = serde_json::to_string_pretty(manifest).expect("a manifest is JSON") + "\n";
        self.folder.write_file(MANIFEST, json.as_bytes())
    }

    /// The replay is safe before the record names it. A record that is lost is played again.
    pub fn add(&mut self, graded: &GradedMatch, replay: &[u8]) -> Result<(), WriteError> {
        self.folder.add_replay(graded.record.number, replay)?;
        self.folder.append(graded)
    }

    /// Replaces `grades.csv` and `grades.json`, once the records behind them are on the disk.
    pub fn write_grades(
        &self,
        manifest: &mut GradingManifest,
        csv: &[u8],
        json: &str,
    ) -> Result<(), WriteError> {
        self.folder.sync_records()?;
        let old_hash = self.set_edited_csv_aside(&manifest.csv_hashes)?;
        // The old file is still there if the new one cannot be written.
        manifest.csv_hashes = old_hash.into_iter().chain([blake3::hash(csv).to_string()]).collect();
        self.write_manifest(manifest)?;
        self.folder.write_file(JSON, format!("{json}\n").as_bytes())?;
        self.folder.write_file(CSV, csv)
    }

    /// A teacher may have typed marks into the file. Gives the hash of a file that stays.
    fn set_edited_csv_aside(&self, own_hashes: &[String]) -> Result<Option<String>, WriteError> {
        let path = self.path.join(CSV);
        if !path.exists() {
            return Ok(None);
        }
        let failed = |source| WriteError::File { path: path.clone(), source };
        let hash = blake3::hash(&fs::read(&path).map_err(failed)?).to_string();
        if own_hashes.contains(&hash) {
            return Ok(Some(hash));
        }
        let path_of = |name: &str| self.path.join(format!("{name}.csv"));
        let kept = path_of(&unique_name("grades-edited", |name| path_of(name).exists()));
        fs::rename(&path, &kept).map_err(failed)?;
        tracing::warn!("{CSV} was edited, so it is kept as {}", kept.display());
        Ok(None)
    }
}
