//! The database's file on its disk: whether there is room, and giving room back.

use std::sync::atomic::Ordering;
use std::time::Duration;

use botyard_bots::files::MIN_FREE_BYTES;
use botyard_core::lock;
use botyard_link::sandbox::Size;
use botyard_link::system::free_bytes;
use rusqlite::Connection;
use serde::Deserialize;

use super::connections::{BUSY_TIMEOUT, Store};
use super::db::Db;
use crate::error::Result;

/// 16 MiB, with SQLite's usual pages.
const PAGES_AT_ONCE: u32 = 4096;
/// A trial write is larger than most real ones, as a small write may fit where they do not.
const TRIAL_BYTES: u32 = 256 << 10;
const WAIT_FOR_READERS: Duration = Duration::from_millis(200);

/// How the database's file is used.
#[derive(Deserialize)]
pub struct Space {
    pub used_bytes: u64,
    pub free_bytes: u64,
    /// Whether it can shrink step by step. One that the first release has made cannot.
    pub can_shrink: bool,
}

impl Db<'_> {
    pub fn space(self) -> Result<Space> {
        let sql = "SELECT (page_count - freelist_count) * page_size AS used_bytes,
                freelist_count * page_size AS free_bytes, auto_vacuum != 0 AS can_shrink
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size, pragma_auto_vacuum";
        self.one(sql, [])
    }
}

impl Store {
    pub fn is_disk_full(&self) -> bool {
        free_bytes(&self.path).is_ok_and(|free_bytes| free_bytes < MIN_FREE_BYTES)
    }

    /// Whether a write has ended with an error of the database, and no trial has succeeded since.
    pub fn has_write_failed(&self) -> bool {
        self.has_write_failed.load(Ordering::Relaxed)
    }

    /// After a write has failed, makes a trial to see whether the cause has passed.
    pub fn try_writing_again(&self) {
        if !self.has_write_failed() || self.is_disk_full() {
            return;
        }
        let fill = "INSERT INTO trial_writes VALUES (zeroblob(?))";
        let outcome = self
            .write(|db| db.execute(fill, [TRIAL_BYTES]))
            .and_then(|()| self.write(|db| db.execute("DELETE FROM trial_writes", [])));
        if outcome.is_ok() {
            self.has_write_failed.store(false, Ordering::Relaxed);
        }
    }

    /// Gives a few of the file's free pages back to the disk.
    pub fn shrink(&self) -> Result<()> {
        let connection = lock(&self.writer);
        // It frees one page for each row that is read.
        connection.pragma(None, "incremental_vacuum", PAGES_AT_ONCE, |_| Ok(()))?;
        empty_journal(&connection)
    }

    /// Writes the file anew without its free pages, and so that it can shrink from then on. Reads
    /// go on meanwhile, and writes wait.
    pub fn rewrite(&self, space: &Space) -> Result<()> {
        // It goes through a temporary file and through the journal.
        let needed_bytes = 2 * space.used_bytes + MIN_FREE_BYTES;
        if free_bytes(&self.path)? < needed_bytes {
            let needed = Size(needed_bytes);
            tracing::warn!("the database can shrink only if the server starts with {needed} free");
            return Ok(());
        }
        tracing::info!("rewriting the database, to give {} back", Size(space.free_bytes));
        let connection = lock(&self.writer);
        let outcome = connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
        empty_journal(&connection)?;
        Ok(outcome?)
    }
}

/// The file shrinks only once the journal is copied into it. If readers are in the way, a later
/// write sees to that.
fn empty_journal(connection: &Connection) -> Result<()> {
    connection.busy_timeout(WAIT_FOR_READERS)?;
    let outcome = connection.pragma(None, "wal_checkpoint", "TRUNCATE", |_| Ok(()));
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(outcome?)
}
