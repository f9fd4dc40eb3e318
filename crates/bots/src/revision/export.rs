//! Writing out a folder's files as they were at a revision.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::time::Duration;

use botyard_core::InputError;
use botyard_link::{system, tree};
use walkdir::WalkDir;

use super::git::{as_path, ask_for_path, git, records, run, submodules};
use crate::cache;
use crate::error::Result;
use crate::snapshot::{LONG_AGO, LinkPolicy, Listing};

/// Files that were last changed before this many commits count as equally old.
const MAX_COMMITS: u64 = 1000;

/// Writes the files that `folder` had in the git object `object` to `target`.
///
/// Unlike `git archive`, this keeps what is marked `export-ignore`, and brings the submodules.
pub fn export(folder: &Path, object: &str, links: LinkPolicy, target: &Path) -> Result<()> {
    let scratch = cache::scratch()?;
    let index = scratch.path().join("index");
    let exported_top = scratch.path().join("files/");
    let git_with_index = |working_folder: &Path| {
        let mut command = git(working_folder);
        command.env("GIT_INDEX_FILE", &index);
        command
    };
    let write_files = |working_folder: &Path| {
        let arguments = ["checkout-index", "--all", "--force", "--prefix"];
        run(git_with_index(working_folder).args(arguments).arg(&exported_top))
    };
    run(git_with_index(folder).args(["read-tree", object]))?;
    write_files(folder)?;

    let exported = exported_top.join(ask_for_path(folder, "--show-prefix")?);
    if !exported.is_dir() {
        return Err(InputError::new("git has no files of this folder at that revision").into());
    }
    if links == LinkPolicy::Follow && has_outside_links(&exported)? {
        // In a subfolder, git has written only that.
        write_files(&ask_for_path(folder, "--show-toplevel")?)?;
        copy_link_targets(&exported, &exported_top).map_err(cache::fault)?;
    }
    tree::remove(target).map_err(cache::fault)?;
    system::rename(&exported, target).map_err(cache::fault)?;
    date_by_history(folder, object, target)?;

    let tracked = run(git_with_index(folder).args(["ls-files", "-z", "--stage"]))?;
    for submodule in submodules(&tracked) {
        let path = &submodule.path;
        if !submodule.is_checked_out_in(folder) {
            let cause = format!(
                "its submodule {} is not checked out; run `git submodule update --init`",
                path.display()
            );
            return Err(InputError::new(cause).into());
        }
        export(&folder.join(path), &submodule.commit, links, &target.join(path))?;
    }
    Ok(())
}

fn has_outside_links(folder: &Path) -> Result<bool> {
    let listing = Listing::of_folder(folder, LinkPolicy::Keep)?;
    Ok(listing.outside_links().next().is_some())
}

/// Replaces the links that lead elsewhere in the repository with what was there at the time.
fn copy_link_targets(folder: &Path, repository: &Path) -> io::Result<()> {
    let folder = folder.canonicalize()?;
    let repository = repository.canonicalize()?;
    let entries = WalkDir::new(&folder).into_iter().flatten();
    let links = Vec::from_iter(entries.filter(|entry| entry.path_is_symlink()));
    for link in links {
        let Ok(target) = link.path().canonicalize() else { continue };
        let is_elsewhere = !target.starts_with(&folder) && !folder.starts_with(&target);
        if target.starts_with(&repository) && is_elsewhere {
            tree::remove(link.path())?;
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
fn date_by_history(folder: &Path, object: &str, exported: &Path) -> Result<()> {
    let mut command = git(folder);
    command.args(["log", "-z", "--name-only", "--no-renames", "--relative", "--no-show-signature"]);
    // No path starts with a slash, so that marks each commit.
    command.arg("--format=tformat:/");
    command.arg(format!("--max-count={MAX_COMMITS}")).args([object, "--", "."]);
    let log = run(&mut command)?;

    let oldest = *LONG_AGO + Duration::from_hours(24);
    let mut commit_time = oldest + Duration::from_secs(MAX_COMMITS + 1);
    let mut last_changes = HashMap::new();
    for record in records(&log) {
        if record == b"/" {
            commit_time -= Duration::from_secs(1);
        } else {
            let path = as_path(record.strip_prefix(b"\n").unwrap_or(record));
            last_changes.entry(exported.join(path)).or_insert(commit_time);
        }
    }
    for entry in WalkDir::new(exported).into_iter().flatten() {
        if entry.file_type().is_file() {
            let time = last_changes.get(entry.path()).copied().unwrap_or(oldest);
            system::set_modified(entry.path(), time).map_err(cache::fault)?;
        }
    }
    Ok(())
}
