//! Making streams and consumers that fit the server: its cluster, and its account's limits.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::stream::{Config, DiscardPolicy, Stream};
use async_nats::jetstream::{Context, ErrorCode};
use serde::Deserialize;
use tokio::time::sleep;

use super::FleetError;
use super::retry::RETRY_AFTER;

/// With three replicas, a cluster can lose any one node.
const REPLICAS: usize = 3;
/// A cluster that has just started has a leader before that knows of all its nodes.
const WAIT_FOR_NODES: Duration = Duration::from_secs(6);
/// Where a stream must have a size, a part of the account's storage is a part of at most this.
const MOST_STORAGE_BYTES: i64 = 16 << 30;
const SMALLEST_STREAM_BYTES: i64 = 64 << 10;

/// What a stream takes of an account that requires `max_bytes`. Two runs fit beside the queue.
#[derive(Clone, Copy)]
pub enum StorageShare {
    Queue,
    Results,
    Bucket,
}

impl StorageShare {
    fn of(self, storage_bytes: i64) -> i64 {
        match self {
            Self::Queue => storage_bytes / 16,
            Self::Results => storage_bytes / 8,
            Self::Bucket => storage_bytes / 4,
        }
    }
}

/// An account's limits, or those of one of its tiers, which are named after a number of replicas.
#[derive(Default, Deserialize)]
#[serde(default)]
struct AccountInfo {
    limits: StorageLimits,
    tiers: HashMap<String, AccountInfo>,
}

/// Limits in bytes. One that is not positive is no limit.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StorageLimits {
    max_storage: i64,
    storage_max_stream_bytes: i64,
}

/// Gives the stream of this name, and makes it if there is none.
pub async fn open_stream(
    nats: &Context,
    config: Config,
    share: StorageShare,
) -> Result<Stream, FleetError> {
    match nats.get_stream(&config.name).await.map_err(FleetError::from) {
        Err(error) if error.is_missing_stream() => {}
        found => return found,
    }
    // A full stream must refuse a new message, and not drop an old one in silence.
    let single = Config { discard: DiscardPolicy::New, num_replicas: 1, ..config };
    match create_replicated(nats, &single, share).await {
        Err(refusal) if refusal.is_refusal() => {
            let stream = create_with_size(nats, single, share).await?;
            if refusal.code() != Some(ErrorCode::STREAM_REPLICAS_NOT_SUPPORTED) {
                warn_of_one_replica(&stream, &refusal);
            }
            Ok(stream)
        }
        created => created,
    }
}

/// Replicates a stream that was made when its cluster had fewer nodes, or by an older Botyard.
pub async fn add_replicas(nats: &Context, stream: &Stream) -> Result<(), FleetError> {
    let config = &stream.cached_info().config;
    if is_in_cluster(stream) && config.num_replicas < REPLICAS {
        nats.update_stream(Config { num_replicas: REPLICAS, ..config.clone() }).await?;
    }
    Ok(())
}

pub fn warn_of_one_replica(stream: &Stream, cause: &FleetError) {
    if is_in_cluster(stream) {
        let name = &stream.cached_info().config.name;
        tracing::warn!("{name} has no replicas, so losing its node would halt the run: {cause}");
    }
}

fn is_in_cluster(stream: &Stream) -> bool {
    stream.cached_info().cluster.as_ref().is_some_and(|cluster| cluster.name.is_some())
}

async fn create_replicated(
    nats: &Context,
    single: &Config,
    share: StorageShare,
) -> Result<Stream, FleetError> {
    let began = Instant::now();
    loop {
        let config = Config { num_replicas: REPLICAS, ..single.clone() };
        match create_with_size(nats, config, share).await {
            Err(error) if lacks_nodes(&error) && began.elapsed() < WAIT_FOR_NODES => {}
            outcome => return outcome,
        }
        sleep(RETRY_AFTER).await;
    }
}

fn lacks_nodes(error: &FleetError) -> bool {
    error.code() == Some(ErrorCode::CLUSTER_NO_PEERS)
}

/// Makes a stream. It gets a size only if the account requires one, as that reserves the storage.
async fn create_with_size(
    nats: &Context,
    mut config: Config,
    share: StorageShare,
) -> Result<Stream, FleetError> {
    loop {
        let error = match nats.create_stream(&config).await {
            Ok(stream) => return Ok(stream),
            Err(error) => FleetError::from(error),
        };
        config.max_bytes = match error.code() {
            Some(ErrorCode::STREAM_MAX_BYTES_REQUIRED) if config.max_bytes <= 0 => {
                fitting_size(nats, config.num_replicas, share).await?
            }
            Some(ErrorCode::STORAGE_RESOURCES_EXCEEDED | ErrorCode::INSUFFICIENT_RESOURCES)
                if config.max_bytes > SMALLEST_STREAM_BYTES =>
            {
                // The server may have less than the account, and the other streams need room too.
                config.max_bytes / 8
            }
            _ => return Err(error),
        };
    }
}

async fn fitting_size(
    nats: &Context,
    replicas: usize,
    share: StorageShare,
) -> Result<i64, FleetError> {
    let account: AccountInfo = nats.request("INFO", &()).await?;
    let limits = &account.tiers.get(&format!("R{replicas}")).unwrap_or(&account).limits;
    let capped = |bytes: i64, limit: i64| if limit > 0 { bytes.min(limit) } else { bytes };
    let storage_bytes = capped(MOST_STORAGE_BYTES, limits.max_storage / replicas as i64);
    Ok(capped(share.of(storage_bytes), limits.storage_max_stream_bytes).max(1))
}

/// Gives a durable consumer, and makes it if there is none. It has its stream's replicas.
pub async fn open_consumer(
    stream: &Stream,
    name: &str,
    config: pull::Config,
) -> Result<PullConsumer, FleetError> {
    let mut config = pull::Config { durable_name: Some(name.to_owned()), ..config };
    loop {
        let error = match stream.get_or_create_consumer(name, config.clone()).await {
            Ok(consumer) => return Ok(consumer),
            Err(error) => FleetError::from(error),
        };
        // The server and the account may each have a limit.
        match stated_limit(&error) {
            Some(limit) if limit < config.max_ack_pending => config.max_ack_pending = limit,
            _ => return Err(error),
        }
    }
}

/// Reads the limit on `max_ack_pending` from its refusal, the only place where a server tells it.
fn stated_limit(error: &FleetError) -> Option<i64> {
    if error.code() != Some(ErrorCode::CONSUMER_MAX_PENDING_ACK_EXCESS) {
        return None;
    }
    error.to_string().split_once("limit of ")?.1.split(' ').next()?.parse().ok()
}
