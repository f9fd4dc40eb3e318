//! What coordinators and workers agree on: the subjects, and the messages.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::PlayedMatch;

/// A worker that is silent about its job for this long is taken for dead.
pub const ACK_WAIT: Duration = Duration::from_secs(6);
/// Every worker answers a message on this subject with its name.
pub const ROLL_CALL_SUBJECT: &str = "botyard.workers";
/// Each run sends its orders to this subject, followed by a dot and the run's name.
pub const JOBS_SUBJECT: &str = "botyard.jobs";
/// Counts the changes to how a job is written.
const JOB_FORMAT: u32 = 3;

/// A job on its way to a worker. Every version can read this much, and so can refuse the rest.
#[derive(Serialize, Deserialize)]
pub struct JobOrder {
    /// The name of the run that wants the result.
    pub run: String,
    pub id: u64,
    pub game: String,
    /// The coordinator's [`own_protocol`].
    #[serde(rename = "rules")]
    pub protocol: String,
    /// The subject at which the coordinator takes a report that NATS cannot store.
    pub inbox: Option<String>,
    /// A `PortableJob`, which only a worker with the same protocol reads.
    pub job: Box<RawValue>,
}

impl JobOrder {
    /// Identifies the match. The id does not, as a run that starts again may use it for another.
    pub fn key(&self) -> String {
        blake3::hash(self.job.get().as_bytes()).to_string()
    }
}

/// A worker's answer to an order: a line of JSON, and then the replay unless that is stored apart.
#[derive(Serialize, Deserialize)]
pub struct JobReport {
    pub id: u64,
    /// The [key](JobOrder::key) of the order.
    pub key: String,
    pub worker: String,
    pub outcome: JobOutcome,
    /// The object that holds the replay, if that is stored apart.
    #[serde(rename = "stored")]
    pub replay_object: Option<String>,
}

/// What a worker has made of an order.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobOutcome {
    Played(PlayedMatch),
    /// The worker has tried and failed, which is never a bot's fault.
    Failed(String),
    /// The game or its script has failed, as it would on any worker.
    GameFailed(String),
    /// The worker has not tried. The job waits for another, and loses none of its attempts.
    Refused(String),
}

impl JobOutcome {
    /// Whether a signal that has reached the bots before the worker could have caused it.
    pub fn may_be_due_to_a_stop(&self) -> bool {
        match self {
            Self::Played(played) => played.has_fault(),
            Self::Failed(_) | Self::GameFailed(_) => true,
            Self::Refused(_) => false,
        }
    }
}

impl JobReport {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).expect("a report is JSON");
        if let JobOutcome::Played(played) = &self.outcome {
            bytes.push(b'\n');
            bytes.extend(&played.replay);
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> serde_json::Result<Self> {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let mut report: Self = serde_json::from_slice(parts.next().unwrap_or_default())?;
        if let JobOutcome::Played(played) = &mut report.outcome {
            played.replay = parts.next().unwrap_or_default().to_vec();
        }
        Ok(report)
    }
}

/// Names this release of Botyard and the way it writes a job. Both ends must have the same.
pub fn own_protocol() -> String {
    format!("{}/{JOB_FORMAT}", env!("CARGO_PKG_VERSION"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::played_match;

    fn report(outcome: JobOutcome) -> JobReport {
        JobReport { id: 7, key: "k".into(), worker: "w".into(), outcome, replay_object: None }
    }

    #[test]
    fn a_replay_follows_its_report_and_may_hold_newlines() {
        let sent = PlayedMatch { replay: b"\n\0zstd\n".to_vec(), ..played_match(&[2, 1]) };
        let bytes = report(JobOutcome::Played(sent)).to_bytes();
        let JobOutcome::Played(received) = JobReport::from_bytes(&bytes).unwrap().outcome else {
            panic!("the report holds no match");
        };
        assert_eq!(received.replay, b"\n\0zstd\n");
        assert_eq!(received.result, played_match(&[2, 1]).result);
    }

    #[test]
    fn a_refusal_is_written_as_every_version_reads_it() {
        let bytes = report(JobOutcome::Refused("why".into())).to_bytes();
        let expected =
            r#"{"id":7,"key":"k","worker":"w","outcome":{"refused":"why"},"stored":null}"#;
        assert_eq!(String::from_utf8(bytes).unwrap(), expected);
    }

    #[test]
    fn a_report_that_is_cut_short_is_an_error() {
        assert!(JobReport::from_bytes(br#"{"id":7,"key"#).is_err());
    }
}
