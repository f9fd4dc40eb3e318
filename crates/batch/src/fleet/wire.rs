//! What coordinators and workers agree on: the queue, and the messages.

use std::time::Duration;

use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};
use botyard_runner::AnyGame;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{PlayedMatch, rules};

/// A worker that is silent about its job for this long is taken for dead.
pub const ACK_WAIT: Duration = Duration::from_secs(6);
/// Every worker answers here with its name.
pub const ROLL_CALL: &str = "botyard.workers";
pub const JOBS: &str = "botyard.jobs";

/// Every version can read this much, and so can refuse the rest.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub run: String,
    pub id: u64,
    pub game: String,
    pub rules: String,
    /// A [`crate::MatchJob`] with tickets for its bots.
    pub job: Box<RawValue>,
}

impl Order {
    /// A run that starts again may give an old id to another match.
    pub fn key(&self) -> String {
        blake3::hash(self.job.get().as_bytes()).to_string()
    }
}

/// A line of JSON. A replay that is not stored apart follows it.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub id: u64,
    pub key: String,
    pub worker: String,
    pub outcome: Outcome,
    /// The object that holds the replay.
    pub stored: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Played(PlayedMatch),
    /// For the arena's reasons.
    Failed(String),
    /// Another worker may take it.
    Refused(String),
}

impl Report {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).expect("a report is JSON");
        if let Outcome::Played(played) = &self.outcome {
            bytes.push(b'\n');
            bytes.extend(&played.replay);
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> serde_json::Result<Self> {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let mut report: Self = serde_json::from_slice(parts.next().unwrap_or_default())?;
        if let Outcome::Played(played) = &mut report.outcome {
            played.replay = parts.next().unwrap_or_default().to_vec();
        }
        Ok(report)
    }
}

/// Counts the changes to how a job is written.
const JOB_FORMAT: u32 = 2;

/// One match cannot show every change of the rules, so the version counts too.
pub fn rules_of(game: &dyn AnyGame) -> anyhow::Result<String> {
    Ok(format!("{}/{JOB_FORMAT}/{}", env!("CARGO_PKG_VERSION"), rules::fingerprint(game)?))
}

/// Whoever comes first makes the queue that all runs share, and the consumer that all workers do.
pub async fn open_queue(nats: &Context) -> anyhow::Result<(Stream, PullConsumer)> {
    let queue = stream::Config {
        name: "BOTYARD_JOBS".into(),
        subjects: vec![format!("{JOBS}.*")],
        retention: RetentionPolicy::WorkQueue,
        ..Default::default()
    };
    let workers = pull::Config {
        durable_name: Some("workers".into()),
        ack_wait: ACK_WAIT,
        max_ack_pending: 100_000,
        max_waiting: 100_000,
        ..Default::default()
    };
    let queue = nats.get_or_create_stream(queue).await?;
    let workers = queue.get_or_create_consumer("workers", workers).await?;
    Ok((queue, workers))
}
