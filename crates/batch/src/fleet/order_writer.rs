//! Turning a job into an order, and putting its bots where workers can fetch them.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use botyard_bots::bundle::BotRef;
use botyard_bots::{Bot, PrepareError};
use bytesize::ByteSize;
use tokio::task::{JoinError, spawn_blocking};

use super::FleetError;
use super::bucket::Bucket;
use super::portable_job::PortableJob;
use super::remote_job::RemoteJobs;
use super::run::FleetRun;
use super::wire::{JobOrder, own_protocol};
use crate::error::with_causes;
use crate::{JobFailure, MatchJob};

/// Each try at a bot that is too large fills the store for a moment, so tries are this far apart.
const RETRY_REFUSED_BOT_AFTER: Duration = Duration::from_mins(1);

/// Writes one run's orders, and uploads each bot once.
pub struct OrderWriter {
    /// The subject at which the coordinator takes the reports that NATS cannot store.
    pub inbox: String,
    /// The references of the bots whose bundles are known to be in the run's bucket.
    uploaded: HashMap<BotKey, BotRef>,
    /// The hashes of all bundles that may be there.
    bundles: HashSet<String>,
    /// When and why NATS has refused a bot.
    refused: HashMap<BotKey, (Instant, String)>,
}

/// All that a bot's reference depends on.
#[derive(PartialEq, Eq, Hash)]
struct BotKey {
    spec: String,
    name: Option<String>,
    content_hash: Option<String>,
}

impl BotKey {
    fn of(bot: &Bot) -> Self {
        Self {
            spec: bot.naming.spec.clone(),
            name: bot.naming.fixed(),
            content_hash: bot.content_hash.clone(),
        }
    }
}

/// An order as it is sent.
pub struct WrittenOrder {
    pub key: String,
    pub bytes: Vec<u8>,
}

/// Why a job has no order.
pub enum WriteOrderError {
    /// NATS has failed, which does not count against the job.
    Fleet(FleetError),
    Job(JobFailure),
}

/// Why a bot is not in the bucket.
#[derive(Debug, thiserror::Error)]
enum UploadError {
    #[error(transparent)]
    Fleet(#[from] FleetError),
    #[error("cannot send a bot: {}", with_causes(.0))]
    Bot(#[from] PrepareError),
    #[error("cannot send a bot: {0}")]
    Panicked(#[from] JoinError),
    #[error("{0}")]
    Refused(String),
}

impl UploadError {
    fn in_seat(self, seat: usize) -> WriteOrderError {
        match self {
            Self::Fleet(error) => WriteOrderError::Fleet(error),
            Self::Refused(cause) => WriteOrderError::Job(JobFailure::BotRefused { seat, cause }),
            other => WriteOrderError::Job(JobFailure::Machine(other.to_string())),
        }
    }
}

impl OrderWriter {
    pub fn new(inbox: String) -> Self {
        Self { inbox, uploaded: HashMap::new(), bundles: HashSet::new(), refused: HashMap::new() }
    }

    /// Makes the next orders upload their bots again, in case NATS has lost them.
    pub fn forget_uploads(&mut self) {
        self.uploaded.clear();
    }

    /// Writes the order for one of the `pending` jobs.
    pub async fn write(
        &mut self,
        run: &FleetRun<'_>,
        job: &MatchJob,
        pending: &RemoteJobs,
    ) -> Result<WrittenOrder, WriteOrderError> {
        let mut references = Vec::new();
        for (seat, bot) in job.spec.bots.iter().enumerate() {
            let uploaded = self.upload(&run.bucket(), bot, pending).await;
            references.push(uploaded.map_err(|error| error.in_seat(seat))?);
        }
        let portable_job = PortableJob::new(job, references);
        let order = JobOrder {
            run: run.name.to_owned(),
            id: job.id,
            game: job.spec.game.info.name.to_owned(),
            protocol: own_protocol(),
            inbox: Some(self.inbox.clone()),
            job: serde_json::value::to_raw_value(&portable_job).expect("a job is JSON"),
        };
        let bytes = serde_json::to_vec(&order).expect("an order is JSON");
        run.check_size(&bytes).map_err(|error| {
            let cause = format!("cannot send its map and settings: {error}");
            WriteOrderError::Job(JobFailure::Machine(cause))
        })?;
        Ok(WrittenOrder { key: order.key(), bytes })
    }

    async fn upload(
        &mut self,
        bucket: &Bucket<'_>,
        bot: &Bot,
        pending: &RemoteJobs,
    ) -> Result<BotRef, UploadError> {
        let key = BotKey::of(bot);
        if let Some(reference) = self.uploaded.get(&key) {
            return Ok(reference.clone());
        }
        self.refused.retain(|_, (since, _)| since.elapsed() < RETRY_REFUSED_BOT_AFTER);
        if let Some((_, cause)) = self.refused.get(&key) {
            return Err(UploadError::Refused(cause.clone()));
        }
        // Packing may have to build the bot again, which needs a thread to itself.
        let packed_bot = bot.clone();
        let (reference, bundle) = spawn_blocking(move || packed_bot.pack()).await??;
        if let Some(hash) = reference.bundle() {
            match self.store(bucket, hash, &bundle, pending).await {
                Err(error) if error.is_refusal() => {
                    let size = ByteSize(bundle.len() as u64);
                    let cause = format!("NATS has no room for {} ({size}): {error}", bot.label());
                    self.refused.insert(key, (Instant::now(), cause.clone()));
                    return Err(UploadError::Refused(cause));
                }
                stored => stored?,
            }
        }
        self.uploaded.insert(key, reference.clone());
        Ok(reference)
    }

    /// Puts a bundle into the bucket, if need be in the place of those that no job needs now.
    async fn store(
        &mut self,
        bucket: &Bucket<'_>,
        hash: &str,
        bundle: &[u8],
        pending: &RemoteJobs,
    ) -> Result<(), FleetError> {
        if !bucket.has(hash).await?
            && let Err(error) = bucket.put(hash, bundle).await
        {
            if !error.is_refusal() || self.remove_unneeded(bucket, pending).await? == 0 {
                return Err(error);
            }
            bucket.put(hash, bundle).await?;
        }
        self.bundles.insert(hash.to_owned());
        Ok(())
    }

    /// Removes the bundles that no order names, and gives their number.
    async fn remove_unneeded(
        &mut self,
        bucket: &Bucket<'_>,
        pending: &RemoteJobs,
    ) -> Result<usize, FleetError> {
        let unneeded = self.forget_unneeded(pending);
        for hash in &unneeded {
            bucket.remove(hash).await?;
            self.bundles.remove(hash);
        }
        Ok(unneeded.len())
    }

    fn forget_unneeded(&mut self, pending: &RemoteJobs) -> Vec<String> {
        let bots = pending.values().flat_map(|remote| &remote.job.spec.bots);
        let needed_bots: HashSet<_> = bots.map(BotKey::of).collect();
        self.uploaded.retain(|key, _| needed_bots.contains(key));
        let needed: HashSet<_> = self.uploaded.values().filter_map(BotRef::bundle).collect();
        self.bundles.iter().filter(|hash| !needed.contains(hash.as_str())).cloned().collect()
    }
}
