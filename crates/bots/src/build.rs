//! Running a bot's build, and saying whose fault it is if that fails.

use std::io;
use std::path::Path;
use std::time::Duration;

use botyard_core::text::printable;
use botyard_link::sandbox::Opened;
use botyard_link::{ExitStatus, Process, Program, block_on};

use crate::error::Result;
use crate::{BuildFailed, MachineFault, diagnosis, hints};

pub const TIME_LIMIT: Duration = Duration::from_mins(20);

/// A program that has run to its end, or to its time limit.
pub struct FinishedRun {
    /// `None` if it passed the limit.
    pub exit_status: Option<ExitStatus>,
    /// The end of what it printed.
    pub output: String,
    sandbox: Option<Opened>,
}

impl FinishedRun {
    pub fn has_succeeded(&self) -> bool {
        self.exit_status == Some(ExitStatus::Exited(0))
    }
}

/// It must not be called inside a runtime.
pub fn run_to_end(program: &Program, limit: Duration) -> Result<FinishedRun> {
    let run = async {
        let mut process = Process::start(program, &[], "build")?;
        let sandbox = process.opened().await?;
        let exit_status = tokio::time::timeout(limit, process.ended()).await.ok();
        io::Result::Ok(FinishedRun { exit_status, output: process.output_tail(), sandbox })
    };
    let doing = || format!("cannot run `{}`", program.command.program());
    let finished = block_on(run).flatten().map_err(|error| MachineFault::system(doing(), error))?;
    match &finished.exit_status {
        Some(exit_status @ (ExitStatus::MachineFailed(_) | ExitStatus::Lost)) => {
            Err(MachineFault::system(doing(), format!("it {exit_status}")).into())
        }
        _ => Ok(finished),
    }
}

/// Gives the end of its output. `collect` gets the view that a sandboxed build has worked in.
pub fn run(
    shown: &str,
    program: &Program,
    collect: impl FnOnce(&Path) -> Result<()>,
) -> Result<String> {
    let bot = printable(shown).into_owned();
    let command = program.command.to_string();
    tracing::info!("building {bot}: {}", printable(&command));
    let finished = run_to_end(program, TIME_LIMIT)?;
    if finished.has_succeeded() {
        if let Some(sandbox) = &finished.sandbox {
            collect(&sandbox.folder())?;
        }
        return Ok(finished.output);
    }
    let FinishedRun { exit_status, mut output, .. } = finished;
    diagnosis::check_build(program, &output)?;
    let network_hint = hints::for_network(&output, program.sandbox.is_some());
    if let Some(hint) = network_hint.or(hints::for_compiler(&output)) {
        output = format!("{output}\n{hint}");
    }
    let exit_status = match exit_status {
        Some(exit_status) => exit_status.to_string(),
        None => format!("passed the limit of {} minutes", TIME_LIMIT.as_secs() / 60),
    };
    Err(BuildFailed { bot, command, exit_status, output, needs_network: network_hint.is_some() }
        .into())
}
