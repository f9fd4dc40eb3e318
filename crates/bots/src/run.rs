//! Running a tool to its end: a build, pip, or a compiler that is being tested.

use std::io;
use std::time::Duration;

use botyard_link::sandbox::Opened;
use botyard_link::{ExitStatus, Process, Program, block_on};
use tokio_util::sync::CancellationToken;

use crate::MachineFault;

/// A program that has run to its end, or to its time limit.
pub struct FinishedRun {
    /// How the program has ended, or `None` if it passed the time limit.
    pub exit_status: Option<ExitStatus>,
    /// The end of what the program printed.
    pub output: String,
    /// The sandbox that the program ran in, whose files can still be read.
    pub sandbox: Option<Opened>,
}

impl FinishedRun {
    pub fn has_succeeded(&self) -> bool {
        self.exit_status == Some(ExitStatus::Exited(0))
    }
}

/// Runs a program until it ends, passes `limit` or is stopped. It must not be called inside a
/// runtime.
pub fn run_to_end(
    program: &Program,
    limit: Duration,
    stop: &CancellationToken,
) -> Result<FinishedRun, MachineFault> {
    let doing = format!("cannot run `{}`", program.command.program());
    let cannot_run = |error| MachineFault::system(&doing, error);
    let outcome = block_on(stop.run_until_cancelled(start_and_wait(program, limit)));
    let outcome = outcome.map_err(cannot_run)?.ok_or(MachineFault::CalledOff)?;
    let finished = outcome.map_err(cannot_run)?;
    if let Some(exit_status) = &finished.exit_status
        && matches!(exit_status, ExitStatus::MachineFailed(_) | ExitStatus::Lost)
    {
        return Err(MachineFault::system(doing, format!("it {exit_status}")));
    }
    Ok(finished)
}

async fn start_and_wait(program: &Program, limit: Duration) -> io::Result<FinishedRun> {
    let mut process = Process::start(program, &[], "build")?;
    let sandbox = process.wait_for_sandbox().await?;
    let exit_status = process.ended_within(limit).await.map_err(io::Error::other)?;
    Ok(FinishedRun { exit_status, output: process.output_tail(), sandbox })
}
