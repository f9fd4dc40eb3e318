//! Showing a watcher the request that a slow bot is working on, and what it has printed so far.

use std::pin::pin;
use std::time::Duration;

use botyard_link::{Process, Request};
use tokio::time::timeout;

use super::notes::NoteTaker;

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// Waits for an exchange. Meanwhile, and once it is over, it tells the seat's watcher what is new.
pub(super) async fn report_progress<Outcome>(
    exchange: impl Future<Output = Outcome>,
    request: &Request,
    process: Option<&Process>,
    note_taker: &NoteTaker,
) -> Outcome {
    let mut exchange = pin!(exchange);
    if !note_taker.is_watched() {
        return exchange.await;
    }
    let read_printed = || process.map(Process::open_log_entry).unwrap_or_default();
    let mut reported = None;
    loop {
        let outcome = timeout(REPORT_INTERVAL, &mut exchange).await;
        let printed = read_printed();
        if let Ok(outcome) = outcome {
            if reported.is_some() || !printed.is_empty() {
                note_taker.send_progress(None, printed);
            }
            return outcome;
        }
        if reported.as_ref() != Some(&printed) {
            note_taker.send_progress(Some(&request.body), printed.clone());
            reported = Some(printed);
        }
    }
}
