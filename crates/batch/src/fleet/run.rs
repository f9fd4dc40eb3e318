//! What one run has in NATS: its jobs in the shared queue, a stream of results and a bucket.

use std::time::{Duration, SystemTime};

use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{self, RetentionPolicy};
use futures_util::TryStreamExt;
use tokio::io::AsyncReadExt;

use super::wire::{JOBS, open_queue};

const RESULTS_PREFIX: &str = "BOTYARD_RESULTS_";
/// NATS then drops the run's consumer, which marks the run as abandoned.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

pub struct Run<'a> {
    pub nats: &'a Context,
    pub name: &'a str,
}

impl Run<'_> {
    pub fn jobs_subject(&self) -> String {
        format!("{JOBS}.{}", self.name)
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
    pub async fn open(&self) -> anyhow::Result<PullConsumer> {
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

    pub async fn bucket(&self) -> anyhow::Result<ObjectStore> {
        Ok(self.nats.get_object_store(self.bucket_name()).await?)
    }

    pub async fn get(&self, object: &str) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = async {
            anyhow::Ok(self.bucket().await?.get(object).await?.read_to_end(&mut bytes).await?)
        };
        tokio::time::timeout(Duration::from_mins(5), read).await??;
        Ok(bytes)
    }

    pub async fn put(&self, object: &str, mut bytes: &[u8]) -> anyhow::Result<()> {
        Ok(self.bucket().await?.put(object, &mut bytes).await.map(drop)?)
    }

    pub async fn withdraw_jobs(&self) -> anyhow::Result<()> {
        let (queue, _) = open_queue(self.nats).await?;
        Ok(queue.purge().filter(self.jobs_subject()).await.map(drop)?)
    }

    /// The results go last, as they are how an abandoned run is found.
    pub async fn remove(&self) -> anyhow::Result<()> {
        self.withdraw_jobs().await?;
        if self.bucket().await.is_ok() {
            self.nats.delete_object_store(self.bucket_name()).await?;
        }
        Ok(self.nats.delete_stream(self.results_stream()).await.map(drop)?)
    }
}

/// Removes the runs whose coordinators were killed and never came back.
pub async fn sweep(nats: &Context) -> anyhow::Result<()> {
    for stream in nats.streams().try_collect::<Vec<_>>().await? {
        let age = SystemTime::from(stream.created).elapsed().unwrap_or_default();
        if let Some(name) = stream.config.name.strip_prefix(RESULTS_PREFIX)
            && stream.state.consumer_count == 0
            && age > ABANDONED_AFTER
        {
            Run { nats, name }.remove().await?;
        }
    }
    Ok(())
}
