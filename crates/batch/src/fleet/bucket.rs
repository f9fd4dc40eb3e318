//! A run's object store, which holds its bots and its larger replays.
//!
//! Objects are written and removed here, in the store's own format. The client's `put` leaves the
//! chunks of a refused object behind, where they would keep the store full.

use std::time::Duration;

use async_nats::HeaderMap;
use async_nats::jetstream::Context;
use async_nats::jetstream::object_store::InfoErrorKind;
use async_nats::jetstream::stream::{Config, RawMessageErrorKind};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use botyard_referee::fresh_seed;
use serde_json::json;
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use super::FleetError;
use super::streams::{StorageShare, open_stream};

const MOST_CHUNK_BYTES: usize = 128 << 10;
/// A download that gets nothing for this long has lost its node.
const CHUNK_TIMEOUT: Duration = Duration::from_secs(12);

/// One object store.
pub struct Bucket<'a> {
    pub nats: &'a Context,
    pub name: String,
}

impl Bucket<'_> {
    pub fn stream_name(&self) -> String {
        format!("OBJ_{}", self.name)
    }

    fn chunk_subject(&self, id: &str) -> String {
        format!("$O.{}.C.{id}", self.name)
    }

    fn info_subject(&self, object: &str) -> String {
        format!("$O.{}.M.{}", self.name, URL_SAFE.encode(object))
    }

    /// Makes the store, if there is none.
    pub async fn open(&self) -> Result<(), FleetError> {
        let config = Config {
            name: self.stream_name(),
            subjects: vec![self.chunk_subject(">"), format!("$O.{}.M.>", self.name)],
            allow_rollup: true,
            allow_direct: true,
            ..Default::default()
        };
        open_stream(self.nats, config, StorageShare::Bucket).await.map(drop)
    }

    pub async fn has(&self, object: &str) -> Result<bool, FleetError> {
        Ok(self.id_of_chunks(object).await?.is_some())
    }

    pub async fn get(&self, object: &str) -> Result<Vec<u8>, FleetError> {
        let store = self.nats.get_object_store(&self.name).await?;
        let mut object = store.get(object).await?;
        let mut bytes = Vec::new();
        loop {
            bytes.reserve(MOST_CHUNK_BYTES);
            let read = timeout(CHUNK_TIMEOUT, object.read_buf(&mut bytes)).await?;
            if read.map_err(FleetError::Io)? == 0 {
                break;
            }
        }
        if bytes.len() != object.info.size {
            return Err(FleetError::IncompleteObject);
        }
        Ok(bytes)
    }

    /// Stores an object whole, or not at all.
    pub async fn put(&self, object: &str, bytes: &[u8]) -> Result<(), FleetError> {
        let id = fresh_seed().0.to_string();
        let written = self.write(object, &id, bytes).await;
        if written.as_ref().is_err_and(FleetError::is_refusal) {
            self.purge(self.chunk_subject(&id)).await?;
        }
        written
    }

    pub async fn remove(&self, object: &str) -> Result<(), FleetError> {
        let Some(id) = self.id_of_chunks(object).await? else { return Ok(()) };
        self.purge(self.info_subject(object)).await?;
        self.purge(self.chunk_subject(&id)).await
    }

    async fn write(&self, object: &str, id: &str, bytes: &[u8]) -> Result<(), FleetError> {
        let chunks = bytes.chunks(MOST_CHUNK_BYTES.min(self.nats.client().max_payload()));
        let info = json!({
            "name": object,
            "bucket": self.name,
            "nuid": id,
            "size": bytes.len(),
            "chunks": chunks.len(),
        });
        for chunk in chunks {
            self.nats.publish(self.chunk_subject(id), chunk.to_vec().into()).await?.await?;
        }
        let mut headers = HeaderMap::new();
        headers.insert("Nats-Rollup", "sub");
        let subject = self.info_subject(object);
        self.nats.publish_with_headers(subject, headers, info.to_string().into()).await?.await?;
        Ok(())
    }

    async fn id_of_chunks(&self, object: &str) -> Result<Option<String>, FleetError> {
        match self.nats.get_object_store(&self.name).await?.info(object).await {
            Ok(info) => Ok(Some(info.nuid)),
            Err(error) if error.kind() == InfoErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    async fn purge(&self, subject: String) -> Result<(), FleetError> {
        let stream = self.nats.get_stream_no_info(self.stream_name()).await?;
        if self.nats.client().is_server_compatible(2, 9, 15) {
            stream.purge().filter(subject).await?;
            return Ok(());
        }
        // Older servers go on counting what is purged by its subject against their limits.
        let mut from = 1;
        loop {
            match stream.raw_message_builder().sequence(from).next_by_subject(&subject).send().await
            {
                Ok(message) => {
                    stream.delete_message(message.sequence).await?;
                    from = message.sequence + 1;
                }
                Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => return Ok(()),
                Err(error) => return Err(error.into()),
            }
        }
    }
}
