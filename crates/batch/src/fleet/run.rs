//! What one run has in NATS: its jobs in the shared queue, a stream of results and a bucket.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{self, RetentionPolicy};
use futures_util::TryStreamExt;
use tokio::io::AsyncReadExt;

use super::FleetError;
use super::wire::{JOBS_SUBJECT, JobOutcome, JobReport, open_queue};

const RESULTS_PREFIX: &str = "BOTYARD_RESULTS_";
const DOWNLOAD_TIMEOUT: Duration = Duration::from_mins(5);
/// After this long unused, NATS drops a run's consumer, which marks the run as abandoned.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

/// One run of a tournament, a comparison or a contest, as NATS knows it.
pub struct FleetRun<'a> {
    pub nats: &'a Context,
    pub name: &'a str,
}

impl FleetRun<'_> {
    pub fn jobs_subject(&self) -> String {
        format!("{JOBS_SUBJECT}.{}", self.name)
    }

    pub fn results_subject(&self) -> String {
        format!("botyard.results.{}", self.name)
    }

    fn results_stream(&self) -> String {
        format!("{RESULTS_PREFIX}{}", self.name)
    }

    fn bucket_name(&self) -> String {
        format!("botyard-{}", self.name)
    }

    /// Makes what is missing, and gives the consumer of the results.
    pub async fn open(&self) -> Result<PullConsumer, FleetError> {
        let results = stream::Config {
            name: self.results_stream(),
            subjects: vec![self.results_subject()],
            retention: RetentionPolicy::WorkQueue,
            ..Default::default()
        };
        let reader = pull::Config {
            durable_name: Some("coordinator".into()),
            inactive_threshold: ABANDONED_AFTER,
            ..Default::default()
        };
        let results = self.nats.get_or_create_stream(results).await?;
        let reader = results.get_or_create_consumer("coordinator", reader).await?;
        if self.bucket().await.is_err() {
            let bucket = object_store::Config { bucket: self.bucket_name(), ..Default::default() };
            self.nats.create_object_store(bucket).await?;
        }
        Ok(reader)
    }

    /// Takes the matches that were played while the run had no coordinator, by their orders' keys.
    pub async fn take_earlier_reports(&self) -> Result<HashMap<String, JobReport>, FleetError> {
        let results = self.open().await?;
        let count = results.cached_info().num_pending as usize;
        let mut reports = HashMap::new();
        if count == 0 {
            return Ok(reports);
        }
        let batch = results.batch().max_messages(count).expires(Duration::from_secs(2));
        let mut messages = batch.messages().await?;
        while let Some(message) = messages.try_next().await? {
            if let Ok(report) = JobReport::from_bytes(&message.payload)
                && matches!(report.outcome, JobOutcome::Played(_))
            {
                reports.insert(report.key.clone(), report);
            }
            message.ack().await?;
        }
        Ok(reports)
    }

    pub async fn bucket(&self) -> Result<ObjectStore, FleetError> {
        Ok(self.nats.get_object_store(self.bucket_name()).await?)
    }

    pub async fn get(&self, object: &str) -> Result<Vec<u8>, FleetError> {
        let download = async {
            let mut object = self.bucket().await?.get(object).await?;
            let mut bytes = Vec::new();
            object.read_to_end(&mut bytes).await?;
            Ok(bytes)
        };
        tokio::time::timeout(DOWNLOAD_TIMEOUT, download).await?
    }

    pub async fn put(&self, object: &str, mut bytes: &[u8]) -> Result<(), FleetError> {
        self.bucket().await?.put(object, &mut bytes).await?;
        Ok(())
    }

    pub async fn withdraw_jobs(&self) -> Result<(), FleetError> {
        let queue = open_queue(self.nats).await?;
        queue.stream.purge().filter(self.jobs_subject()).await?;
        Ok(())
    }

    /// The results go last, as they are how an abandoned run is found.
    pub async fn remove(&self) -> Result<(), FleetError> {
        self.withdraw_jobs().await?;
        if self.bucket().await.is_ok() {
            self.nats.delete_object_store(self.bucket_name()).await?;
        }
        self.nats.delete_stream(self.results_stream()).await?;
        Ok(())
    }
}

/// Removes the runs whose coordinators were killed and never came back.
pub async fn remove_abandoned_runs(nats: &Context) -> Result<(), FleetError> {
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
