//! Copying the database without changing it, whichever Botyard serves it.

use std::io;
use std::path::{Path, PathBuf};

use botyard_core::lock;
use botyard_link::system::path_from_bytes;
use rusqlite::{Connection, OpenFlags};

use super::connections::{BUSY_TIMEOUT, Store};
use super::format::{format_of, migrate};
use crate::error::Result;

/// What a database says about the configuration that it goes with.
pub struct ConfigOrigin {
    pub has_been_served: bool,
    /// The file that the latest server was given with `--config`. The first release kept none.
    pub path: Option<PathBuf>,
}

impl Store {
    /// Makes the database ready for the server that has just locked its folder.
    pub fn begin_serving(&self) -> Result<()> {
        // An older server may have had the folder until a moment ago.
        migrate(&mut lock(&self.writer))
    }

    /// The file that the latest server was given with `--config`.
    pub fn config_path(&self) -> Result<Option<PathBuf>> {
        read_config_path(&lock(&self.writer))
    }

    pub fn set_config_path(&self, config_path: Option<&Path>) -> Result<()> {
        let path = config_path.map(std::path::absolute).transpose()?;
        let bytes = path.as_ref().map(|path| path.as_os_str().as_encoded_bytes());
        let sql = "UPDATE contest SET config_path = ?1 WHERE config_path IS NOT ?1";
        self.write(|db| db.execute(sql, [bytes]))
    }
}

/// Writes the state of one moment into a new file of the same format.
pub fn copy_database(from: &Path, to: &Path) -> Result<ConfigOrigin> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY;
    let original = Connection::open_with_flags(std::path::absolute(from)?, flags)?;
    original.busy_timeout(BUSY_TIMEOUT)?;
    format_of(&original)?;
    let name = to.to_str().ok_or_else(|| io::Error::other("its path is not UTF-8"))?;
    original.execute("VACUUM INTO ?", [name])?;

    let copy = Connection::open(to)?;
    let has_been_served = copy.query_row("SELECT count(*) FROM series", [], |row| row.get(0))?;
    let mut path = None;
    if format_of(&copy)? > 1 {
        path = read_config_path(&copy)?;
        // The copy gets a configuration of its own.
        copy.execute("UPDATE contest SET config_path = NULL", [])?;
    }
    Ok(ConfigOrigin { has_been_served, path })
}

fn read_config_path(connection: &Connection) -> Result<Option<PathBuf>> {
    let bytes: Option<Vec<u8>> =
        connection.query_row("SELECT config_path FROM contest", [], |row| row.get(0))?;
    Ok(bytes.map(|bytes| path_from_bytes(&bytes)))
}
