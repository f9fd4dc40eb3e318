//! `DIR@REV`: a folder as git knew it.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Context;
use botyard_core::InputError;
use tempfile::TempDir;

/// A folder's own name may hold an `@`, and so may a revision.
pub fn split(spec: &str) -> Option<(&Path, &str)> {
    let parts = spec.rmatch_indices('@').map(|(at, _)| (Path::new(&spec[..at]), &spec[at + 1..]));
    parts.into_iter().find(|(folder, revision)| folder.is_dir() && !revision.is_empty())
}

/// Leaves the repository's index and files as they are.
pub fn check_out(folder: &Path, revision: &str) -> anyhow::Result<TempDir> {
    let (files, scratch) = (super::copies::draft()?, super::copies::draft()?);
    let archive = scratch.path().join("files.tar");
    let mut git = Command::new("git");
    git.current_dir(folder).arg("archive").arg("-o").arg(&archive);
    git.args(["--end-of-options", revision]);
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(&archive).arg("-C").arg(files.path());
    for mut step in [git, tar] {
        let name = step.get_program().display().to_string();
        let output =
            step.stdin(Stdio::null()).output().with_context(|| format!("cannot run {name}"))?;
        if !output.status.success() {
            let cause = format!("{name}: {}", String::from_utf8_lossy(&output.stderr).trim());
            return Err(InputError::new(cause)
                .within(format!("{}@{revision}", folder.display()))
                .into());
        }
    }
    Ok(files)
}
