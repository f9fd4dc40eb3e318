//! Running git, and reading what it prints.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use botyard_core::InputError;
use botyard_link::system::path_from_bytes;

use crate::error::Result;
use crate::{MachineFault, diagnosis};

/// A submodule as a repository's index lists it.
pub struct Submodule {
    pub path: PathBuf,
    pub commit: String,
}

impl Submodule {
    /// Reads a record such as `160000 COMMIT 0\tPATH`. Files have another mode in front.
    fn parse(record: &[u8]) -> Option<Self> {
        let rest = record.strip_prefix(b"160000 ")?;
        let commit = rest.split(|&byte| byte == b' ').next()?;
        let path = rest.splitn(2, |&byte| byte == b'\t').nth(1)?;
        let commit = String::from_utf8_lossy(commit).into_owned();
        Some(Self { path: as_path(path), commit })
    }

    pub fn is_checked_out_in(&self, folder: &Path) -> bool {
        folder.join(&self.path).join(".git").exists()
    }
}

/// Finds the submodules in the output of `git ls-files -z --stage`.
pub fn submodules(index: &[u8]) -> Vec<Submodule> {
    records(index).filter_map(Submodule::parse).collect()
}

/// Splits the output of a command that was run with `-z`.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

pub fn as_path(bytes: &[u8]) -> PathBuf {
    // For the whole folder, git says `./`.
    path_from_bytes(bytes.strip_prefix(b"./").unwrap_or(bytes))
}

/// Gives the path that `git rev-parse` prints for this option.
pub fn ask_for_path(folder: &Path, option: &str) -> Result<PathBuf> {
    let line = run(git(folder).args(["rev-parse", option]))?;
    Ok(as_path(line.strip_suffix(b"\n").unwrap_or(&line)))
}

/// Makes a git command for a folder, in English and without the features that change the index.
pub fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).stdin(Stdio::null()).env("LC_ALL", "C");
    for feature in ["fsmonitor", "sparseCheckout", "splitIndex"] {
        git.args(["-c", &format!("core.{feature}=false")]);
    }
    git
}

/// Runs a git command, and gives its stdout.
pub fn run(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => MachineFault::MissingToolchain("git".to_owned()),
        _ => MachineFault::system("cannot run git", error),
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    diagnosis::check_resources(&complaint)?;
    let complaint = complaint.trim().replace("Needed a single revision", "no such revision");
    Err(InputError::new(format!("git: {complaint}")).into())
}
