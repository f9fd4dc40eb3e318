//! The database. All SQL is in this folder, as methods of [`Db`].

mod fixtures;
mod matches;
mod standings;
mod teams;
mod versions;

use std::fs::{DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use botyard_core::InputError;
use botyard_core::lock;
use rusqlite::{Connection, Params, TransactionBehavior};
use rusqlite_migration::{M, MigrationDefinitionError, Migrations};
use serde::de::DeserializeOwned;
use tokio::task::block_in_place;

pub use fixtures::{Fixture, Occasion};
pub use matches::{MATCHES_A_PAGE, Match};
pub use standings::{Figures, Point, SeriesKind, Standing};
pub use teams::{Credentials, Holder, Team};
pub use versions::{Kind, Status, Version};

pub const FILE: &str = "contest.db";
/// A released one is never changed.
const MIGRATIONS: &[M] = &[M::up(include_str!("../../migrations/1.sql"))];

pub struct Store {
    path: PathBuf,
    writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
    has_failed: AtomicBool,
}

/// One transaction.
#[derive(Clone, Copy)]
pub struct Db<'a>(&'a Connection);

impl Store {
    /// Makes the folder and the database if they are missing, for their owner alone.
    pub fn create(folder: &Path) -> Result<Self> {
        if !folder.join(FILE).exists() {
            tracing::info!("starting a new contest in {}", folder.display());
        }
        let make = || {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            // Closing it drops this process's locks on it, so no other store may be open.
            File::options().append(true).create(true).mode(0o600).open(folder.join(FILE)).map(drop)
        };
        make().map_err(|error| {
            InputError::new(format!("cannot use it: {error}")).within(folder.display())
        })?;
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Err(InputError::new("it holds no contest").within(folder.display()).into());
        }
        let open = || {
            let mut writer = connect(&path)?;
            writer.pragma_update(None, "journal_mode", "WAL")?;
            match Migrations::from_slice(MIGRATIONS).to_latest(&mut writer) {
                Err(rusqlite_migration::Error::MigrationDefinition(
                    MigrationDefinitionError::DatabaseTooFarAhead,
                )) => {
                    anyhow::bail!("a newer Botyard has written it")
                }
                migrated => Ok(migrated.map(|()| writer)?),
            }
        };
        let writer = Mutex::new(open().with_context(|| format!("cannot open {}", path.display()))?);
        Ok(Self { path, writer, readers: Mutex::default(), has_failed: false.into() })
    }

    /// It sees one moment's state, and waits for no writer.
    pub fn read<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        block_in_place(|| {
            let idle = lock(&self.readers).pop();
            let mut connection = idle.map_or_else(|| connect(&self.path), Ok)?;
            let outcome = work(Db(&*connection.transaction()?));
            lock(&self.readers).push(connection);
            outcome
        })
    }

    /// All of it is on the disk when this returns, or none of it ever is.
    pub fn write<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Result<T> {
        let outcome = block_in_place(|| {
            let mut connection = lock(&self.writer);
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = work(Db(&transaction))?;
            Ok(transaction.commit().map(|()| value)?)
        });
        let has_failed = outcome.as_ref().is_err_and(anyhow::Error::is::<rusqlite::Error>);
        self.has_failed.store(has_failed, Ordering::Relaxed);
        outcome
    }

    pub fn has_latest_write_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    /// Into an empty file, as of one moment.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let name = path.to_str().context("its path is not UTF-8")?;
        Ok(connect(&self.path)?.execute("VACUUM INTO ?", [name]).map(drop)?)
    }
}

fn connect(path: &Path) -> Result<Connection> {
    // SQLite would take a relative path that starts with `file:` for a URI.
    let connection = Connection::open(std::path::absolute(path)?)?;
    connection.busy_timeout(Duration::from_secs(30))?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 67108864",
    )?;
    Ok(connection)
}

impl Db<'_> {
    pub fn contest_id(self) -> Result<String> {
        self.one("SELECT id FROM contest", [])
    }

    fn all<T: DeserializeOwned>(self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        let mut statement = self.0.prepare_cached(sql)?;
        let rows = serde_rusqlite::from_rows(statement.query(params)?);
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn first<T: DeserializeOwned>(self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.all(sql, params)?.into_iter().next())
    }

    fn one<T: DeserializeOwned>(self, sql: &str, params: impl Params) -> Result<T> {
        self.first(sql, params)?.context("a row is missing")
    }

    fn blob(self, sql: &str, params: impl Params) -> Result<Option<Vec<u8>>> {
        Ok(rusqlite::OptionalExtension::optional(self.0.query_row(sql, params, |row| row.get(0)))?)
    }

    /// Says whether it has changed a row.
    fn run(self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.0.prepare_cached(sql)?.execute(params)? > 0)
    }

    /// Gives the new row's id.
    fn insert(self, sql: &str, params: impl Params) -> Result<u64> {
        Ok(self.0.prepare_cached(sql)?.insert(params)?.try_into()?)
    }
}

/// An enum as the database and the API spell it.
fn word(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().expect("it has no fields").to_owned()
}

/// For `#[serde(deserialize_with)]`. The database counts seconds.
fn from_seconds<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<jiff::Timestamp, D::Error> {
    jiff::fmt::serde::timestamp::second::required::deserialize(deserializer)
}
