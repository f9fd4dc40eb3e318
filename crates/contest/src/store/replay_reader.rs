//! Reading a stored replay without holding all of it, or a transaction.

use std::io::{self, BufReader, Read};

use super::Store;

/// Each piece takes a transaction, in which SQLite goes through the pages before it again.
const PIECE_BYTES: usize = 4 << 20;

/// A match's replay as a stream. It fails with a [`crate::ContestError`] inside the I/O error.
struct ReplayReader<'a> {
    store: &'a Store,
    match_id: u64,
    position: usize,
    /// Whether the end has been read, which saves a transaction.
    has_ended: bool,
}

impl Store {
    /// The bytes of a match's replay.
    pub fn replay_reader(&self, match_id: u64) -> impl Read {
        let reader = ReplayReader { store: self, match_id, position: 0, has_ended: false };
        BufReader::with_capacity(PIECE_BYTES, reader)
    }
}

impl Read for ReplayReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let read = self.store.read(|db| db.read_replay_at(self.match_id, self.position, buffer));
        let count = read.map_err(io::Error::other)?;
        self.position += count;
        self.has_ended = count < buffer.len();
        Ok(count)
    }
}
