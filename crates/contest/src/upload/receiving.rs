//! Receiving uploads. Each waits on the disk for its turn to be unpacked, so that the rush
//! before a deadline takes little memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::StatusCode;
use botyard_core::lock;
use botyard_link::thread_pool::ThreadPool;
use futures_util::{Stream, StreamExt};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::block_in_place;

use crate::api_error::ApiError;
use crate::deadline::{Arrival, Deadline};
use crate::error::Result;

/// The largest file that a team may send.
pub const MAX_BYTES: usize = 32 << 20;
/// More would let one team fill the disk, and keep the others waiting.
const MOST_AT_ONCE_FOR_A_TEAM: usize = 6;
const UPLOADS_IN_A_RUSH: usize = 10;

/// The uploads that are arriving, or that wait to be unpacked.
pub struct Intake {
    /// Where they wait. The system's temporary folder may lie in memory.
    folder: PathBuf,
    /// One thread writes for all of them, so that a rush leaves the processor to the pages.
    writer: ThreadPool,
    /// One upload at a time is unpacked and stored. A second would keep the database busy without
    /// a break, and no match could be recorded.
    unpacking: tokio::sync::Mutex<()>,
    /// Each upload that waits for its turn holds a clone of this.
    waiting: Arc<()>,
    places_by_team: Mutex<HashMap<u64, Arc<Semaphore>>>,
}

/// A team's file that has arrived whole and in time.
pub struct ReceivedFile {
    pub name: String,
    pub hash: blake3::Hash,
    pub team: u64,
    pub arrival: Arrival,
    /// It has no name on the disk, so nothing is left of it after a crash.
    file: File,
    _place: OwnedSemaphorePermit,
}

/// A file as far as it has arrived.
struct Spool {
    file: File,
    hasher: blake3::Hasher,
}

impl Spool {
    fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder)?, hasher: blake3::Hasher::new() })
    }

    fn append(mut self, chunk: &[u8]) -> io::Result<Self> {
        self.file.write_all(chunk)?;
        self.hasher.update(chunk);
        Ok(self)
    }
}

impl Intake {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            writer: ThreadPool::start_with_low_priority(1),
            unpacking: tokio::sync::Mutex::default(),
            waiting: Arc::default(),
            places_by_team: Mutex::default(),
        }
    }

    fn take_place(&self, team: u64) -> Result<OwnedSemaphorePermit, ApiError> {
        let mut places_by_team = lock(&self.places_by_team);
        let new_places = || Arc::new(Semaphore::new(MOST_AT_ONCE_FOR_A_TEAM));
        let places = places_by_team.entry(team).or_insert_with(new_places);
        places.clone().try_acquire_owned().map_err(|_| {
            let message = format!(
                "{MOST_AT_ONCE_FOR_A_TEAM} uploads of your team are under way; wait for one of them"
            );
            ApiError::new(StatusCode::TOO_MANY_REQUESTS, message)
        })
    }

    /// Writes a team's file to the disk as it arrives.
    pub async fn receive(
        &self,
        deadline: &Deadline,
        team: u64,
        arrival: Arrival,
        name: String,
        chunks: impl Stream<Item = Result<Bytes, ApiError>>,
    ) -> Result<ReceivedFile> {
        deadline.check(&arrival)?;
        let place = self.take_place(team)?;
        let folder = self.folder.clone();
        let mut spool = self.on_writer(move || Spool::new(&folder)).await?;
        let mut chunks = pin!(chunks);
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk?;
            deadline.check_grace()?;
            if spool.hasher.count() + chunk.len() as u64 > MAX_BYTES as u64 {
                return Err(not_received(StatusCode::PAYLOAD_TOO_LARGE).into());
            }
            spool = self.on_writer(move || spool.append(&chunk)).await?;
        }
        let Spool { file, hasher } = spool;
        Ok(ReceivedFile { name, hash: hasher.finalize(), team, arrival, file, _place: place })
    }

    async fn on_writer(
        &self,
        write: impl FnOnce() -> io::Result<Spool> + Send + 'static,
    ) -> io::Result<Spool> {
        self.writer.run(|_| write()).await.map_err(io::Error::other)?
    }

    /// Whether so many whole uploads wait to be stored that checks should let them go first.
    pub fn is_rushed(&self) -> bool {
        Arc::strong_count(&self.waiting) > UPLOADS_IN_A_RUSH
    }

    /// Waits for a file's turn, and then gives its contents to `work`, which may block.
    pub async fn in_turn<T>(
        &self,
        received: &ReceivedFile,
        work: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let _waiting = self.waiting.clone();
        let _turn = self.unpacking.lock().await;
        block_in_place(|| {
            let mut file = &received.file;
            let mut bytes = Vec::new();
            file.rewind()?;
            file.read_to_end(&mut bytes)?;
            work(&bytes)
        })
    }
}

pub fn too_large_message() -> String {
    format!("an upload may have up to {} MiB", MAX_BYTES >> 20)
}

/// The answer to a request whose body could not be read, for which axum has chosen `status`.
pub fn not_received(status: StatusCode) -> ApiError {
    if status == StatusCode::PAYLOAD_TOO_LARGE {
        ApiError::new(status, too_large_message())
    } else {
        ApiError::new(StatusCode::BAD_REQUEST, "no whole file has arrived")
    }
}
