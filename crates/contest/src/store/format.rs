//! The database's format, and when it may be brought up to date.

use std::fs::File;
use std::path::Path;

use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::error::{ContestError, Result};

/// A server holds a lock on this file, beside the database, for as long as it runs.
pub const SERVER_LOCK: &str = "contest.db-server";
/// A migration that has been released is never changed.
const MIGRATIONS: &[M] =
    &[M::up(include_str!("../../migrations/1.sql")), M::up(include_str!("../../migrations/2.sql"))];

/// The number of the migrations that a database has had. One of a later format is refused.
pub fn format_of(connection: &Connection) -> Result<usize> {
    let format = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if format > MIGRATIONS.len() {
        return Err(ContestError::NewerDatabase);
    }
    Ok(format)
}

/// Migrates the database at `path`, unless an older Botyard is serving it and would then fail.
/// Teams and tokens can be changed in every format.
pub fn migrate_unless_served(connection: &mut Connection, path: &Path) -> Result<()> {
    let format = format_of(connection)?;
    if format == 0 {
        // This can be set only while the file is empty, or by writing it anew.
        connection.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
    }
    connection.pragma_update(None, "journal_mode", "WAL")?;
    if format == MIGRATIONS.len() {
        return Ok(());
    }
    let lock = File::open(path.with_file_name(SERVER_LOCK));
    if format > 0 && lock.as_ref().is_ok_and(|lock| lock.try_lock_shared().is_err()) {
        return Ok(());
    }
    migrate(connection)
}

pub fn migrate(connection: &mut Connection) -> Result<()> {
    Ok(Migrations::from_slice(MIGRATIONS).to_latest(connection)?)
}
