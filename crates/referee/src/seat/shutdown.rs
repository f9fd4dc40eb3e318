//! Telling a bot that its match is over, and ending it.

use std::time::Duration;

use botyard_core::replay::LogEntry;
use botyard_core::{ExitStatus, StdioEvidence, Symptom};
use botyard_link::{Lines, Process, Request, Timer};

use super::Link;
use crate::ConnectMode;
use crate::check::{CheckMatch, is_json_message};

/// How much time the referee spends on a bot that leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ShutdownMode {
    /// The bot was in a match, where others wait.
    Match,
    /// The bot was in a check, which does not fail it for being a little slow to exit. The referee
    /// first listens whether a `stdio` bot has more answers than it got requests.
    Check { slowest_reply: Duration },
    /// The check went wrong, so the referee listens longer for what a `stdio` bot still writes.
    FailedCheck,
}

impl ShutdownMode {
    /// How long a bot has to take its final message, and then again to exit.
    fn grace(self) -> Duration {
        if self == Self::Match { Duration::from_millis(500) } else { CheckMatch::GRACE }
    }

    /// How long to listen for lines that a `stdio` bot writes without a new request.
    fn time_to_listen(self, owes_an_answer: bool) -> Option<Duration> {
        const MOMENT: Duration = Duration::from_millis(100);
        match self {
            Self::Match => None,
            _ if owes_an_answer => Some(CheckMatch::PATIENCE),
            // A bot that is ahead with its answers may still be working on an earlier request.
            Self::Check { slowest_reply } => Some(MOMENT + 2 * slowest_reply),
            Self::FailedCheck => Some(Duration::from_secs(1)),
        }
    }
}

/// What a seat gives up when its bot leaves.
pub(super) struct LeavingBot {
    pub link: Link,
    pub process: Option<Process>,
    pub timer: Timer,
}

/// What was seen as a bot left.
#[derive(Default)]
pub(super) struct ShutdownReport {
    pub log: Vec<LogEntry>,
    /// How its program ended, if it did so by itself.
    pub exit_status: Option<ExitStatus>,
    pub was_killed: bool,
    pub final_message_symptom: Option<Symptom>,
    pub stdio: StdioEvidence,
}

/// Sends a bot its final message, gives it time to exit, and then ends it.
pub(super) async fn shut_down(
    LeavingBot { link, process, mut timer }: LeavingBot,
    final_message: Option<Request>,
    connect: ConnectMode,
    mode: ShutdownMode,
) -> ShutdownReport {
    let mut report = ShutdownReport::default();
    if let Some(process) = &process {
        process.resume().await;
    }
    let time_to_exit = match (link, final_message) {
        (Link::Network(mut transport), Some(request)) => {
            report.final_message_symptom =
                match timer.within(mode.grace(), transport.exchange(&request)).await {
                    Ok(Some(Ok(_))) => None,
                    Ok(Some(Err(failure))) => Some(failure.symptom()),
                    Ok(None) | Err(_) => Some(Symptom::Late),
                };
            time_to_exit(report.final_message_symptom.as_ref(), connect, mode)
        }
        (Link::Stdio(lines), final_message) => {
            close_stdio(lines, &mut timer, final_message, mode, &mut report.stdio).await
        }
        _ => Duration::ZERO,
    };
    if let Some(process) = process {
        let (log, exit_status) = process.stop(time_to_exit).await;
        report.was_killed = exit_status.is_none();
        report.log = log;
        report.exit_status = exit_status;
    }
    report
}

/// How long to wait for a bot on its game's own protocol to exit after its final message.
fn time_to_exit(
    final_message_symptom: Option<&Symptom>,
    connect: ConnectMode,
    mode: ShutdownMode,
) -> Duration {
    let is_server = matches!(connect, ConnectMode::Http);
    match final_message_symptom {
        Some(Symptom::Late) => Duration::ZERO,
        Some(symptom) if symptom.may_be_an_exit() && mode != ShutdownMode::Match => mode.grace(),
        // A server does not exit by itself, so its answer is all there is to wait for.
        _ if is_server => Duration::ZERO,
        _ => mode.grace(),
    }
}

/// Sends the final message and closes the bot's stdin. Gives how long to wait for it to exit.
async fn close_stdio(
    mut lines: Lines,
    timer: &mut Timer,
    final_message: Option<Request>,
    mode: ShutdownMode,
    seen: &mut StdioEvidence,
) -> Duration {
    seen.owes_an_answer = lines.owes_an_answer();
    if let Some(limit) = mode.time_to_listen(seen.owes_an_answer) {
        seen.extra_lines = listen(&mut lines, timer, limit).await;
    }
    seen.has_read_input = lines.has_read_input();
    seen.has_unfinished_line = lines.has_unfinished_line();
    let mut last_output = Vec::new();
    let closing = async {
        if let Some(request) = final_message {
            lines.send(request.body.as_bytes()).await;
        }
        lines.close(&mut last_output).await;
    };
    let has_closed = matches!(timer.within(mode.grace(), closing).await, Ok(Some(())));
    seen.last_output = String::from_utf8_lossy(&last_output).into_owned();
    if has_closed { mode.grace() } else { Duration::ZERO }
}

/// The lines that a bot writes without a new request, up to the first that could be an answer.
async fn listen(lines: &mut Lines, timer: &mut Timer, limit: Duration) -> Vec<String> {
    const MOST_BYTES: usize = 64 << 10;
    let mut heard = Vec::new();
    let mut bytes = 0;
    let listening = async {
        while let Ok(line) = lines.read_line().await {
            bytes += line.len();
            let line = String::from_utf8_lossy(&line).into_owned();
            let is_enough = bytes > MOST_BYTES || is_json_message(&line);
            heard.push(line);
            if is_enough {
                break;
            }
        }
    };
    // Hearing nothing in that time is evidence too.
    let _ = timer.within(limit, listening).await;
    heard
}
