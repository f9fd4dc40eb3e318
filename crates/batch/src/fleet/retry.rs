//! Sitting out a restart of NATS, or a cluster's choice of a new leader.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::FleetError;

/// A cluster that has lost a node usually has its new leaders within ten seconds.
const PATIENCE: Duration = Duration::from_secs(30);
pub const RETRY_AFTER: Duration = Duration::from_millis(500);

/// Repeats an attempt for a while, as long as its error may pass.
pub async fn patiently<T, Attempt>(attempt: impl Fn() -> Attempt) -> Result<T, FleetError>
where
    Attempt: Future<Output = Result<T, FleetError>>,
{
    let began = Instant::now();
    loop {
        match attempt().await {
            Err(error) if may_pass(&error) && began.elapsed() < PATIENCE => {}
            outcome => return outcome,
        }
        sleep(RETRY_AFTER).await;
    }
}

fn may_pass(error: &FleetError) -> bool {
    !error.is_refusal() && !error.is_missing_stream()
}
