//! Getting a worker's report to its coordinator, whatever NATS has room for.

use async_nats::RequestErrorKind;
use botyard_core::text::shorten;
use botyard_referee::fresh_seed;

use super::FleetError;
use super::retry::patiently;
use super::run::FleetRun;
use super::wire::{JobOutcome, JobReport};

/// An object takes a dozen round trips to store, fetch and delete, so only larger replays are one.
const MOST_INLINE_BYTES: usize = 256 << 10;
/// A report takes at most this much without its outcome.
const ENVELOPE_BYTES: usize = 300;

/// Stores a report for its run. If NATS refuses it, the coordinator is told why at its `inbox`.
pub async fn send_report(
    run: &FleetRun<'_>,
    mut report: JobReport,
    inbox: Option<String>,
) -> Result<(), FleetError> {
    let max_payload = run.nats.client().max_payload();
    shorten_cause(&mut report.outcome, max_payload);
    let refusal = match store(run, &mut report).await {
        // The run is over.
        Err(error) if error.is_missing_stream() => return Ok(()),
        Err(error) if error.is_refusal() => error,
        stored => return stored,
    };
    if let Some(object) = report.replay_object.take() {
        run.bucket().remove(&object).await?;
    }
    if let JobOutcome::Played(_) = report.outcome {
        report.outcome = JobOutcome::Failed(format!("NATS cannot store its result: {refusal}"));
        shorten_cause(&mut report.outcome, max_payload);
    }
    let inbox = inbox.ok_or(refusal)?;
    match run.nats.client().request(inbox, report.to_bytes().into()).await {
        // A coordinator that comes back sends its jobs again.
        Err(error) if error.kind() == RequestErrorKind::NoResponders => Ok(()),
        answer => Ok(answer.map(drop)?),
    }
}

async fn store(run: &FleetRun<'_>, report: &mut JobReport) -> Result<(), FleetError> {
    let most_inline = MOST_INLINE_BYTES.min(run.nats.client().max_payload());
    let mut bytes = report.to_bytes();
    if let JobOutcome::Played(played) = &mut report.outcome
        && bytes.len() > most_inline
        && !played.replay.is_empty()
    {
        let object = format!("replay-{}-{}", report.id, fresh_seed().0);
        let replay = std::mem::take(&mut played.replay);
        let bucket = run.bucket();
        patiently(|| while_run_lasts(run, bucket.put(&object, &replay))).await?;
        report.replay_object = Some(object);
        bytes = report.to_bytes();
    }
    run.check_size(&bytes)?;
    patiently(|| while_run_lasts(run, publish(run, &bytes))).await
}

async fn publish(run: &FleetRun<'_>, bytes: &[u8]) -> Result<(), FleetError> {
    run.nats.publish(run.results_subject(), bytes.to_vec().into()).await?.await?;
    Ok(())
}

/// A stream without a leader is as silent as one that is gone, so after a failure NATS is asked.
async fn while_run_lasts(
    run: &FleetRun<'_>,
    write: impl Future<Output = Result<(), FleetError>>,
) -> Result<(), FleetError> {
    let written = write.await;
    if written.as_ref().is_err_and(|error| !error.is_refusal()) {
        run.check_exists().await?;
    }
    written
}

/// Cuts the cause of a failure, such as a build's output, so that its report fits into a message.
fn shorten_cause(outcome: &mut JobOutcome, max_payload: usize) {
    let (JobOutcome::Failed(cause) | JobOutcome::GameFailed(cause) | JobOutcome::Refused(cause)) =
        outcome
    else {
        return;
    };
    // A character takes up to six bytes in JSON.
    *cause = shorten(cause, max_payload.saturating_sub(ENVELOPE_BYTES) / 6);
}
