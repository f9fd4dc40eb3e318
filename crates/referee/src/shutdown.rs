//! Telling a bot that its match is over, and ending it.

use std::time::Duration;

use botyard_core::replay::LogEntry;
use botyard_core::{ExitStatus, StdioEvidence, Symptom};
use botyard_link::{Lines, Process};
use tokio::time::timeout;

use crate::diagnosis::is_json_message;
use crate::{CheckMatch, ConnectMode, Game, Link};

/// How much time the referee spends on a bot that leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Care {
    /// In a match, where others wait.
    Brief,
    /// In a trial, where a bot is not failed for being a little slow to exit. The referee first
    /// listens whether a `stdio` bot has more answers than it got requests.
    Patient { slowest_reply: Duration },
    /// In a trial that went wrong. The referee listens longer for what a `stdio` bot still writes.
    Watchful,
}

impl Care {
    /// How long a bot has to take its farewell, and then again to exit.
    fn grace(self) -> Duration {
        if self == Self::Brief { Duration::from_millis(500) } else { CheckMatch::GRACE }
    }

    /// How long to listen for lines that a `stdio` bot writes without a new request.
    fn time_to_listen(self, owes_an_answer: bool) -> Option<Duration> {
        const MOMENT: Duration = Duration::from_millis(100);
        match self {
            Self::Brief => None,
            _ if owes_an_answer => Some(CheckMatch::PATIENCE),
            // A bot that is ahead with its answers may still be working on an earlier request.
            Self::Patient { slowest_reply } => Some(MOMENT + 2 * slowest_reply),
            Self::Watchful => Some(Duration::from_secs(1)),
        }
    }
}

/// What was seen as a bot left.
#[derive(Default)]
pub(crate) struct ShutdownReport {
    pub log: Vec<LogEntry>,
    /// How its program ended, if it did so by itself.
    pub exit_status: Option<ExitStatus>,
    pub was_killed: bool,
    pub final_message_symptom: Option<Symptom>,
    pub stdio: StdioEvidence,
}

pub(crate) async fn shut_down<G: Game>(
    link: Link<G>,
    process: Option<Process>,
    final_message: Option<String>,
    care: Care,
) -> ShutdownReport {
    let mut report = ShutdownReport::default();
    let time_to_exit = match (link, final_message) {
        (Link::Native(contact), Some(body)) => {
            report.final_message_symptom =
                match timeout(care.grace(), G::send_final_message(contact, &body)).await {
                    Ok(Ok(())) => None,
                    Ok(Err(failure)) => Some(failure.symptom()),
                    Err(_) => Some(Symptom::Late),
                };
            time_to_exit::<G>(report.final_message_symptom.as_ref(), care)
        }
        (Link::Stdio(lines), final_message) => {
            close_stdio(lines, final_message, care, &mut report.stdio).await
        }
        _ => Duration::ZERO,
    };
    if let Some(process) = process {
        (report.log, report.exit_status) = process.stop(time_to_exit).await;
        report.was_killed = report.exit_status.is_none();
    }
    report
}

/// How long to wait for a bot on its game's own protocol to exit after its farewell.
fn time_to_exit<G: Game>(final_message_symptom: Option<&Symptom>, care: Care) -> Duration {
    let is_server = matches!(G::CONNECT_MODE, ConnectMode::Serve(_));
    match final_message_symptom {
        Some(Symptom::Late) => Duration::ZERO,
        Some(symptom) if symptom.may_be_an_exit() && care != Care::Brief => care.grace(),
        // A server does not exit by itself, so its answer is all there is to wait for.
        _ if is_server => Duration::ZERO,
        _ => care.grace(),
    }
}

/// Gives how long to wait for the bot to exit.
async fn close_stdio(
    mut lines: Lines,
    final_message: Option<String>,
    care: Care,
    seen: &mut StdioEvidence,
) -> Duration {
    seen.owes_an_answer = lines.owes_an_answer();
    if let Some(limit) = care.time_to_listen(seen.owes_an_answer) {
        seen.extra_lines = listen(&mut lines, limit).await;
    }
    seen.has_read_input = lines.has_read_input();
    seen.has_unfinished_line = lines.has_unfinished_line();
    let mut last_output = Vec::new();
    let closing = async {
        if let Some(body) = final_message {
            lines.send(body.as_bytes()).await;
        }
        lines.close(&mut last_output).await;
    };
    let has_closed = timeout(care.grace(), closing).await.is_ok();
    seen.last_output = String::from_utf8_lossy(&last_output).into_owned();
    if has_closed { care.grace() } else { Duration::ZERO }
}

/// The lines that a bot writes without a new request, up to the first that could be an answer.
async fn listen(lines: &mut Lines, limit: Duration) -> Vec<String> {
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
    let _ = timeout(limit, listening).await;
    heard
}
