//! Running a folder's `build` once, and again when its sources change.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use botyard_core::text::printable;
use botyard_link::Ending;
use botyard_link::{Process, Program, block_on};
use serde::{Deserialize, Serialize};

use super::copies::Copy;
use super::sources::Sources;
use crate::files::write_atomically;

pub const STATE_FOLDER: &str = ".botyard";
const TIME_LIMIT: Duration = Duration::from_mins(20);

#[derive(Debug, thiserror::Error)]
#[error("the build of {folder} failed: `{command}` {ending}\n{output}")]
pub struct BuildFailed {
    folder: String,
    command: String,
    ending: String,
    output: String,
}

/// What the builds so far have shown. A build works in the folder itself, so only watching it
/// tells its outputs from the sources.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Stamp {
    /// As they were when the last build began; `None` unless it succeeded.
    built_from: Option<Sources>,
    outputs: BTreeSet<String>,
    /// Files that changed during the last build: its doing if they do so again, or else an edit.
    suspects: BTreeSet<String>,
}

impl Stamp {
    fn sources_among(&self, mut contents: Sources) -> Sources {
        contents.files.retain(|path, _| !self.outputs.contains(path));
        Sources { files: contents.files, tool_folders: Vec::new() }
    }

    fn learn_outputs(&mut self, before: &Sources, after: Sources) {
        let earlier_suspects = std::mem::take(&mut self.suspects);
        self.outputs.retain(|path| after.files.contains_key(path));
        self.outputs.extend(after.tool_folders);
        for (path, hash) in after.files {
            match before.files.get(&path) {
                Some(old) if *old == hash => false,
                Some(_) if !earlier_suspects.contains(&path) => self.suspects.insert(path),
                _ => self.outputs.insert(path),
            };
        }
    }
}

/// Gives the sources that the folder's outputs were built from.
pub fn ensure_built(
    folder: &Path,
    build: impl FnOnce() -> anyhow::Result<Program>,
) -> anyhow::Result<Sources> {
    let state = folder.join(STATE_FOLDER);
    let _lock = lock(&state).with_context(|| format!("cannot write to {}", state.display()))?;
    let stamp_path = state.join("build.json");
    let save = |stamp: &Stamp| {
        write_atomically(&stamp_path, |file| Ok(serde_json::to_writer(file, stamp)?))
    };
    // A stamp that is missing or unreadable only costs a build.
    let stored = fs::read(&stamp_path).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let mut stamp: Stamp = stored.unwrap_or_default();

    let before = Sources::read(folder)?;
    let sources = stamp.sources_among(before.clone());
    let outputs_exist = stamp.outputs.iter().all(|path| folder.join(path).exists());
    if stamp.built_from.take().as_ref() == Some(&sources) && outputs_exist {
        return Ok(sources);
    }

    let program = build()?;
    save(&stamp)?;
    let outcome = run_for(folder, &program, |_| Ok(()));
    stamp.learn_outputs(&before, Sources::read(folder)?);
    let sources = stamp.sources_among(before);
    stamp.built_from = outcome.is_ok().then(|| sources.clone());
    save(&stamp)?;
    outcome.map(|_| sources)
}

/// `shown` is what the user calls the folder that was copied.
pub fn build_copy(copy: &Copy, shown: &Path, program: &Program) -> anyhow::Result<()> {
    let output = run_for(shown, program, |workshop| copy.refill_from(workshop))?;
    Ok(fs::write(copy.build_log(), output)?)
}

/// Gives the end of its output. `collect` gets the folder that a sandboxed build has worked in.
fn run_for(
    shown: &Path,
    program: &Program,
    collect: impl FnOnce(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<String> {
    let (folder, command) = (shown.display().to_string(), program.command.to_string());
    tracing::info!("building {}: {}", printable(&folder), printable(&command));
    block_on(async {
        let mut process = Process::start(program, &[], "build")?;
        let opened = process.opened().await?;
        let ended = tokio::time::timeout(TIME_LIMIT, process.ended()).await;
        let output = process.output_tail().trim_end().to_owned();
        let ending = match ended {
            Ok(Ending::Exited(0)) => {
                return opened.map_or(Ok(()), |opened| collect(&opened.folder())).map(|()| output);
            }
            Ok(ending) => ending.to_string(),
            Err(_) => format!("passed the limit of {} minutes", TIME_LIMIT.as_secs() / 60),
        };
        Err(BuildFailed { folder, command, ending, output }.into())
    })?
}

/// Makes another Botyard that needs the same folder wait for this build.
fn lock(state: &Path) -> std::io::Result<File> {
    fs::create_dir_all(state)?;
    fs::write(state.join(".gitignore"), "*\n")?;
    let file = File::create(state.join("lock"))?;
    file.lock()?;
    Ok(file)
}
