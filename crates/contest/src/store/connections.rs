//! Opening and migrating the database, and running transactions on it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use botyard_core::{InputError, lock};
use botyard_link::system;
use rusqlite::{Connection, TransactionBehavior};
use tokio::task::block_in_place;

use super::db::Db;
use super::format::migrate_unless_served;
use crate::error::{ContestError, Result};

pub const FILE_NAME: &str = "contest.db";
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// A contest's database, with one connection that writes and any number that read.
pub struct Store {
    pub(super) path: PathBuf,
    pub(super) writer: Mutex<Connection>,
    idle_readers: Mutex<Vec<Connection>>,
    pub(super) has_write_failed: AtomicBool,
}

impl Store {
    /// Opens the database. If it or its folder is missing, it is made, for its owner alone.
    pub fn create(folder: &Path) -> Result<Self> {
        if !folder.join(FILE_NAME).exists() {
            tracing::info!("starting a new contest in {}", folder.display());
        }
        if let Err(error) = create_private_file(folder) {
            let error = InputError::new(format!("cannot use it: {error}"));
            return Err(error.within(folder.display()).into());
        }
        Self::open(folder)
    }

    /// Opens the database of an existing contest. An older format is migrated unless it is served.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Err(InputError::new("it holds no contest").within(folder.display()).into());
        }
        let writer = connect_and_migrate(&path).map_err(|error| ContestError::CannotOpen {
            path: path.clone(),
            source: Box::new(error),
        })?;
        Ok(Self {
            path,
            writer: Mutex::new(writer),
            idle_readers: Mutex::default(),
            has_write_failed: AtomicBool::new(false),
        })
    }

    /// The data folder.
    pub fn folder(&self) -> &Path {
        self.path.parent().expect("the database lies in a folder")
    }

    /// Runs `work` on the state of one moment. It waits for no writer.
    pub fn read<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        block_in_place(|| {
            let idle_reader = lock(&self.idle_readers).pop();
            let mut connection = match idle_reader {
                Some(connection) => connection,
                None => connect(&self.path)?,
            };
            let transaction = connection.transaction()?;
            let outcome = work(Db::new(&transaction));
            drop(transaction);
            lock(&self.idle_readers).push(connection);
            outcome
        })
    }

    /// Runs `work` as one transaction. All of it is on the disk when this returns, or none ever is.
    pub fn write<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let outcome: Result<T> = block_in_place(|| {
            let mut connection = lock(&self.writer);
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = work(Db::new(&transaction))?;
            transaction.commit()?;
            Ok(value)
        });
        if let Err(ContestError::Database(_)) = outcome {
            self.has_write_failed.store(true, Ordering::Relaxed);
        }
        outcome
    }
}

fn create_private_file(folder: &Path) -> io::Result<()> {
    system::create_private_folder(folder)?;
    // Closing the file drops this process's locks on it, so no other store may be open.
    system::private_file().append(true).create(true).open(folder.join(FILE_NAME))?;
    Ok(())
}

fn connect_and_migrate(path: &Path) -> Result<Connection> {
    let mut connection = connect(path)?;
    migrate_unless_served(&mut connection, path)?;
    Ok(connection)
}

fn connect(path: &Path) -> Result<Connection> {
    // SQLite would take a relative path that starts with `file:` for a URI.
    let connection = Connection::open(std::path::absolute(path)?)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 67108864",
    )?;
    Ok(connection)
}
