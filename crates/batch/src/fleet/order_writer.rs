//! Turning a job into an order, and putting its bots where workers can fetch them.

use std::collections::HashMap;

use botyard_bots::bundle::BotRef;
use botyard_bots::{Bot, PrepareError};
use tokio::task::{JoinError, spawn_blocking};

use super::FleetError;
use super::portable_job::PortableJob;
use super::run::FleetRun;
use super::wire::{JobOrder, own_protocol};
use crate::MatchJob;
use crate::error::with_causes;

/// Writes one run's orders, and uploads each bot once.
#[derive(Default)]
pub struct OrderWriter {
    /// The references of the bots whose bundles are in the run's bucket.
    uploaded: HashMap<BotKey, BotRef>,
}

/// All that a bot's reference depends on.
#[derive(PartialEq, Eq, Hash)]
struct BotKey {
    spec: String,
    name: Option<String>,
    content_hash: Option<String>,
}

/// An order as it is sent.
pub struct WrittenOrder {
    pub key: String,
    pub bytes: Vec<u8>,
}

/// Why a job has no order.
#[derive(Debug, thiserror::Error)]
pub enum WriteOrderError {
    /// NATS has failed. Unlike the other errors, this does not count against the job.
    #[error(transparent)]
    Fleet(#[from] FleetError),
    #[error("cannot send a bot: {}", with_causes(.0))]
    Bot(#[from] PrepareError),
    #[error("cannot send a bot: {0}")]
    Panicked(#[from] JoinError),
    #[error("its map and settings are over NATS's max_payload")]
    TooLarge,
}

impl OrderWriter {
    /// Makes the next orders upload their bots again, in case NATS has lost them.
    pub fn forget_uploads(&mut self) {
        self.uploaded.clear();
    }

    pub async fn write(
        &mut self,
        run: &FleetRun<'_>,
        job: &MatchJob,
    ) -> Result<WrittenOrder, WriteOrderError> {
        let mut references = Vec::new();
        for bot in &job.spec.bots {
            references.push(self.upload(run, bot).await?);
        }
        let portable_job = PortableJob::new(job, references);
        let order = JobOrder {
            run: run.name.to_owned(),
            id: job.id,
            game: job.spec.game.info.name.to_owned(),
            protocol: own_protocol(),
            job: serde_json::value::to_raw_value(&portable_job).expect("a job is JSON"),
        };
        let bytes = serde_json::to_vec(&order).expect("an order is JSON");
        if bytes.len() > run.nats.client().max_payload() {
            return Err(WriteOrderError::TooLarge);
        }
        Ok(WrittenOrder { key: order.key(), bytes })
    }

    async fn upload(&mut self, run: &FleetRun<'_>, bot: &Bot) -> Result<BotRef, WriteOrderError> {
        let key = BotKey {
            spec: bot.naming.spec.clone(),
            name: bot.naming.fixed(),
            content_hash: bot.content_hash.clone(),
        };
        if let Some(reference) = self.uploaded.get(&key) {
            return Ok(reference.clone());
        }
        // Packing may have to build the bot again, which needs a thread to itself.
        let bot = bot.clone();
        let (reference, bundle) = spawn_blocking(move || bot.pack()).await??;
        if let Some(hash) = reference.bundle()
            && run.bucket().await?.info(hash).await.is_err()
        {
            run.put(hash, &bundle).await?;
        }
        self.uploaded.insert(key, reference.clone());
        Ok(reference)
    }
}
