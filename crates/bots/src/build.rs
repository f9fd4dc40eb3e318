//! Running a bot's build, and saying whose fault it is if that fails.

use std::path::Path;
use std::time::Duration;

use botyard_core::text::printable;
use botyard_link::Program;
use tokio_util::sync::CancellationToken;

use crate::error::{BuildFailed, BuildFailureKind, Result};
use crate::run::{FinishedRun, run_to_end};
use crate::{diagnosis, hints};

pub const TIME_LIMIT: Duration = Duration::from_mins(20);

/// Runs the build of the bot that the user calls `shown`, and gives the end of its output.
///
/// After a build in a sandbox has succeeded, `collect` gets the folder that it has worked in.
pub fn run(
    shown: &str,
    program: &Program,
    stop: &CancellationToken,
    collect: impl FnOnce(&Path) -> Result<()>,
) -> Result<String> {
    let bot = printable(shown).into_owned();
    let command = program.command.to_string();
    tracing::info!("building {bot}: {}", printable(&command));
    let finished = run_to_end(program, TIME_LIMIT, stop)?;
    if finished.has_succeeded() {
        if let Some(sandbox) = &finished.sandbox {
            collect(&sandbox.folder())?;
        }
        return Ok(finished.output);
    }

    let FinishedRun { exit_status, mut output, .. } = finished;
    diagnosis::check_build(program, &output)?;
    let needs_network = program.sandbox.is_some() && hints::has_wanted_network(&output);
    let hint = if needs_network { Some(hints::NO_NETWORK) } else { hints::for_compiler(&output) };
    if let Some(hint) = hint {
        output = format!("{output}\n{hint}");
    }
    let kind = match exit_status {
        Some(exit_status) => BuildFailureKind::Ended(exit_status),
        None => BuildFailureKind::TimedOut { minutes: TIME_LIMIT.as_secs() / 60 },
    };
    Err(BuildFailed { bot, command, kind, output, needs_network }.into())
}
