//! Telling a bot that its match is over, and ending it.

use std::time::Duration;

use botyard_core::replay::LogEntry;
use botyard_link::Process;

use crate::{Approach, Game, Link};

#[derive(Default)]
pub(crate) struct Parting {
    pub log: Vec<LogEntry>,
    pub lingered: bool,
    pub left_over: Vec<u8>,
}

/// The bot has `grace` to take its farewell, and then again to exit.
pub(crate) async fn see_off<G: Game>(
    link: Link<G>,
    process: Option<Process>,
    body: Option<String>,
    grace: Duration,
) -> Parting {
    let mut left_over = Vec::new();
    let farewell = async {
        match (link, body) {
            (Link::Native(contact), Some(body)) => {
                let _ = G::send_farewell(contact, &body).await;
                // A server does not exit by itself, so its answer is all there is to wait for.
                if matches!(G::APPROACH, Approach::Serve(_)) { Duration::ZERO } else { grace }
            }
            (Link::Stdio(mut lines), body) => {
                if let Some(body) = body {
                    lines.send(body.as_bytes()).await;
                }
                lines.close(&mut left_over).await;
                grace
            }
            _ => Duration::ZERO,
        }
    };
    let time_to_exit = tokio::time::timeout(grace, farewell).await.unwrap_or_default();
    let (log, lingered) = match process {
        Some(process) => {
            let (log, ending) = process.stop(time_to_exit).await;
            (log, ending.is_none())
        }
        None => Default::default(),
    };
    Parting { log, lingered, left_over }
}
