//! Writing out a folder's files as they were at a revision.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use botyard_core::InputError;
use botyard_link::tree;
use walkdir::WalkDir;

use super::git::{as_path, ask_for_path, git, records, run, submodules};
use crate::cache;
use crate::error::Result;
use crate::snapshot::{LONG_AGO, LinkPolicy, Listing};

/// Files that were last changed before this many commits count as equally old.
const MOST_COMMITS: u64 = 1000;

/// Unlike `git archive`, this keeps what is marked `export-ignore`, and brings the submodules.
pub fn check_out(folder: &Path, object: &str, links: LinkPolicy, files: &Path) -> Result<()> {
    let scratch = cache::scratch()?;
    let index = scratch.path().join("index");
    let whole = scratch.path().join("files/");
    let with_index = |place: &Path| {
        let mut command = git(place);
        command.env("GIT_INDEX_FILE", &index);
        command
    };
    let write_files = |place: &Path| {
        run(with_index(place).args(["checkout-index", "--all", "--force", "--prefix"]).arg(&whole))
    };
    run(with_index(folder).args(["read-tree", object]))?;
    write_files(folder)?;

    let own = whole.join(ask_for_path(folder, "--show-prefix")?);
    if !own.is_dir() {
        return Err(InputError::new("git has no files of this folder at that revision").into());
    }
    if links == LinkPolicy::Follow
        && Listing::of_folder(&own, LinkPolicy::Keep)?.outside_links().count() > 0
    {
        // In a subfolder, git has written only that.
        write_files(&ask_for_path(folder, "--show-toplevel")?)?;
        copy_link_targets(&own, &whole).map_err(cache::fault)?;
    }
    tree::remove(files).and_then(|()| fs::rename(own, files)).map_err(cache::fault)?;
    date_by_history(folder, object, files)?;

    let tracked = run(with_index(folder).args(["ls-files", "-z", "--stage"]))?;
    for (path, commit) in submodules(&tracked) {
        if !folder.join(&path).join(".git").exists() {
            return Err(InputError::new(format!(
                "its submodule {} is not checked out; run `git submodule update --init`",
                path.display()
            ))
            .into());
        }
        check_out(&folder.join(&path), &commit, links, &files.join(&path))?;
    }
    Ok(())
}

/// Replaces the links that lead elsewhere in the repository with what was there at the time.
fn copy_link_targets(own: &Path, whole: &Path) -> io::Result<()> {
    let own = own.canonicalize()?;
    let whole = whole.canonicalize()?;
    let entries = WalkDir::new(&own).into_iter().flatten();
    for link in Vec::from_iter(entries.filter(|entry| entry.path_is_symlink())) {
        let Ok(target) = link.path().canonicalize() else { continue };
        if target.starts_with(&whole) && !target.starts_with(&own) && !own.starts_with(&target) {
            fs::remove_file(link.path())?;
            tree::copy_entry(&target, link.path())?;
            if target.is_dir() {
                tree::copy(&target, link.path())?;
            }
        }
    }
    Ok(())
}

/// git writes files in the order of their names. A build tool needs the order of their last
/// changes, to see that a generated file was committed before its source.
fn date_by_history(folder: &Path, object: &str, files: &Path) -> Result<()> {
    let oldest = *LONG_AGO + Duration::from_hours(24);
    let options = ["-z", "--name-only", "--no-renames", "--relative", "--no-show-signature"];
    let limit = format!("--max-count={MOST_COMMITS}");
    // No path starts with a slash, so that marks each commit.
    let log = run(git(folder).arg("log").args(options).args([
        "--format=tformat:/",
        &limit,
        object,
        "--",
        ".",
    ]))?;
    let mut time = oldest + Duration::from_secs(MOST_COMMITS + 1);
    let mut last_changes = HashMap::new();
    for record in records(&log) {
        if record == b"/" {
            time -= Duration::from_secs(1);
        } else {
            let path = as_path(record.strip_prefix(b"\n").unwrap_or(record));
            last_changes.entry(files.join(path)).or_insert(time);
        }
    }
    for entry in
        WalkDir::new(files).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        let time = last_changes.get(entry.path()).copied().unwrap_or(oldest);
        File::open(entry.path()).and_then(|file| file.set_modified(time)).map_err(cache::fault)?;
    }
    Ok(())
}
