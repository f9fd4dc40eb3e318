//! `botyard export` of a tournament's folder: its report, and a page for each match in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use botyard_batch::tournament::{self, replay_name};
use botyard_core::InputError;
use botyard_results::{RunInUse, read_replay, write_atomically};
use botyard_web::{Disclosure, Links, TournamentReplays, match_page_name, report};

use crate::progress::Progress;
use crate::registry::registry;

const REPORT: &str = "report.html";

pub fn run(folder: &Path, output: Option<PathBuf>, disclosure: Disclosure) -> anyhow::Result<()> {
    let _in_use = RunInUse::claim(folder);
    let results = tournament::read(folder)?;
    let replays = TournamentReplays::open(folder, registry(), disclosure)?;
    let output = match output {
        Some(output) => output,
        None => default_output(folder)?,
    };
    make_empty(&output)?;

    let report = report(&results, folder, Links::Pages, disclosure);
    let mut progress = Progress::counting(0, report.linked_matches.len() as u64);
    for &number in &report.linked_matches {
        let path = folder.join(replay_name(number));
        let exported = export_match(&replays, &path, &output.join(match_page_name(number)));
        exported.with_context(|| format!("cannot export match {number}"))?;
        progress.count_match();
    }
    drop(progress);
    let path = output.join(REPORT);
    write_atomically(&path, |file| file.write_all(report.page.as_bytes()))?;
    tracing::info!("wrote {}, with a page for each of its matches beside it", path.display());
    Ok(())
}

fn export_match(replays: &TournamentReplays, path: &Path, output: &Path) -> anyhow::Result<()> {
    let replay = read_replay(path)?;
    replays.game.verify(&replay)?;
    let page = botyard_web::export(replays.game, &replays.as_shown(replay)?)?;
    Ok(write_atomically(output, |file| file.write_all(page.as_bytes()))?)
}

/// `cup-pages` in the current folder, for a tournament in `cup`.
fn default_output(folder: &Path) -> anyhow::Result<PathBuf> {
    let mut name = folder.canonicalize()?.file_name().unwrap_or_default().to_owned();
    name.push("-pages");
    Ok(name.into())
}

/// Makes the folder, or removes an earlier export from it, which may have had private parts.
fn make_empty(output: &Path) -> Result<(), InputError> {
    let unusable = |error| InputError::new(format!("cannot use it: {error}"));
    let empty = || {
        fs::create_dir_all(output).map_err(unusable)?;
        let files = fs::read_dir(output).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let files = files.map_err(unusable)?;
        if !files.iter().all(|file| is_exported(&file.file_name().to_string_lossy())) {
            return Err(InputError::new("it has other files in it; choose another folder with -o"));
        }
        for file in files {
            fs::remove_file(file.path()).map_err(unusable)?;
        }
        Ok(())
    };
    empty().map_err(|error| error.within(output.display()))
}

fn is_exported(file_name: &str) -> bool {
    let number = file_name.trim_matches(|character: char| !character.is_ascii_digit()).parse();
    file_name == REPORT || number.is_ok_and(|number| file_name == match_page_name(number))
}
