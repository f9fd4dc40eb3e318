//! The queue of orders that all runs and all workers share.

use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};
use futures_util::TryStreamExt;

use super::FleetError;
use super::streams::{StorageShare, open_consumer, open_stream};
use super::wire::{ACK_WAIT, JOBS_SUBJECT};

/// The most cores that a fleet can have, unless the server allows fewer.
const MOST_CORES: i64 = 100_000;

/// The queue of orders.
pub struct OrderQueue {
    pub stream: Stream,
    /// The consumer from which every worker pulls.
    pub consumer: PullConsumer,
}

impl OrderQueue {
    /// Opens the queue. Whoever comes first makes it.
    pub async fn open(nats: &Context) -> Result<Self, FleetError> {
        let stream = stream::Config {
            name: "BOTYARD_JOBS".into(),
            subjects: vec![format!("{JOBS_SUBJECT}.*")],
            retention: RetentionPolicy::WorkQueue,
            ..Default::default()
        };
        let consumer = pull::Config {
            ack_wait: ACK_WAIT,
            max_ack_pending: MOST_CORES,
            max_waiting: MOST_CORES,
            ..Default::default()
        };
        let stream = open_stream(nats, stream, StorageShare::Queue).await?;
        let consumer = open_consumer(&stream, "workers", consumer).await?;
        Ok(Self { stream, consumer })
    }

    /// Whether any order with this subject waits for a worker, or is being played.
    pub async fn has_orders(&self, subject: &str) -> Result<bool, FleetError> {
        let consumer = self.consumer.get_info().await?;
        if consumer.num_pending == 0 && consumer.num_ack_pending == 0 {
            return Ok(false);
        }
        let mut subjects = self.stream.info_with_subjects(subject).await?;
        Ok(subjects.try_next().await?.is_some())
    }
}
