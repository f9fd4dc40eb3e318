//! `botyard export` of a tournament's folder: its report, and a page for each match in it.

use std::fs::{self, DirEntry, File};
use std::path::{Path, PathBuf};

use anyhow::Context;
use botyard_batch::tournament::{self, replay_name};
use botyard_core::InputError;
use botyard_results::{RunInUse, write_atomically};
use botyard_web::{Disclosure, Links, TournamentReplays, match_page_name, page, report};

use super::export_page::write_page;
use crate::progress::Progress;
use crate::registry::registry;
use crate::signals::stop_on_signal;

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
    let stop = stop_on_signal()?;
    let mut progress = Progress::counting(0, report.linked_matches.len() as u64);
    for &number in &report.linked_matches {
        let path = folder.join(replay_name(number));
        let context = || format!("cannot export match {number}");
        let stored = replays.read(number).with_context(context)?;
        let page = output.join(match_page_name(number));
        write_page(&stored, &path, &page, &stop).with_context(context)?;
        progress.count_match();
    }
    drop(progress);
    let path = output.join(REPORT);
    write_atomically(&path, |file| file.write_all(report.page.as_bytes()))?;
    tracing::info!("wrote {}, with a page for each of its matches beside it", path.display());
    Ok(())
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
        if !files.iter().all(is_exported) {
            return Err(InputError::new("it has other files in it; choose another folder with -o"));
        }
        for file in files {
            fs::remove_file(file.path()).map_err(unusable)?;
        }
        Ok(())
    };
    empty().map_err(|error| error.within(output.display()))
}

fn is_exported(file: &DirEntry) -> bool {
    let name = file.file_name();
    let name = name.to_string_lossy();
    let number = name.trim_matches(|character: char| !character.is_ascii_digit()).parse();
    let has_such_a_name =
        name == REPORT || number.is_ok_and(|number| name == match_page_name(number));
    has_such_a_name && file.path().is_file() && File::open(file.path()).is_ok_and(page::is_page)
}
