//! What one run has in NATS: its jobs in the shared queue, a stream of results and a bucket.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{self, RetentionPolicy};
use futures_util::TryStreamExt;

use super::FleetError;
use super::bucket::Bucket;
use super::connection::NatsConnection;
use super::queue::OrderQueue;
use super::streams::{StorageShare, add_replicas, open_consumer, open_stream, warn_of_one_replica};
use super::wire::{ACK_WAIT, JOBS_SUBJECT, JobOutcome, JobReport};

const RESULTS_PREFIX: &str = "BOTYARD_RESULTS_";
/// How many reports are asked for at once, unless the server allows fewer.
const MOST_REPORTS_A_PULL: usize = 200;
/// A pull that a lost node has taken with it is noticed after two of these.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// After this long unused, NATS drops a run's consumer, which marks the run as abandoned.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

/// One run of a tournament, a comparison or a contest, as NATS knows it.
pub struct FleetRun<'a> {
    pub nats: &'a Context,
    pub name: &'a str,
}

impl<'a> FleetRun<'a> {
    pub fn jobs_subject(&self) -> String {
        format!("{JOBS_SUBJECT}.{}", self.name)
    }

    pub fn results_subject(&self) -> String {
        format!("botyard.results.{}", self.name)
    }

    fn results_stream(&self) -> String {
        format!("{RESULTS_PREFIX}{}", self.name)
    }

    pub fn bucket(&self) -> Bucket<'a> {
        Bucket { nats: self.nats, name: format!("botyard-{}", self.name) }
    }

    /// Fails if these bytes do not fit into one message.
    pub fn check_size(&self, message: &[u8]) -> Result<(), FleetError> {
        let most = self.nats.client().max_payload();
        if message.len() > most {
            return Err(FleetError::TooLarge { bytes: message.len(), most });
        }
        Ok(())
    }

    /// Fails with a missing stream if the run is over.
    pub async fn check_exists(&self) -> Result<(), FleetError> {
        self.nats.get_stream(self.results_stream()).await?;
        Ok(())
    }

    /// Makes what is missing, and gives the consumer of the results.
    async fn open(&self) -> Result<PullConsumer, FleetError> {
        let results = stream::Config {
            name: self.results_stream(),
            subjects: vec![self.results_subject()],
            retention: RetentionPolicy::WorkQueue,
            ..Default::default()
        };
        let reader = pull::Config {
            ack_wait: ACK_WAIT,
            inactive_threshold: ABANDONED_AFTER,
            ..Default::default()
        };
        let results = open_stream(self.nats, results, StorageShare::Results).await?;
        let reader = open_consumer(&results, "coordinator", reader).await?;
        self.bucket().open().await?;
        Ok(reader)
    }

    /// Makes what is missing, and gives the workers' reports as they come.
    pub async fn follow_reports(&self) -> Result<pull::Stream, FleetError> {
        let results = self.open().await?;
        let batch = MOST_REPORTS_A_PULL.min(most_a_pull(&results));
        let pulls = results.stream().max_messages_per_batch(batch);
        Ok(pulls.heartbeat(HEARTBEAT).messages().await?)
    }

    /// Sets the run up. Takes the matches that were played while it had no coordinator, by their
    /// orders' keys.
    pub async fn begin(&self) -> Result<HashMap<String, JobReport>, FleetError> {
        self.withdraw_jobs().await?;
        let results = self.open().await?;
        let count = (results.cached_info().num_pending as usize).min(most_a_pull(&results));
        let mut reports = HashMap::new();
        if count == 0 {
            return Ok(reports);
        }
        let batch = results.batch().max_messages(count).expires(Duration::from_secs(2));
        let mut messages = batch.messages().await?;
        while let Some(message) = messages.try_next().await.map_err(FleetError::Request)? {
            if let Ok(report) = JobReport::from_bytes(&message.payload)
                && matches!(report.outcome, JobOutcome::Played(_))
            {
                reports.insert(report.key.clone(), report);
            }
            message.ack().await.map_err(FleetError::Request)?;
        }
        Ok(reports)
    }

    pub async fn withdraw_jobs(&self) -> Result<(), FleetError> {
        let queue = OrderQueue::open(self.nats).await?;
        queue.stream.purge().filter(self.jobs_subject()).await?;
        Ok(())
    }

    /// The results go last, as they are how an abandoned run is found.
    pub async fn remove(&self) -> Result<(), FleetError> {
        self.withdraw_jobs().await?;
        if let Err(error) = self.nats.delete_stream(self.bucket().stream_name()).await {
            let error = FleetError::from(error);
            if !error.is_missing_stream() {
                return Err(error);
            }
        }
        self.nats.delete_stream(self.results_stream()).await?;
        Ok(())
    }
}

/// The most messages that the server lets one pull ask for.
fn most_a_pull(consumer: &PullConsumer) -> usize {
    match consumer.cached_info().config.max_batch {
        most @ 1.. => most as usize,
        _ => usize::MAX,
    }
}

/// Looks after what all runs share. A run can do without that, so a failure is only logged.
pub async fn tidy_up(nats: &NatsConnection) {
    let jetstream = &nats.jetstream;
    if let Err(error) = nats.unless_refused(remove_abandoned_runs(jetstream)).await {
        tracing::warn!("cannot remove abandoned runs: {error}");
    }
    if let Ok(queue) = OrderQueue::open(jetstream).await
        && let Err(error) = nats.unless_refused(add_replicas(jetstream, &queue.stream)).await
    {
        warn_of_one_replica(&queue.stream, &error);
    }
}

/// Removes the runs whose coordinators were killed and never came back.
async fn remove_abandoned_runs(nats: &Context) -> Result<(), FleetError> {
    for stream in nats.streams().try_collect::<Vec<_>>().await? {
        let age = SystemTime::from(stream.created).elapsed().unwrap_or_default();
        if let Some(name) = stream.config.name.strip_prefix(RESULTS_PREFIX)
            && stream.state.consumer_count == 0
            && age > ABANDONED_AFTER
        {
            FleetRun { nats, name }.remove().await?;
        }
    }
    Ok(())
}
