//! One transaction, and the few ways in which this folder runs SQL on it.

use jiff::Timestamp;
use rusqlite::{Connection, MAIN_DB, OptionalExtension, Params};
use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize};

use crate::error::{ContestError, Result};

/// One transaction on the database. The other files of this folder add its queries.
#[derive(Clone, Copy)]
pub struct Db<'a> {
    connection: &'a Connection,
}

impl<'a> Db<'a> {
    pub(super) fn new(connection: &'a Connection) -> Self {
        Self { connection }
    }

    /// The random id that tells this contest from every other on a fleet.
    pub fn contest_id(self) -> Result<String> {
        self.one("SELECT id FROM contest", [])
    }

    pub(super) fn all<T: DeserializeOwned>(self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let rows = serde_rusqlite::from_rows(statement.query(params)?);
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub(super) fn first<T: DeserializeOwned>(
        self,
        sql: &str,
        params: impl Params,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, params)?.into_iter().next())
    }

    /// Reads a row that must exist.
    pub(super) fn one<T: DeserializeOwned>(self, sql: &str, params: impl Params) -> Result<T> {
        self.first(sql, params)?.ok_or(ContestError::MissingRow)
    }

    pub(super) fn blob(self, sql: &str, params: impl Params) -> Result<Option<Vec<u8>>> {
        Ok(self.connection.query_row(sql, params, |row| row.get(0)).optional()?)
    }

    /// Fills `buffer` from a position in a row's `bytes`, and returns how many bytes there were.
    pub(super) fn read_blob_at(
        self,
        table: &str,
        row: u64,
        position: usize,
        buffer: &mut [u8],
    ) -> Result<usize> {
        let blob = self.connection.blob_open(MAIN_DB, table, "bytes", row as i64, true)?;
        Ok(blob.read_at(buffer, position)?)
    }

    pub(super) fn execute(self, sql: &str, params: impl Params) -> Result<()> {
        self.count_changes(sql, params)?;
        Ok(())
    }

    /// Runs a statement, and returns how many rows it has changed.
    pub(super) fn count_changes(self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    /// Inserts one row, and returns its id.
    pub(super) fn insert(self, sql: &str, params: impl Params) -> Result<u64> {
        self.connection.prepare_cached(sql)?.insert(params)?;
        Ok(self.last_inserted_id())
    }

    pub(super) fn last_inserted_id(self) -> u64 {
        self.connection.last_insert_rowid() as u64
    }
}

/// The name of an enum's variant, as the database and the API spell it.
pub(super) fn variant_name(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().expect("the variant has no fields").to_owned()
}

/// Reads a time that the database stores as seconds, for `#[serde(deserialize_with)]`.
pub(super) fn from_seconds<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Timestamp, D::Error> {
    jiff::fmt::serde::timestamp::second::required::deserialize(deserializer)
}
