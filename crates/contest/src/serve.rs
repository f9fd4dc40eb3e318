//! Starting the server's parts, and stopping them.

use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use botyard_batch::{Pool, Resources};
use botyard_core::InputError;
use botyard_link::sandbox;
use botyard_referee::{Registry, StopToken};
use botyard_results::write_atomically;

use crate::background::BackgroundThreads;
use crate::config::{self, Config};
use crate::contest::Contest;
use crate::error::{ContestError, Result};
use crate::store::{SERVER_LOCK, Store};
use crate::web;

/// How long requests and background work may go on after the server is told to stop.
const GRACE_PERIOD: Duration = Duration::from_secs(5);

/// A contest server that has its data folder and its port, and is ready to run.
pub struct ContestServer {
    /// The address that the server listens on.
    pub address: SocketAddr,
    listener: TcpListener,
    contest: Arc<Contest>,
    pool: Pool,
    /// This lock keeps a second server out of the folder.
    _lock: File,
}

impl ContestServer {
    /// Opens the contest in `folder`, or starts one there. If there is a `config_path`, that file
    /// is read in place of the folder's own `contest.toml`.
    pub fn open(
        folder: &Path,
        config_path: Option<&Path>,
        address: SocketAddr,
        resources: &Resources,
        games: Registry,
        stop: StopToken,
    ) -> Result<Self> {
        let store = Store::create(folder)?;
        let contest_id = store.read(|db| db.contest_id())?;
        let real_folder = folder.canonicalize()?;
        if sandbox::shows(&real_folder) {
            let cause = "bots could read it, as the sandbox shows the folder above it";
            return Err(InputError::new(cause).within(folder.display()).into());
        }
        let lock = lock_folder(folder)?;
        let config = match config_path {
            Some(path) => config::read(path, games)?,
            None => read_or_create_config(folder, games)?,
        };
        store.begin_serving(config_path)?;
        if let Err(unavailable) = sandbox::check_available() {
            tracing::warn!(reason = %unavailable, "uploads of programs will be refused");
        }
        let listener = web::listen(address)
            .map_err(|source| ContestError::CannotListen { address, source })?;
        let pool = Pool::start(resources, &format!("{contest_id} {real_folder:?}"), &stop)?;
        let contest = Arc::new(Contest::open(store, config, stop)?);
        Ok(Self { address: listener.local_addr()?, listener, contest, pool, _lock: lock })
    }

    /// Serves until it is stopped. The matches in play are played again at the next start.
    pub fn run(self) -> Result<()> {
        let background = BackgroundThreads::start(&self.contest, self.pool);
        let router = web::router(self.contest.clone());
        web::serve(self.listener, self.contest, router, GRACE_PERIOD)?;
        background.finish(GRACE_PERIOD)?;
        tracing::info!("stopped");
        Ok(())
    }
}

fn lock_folder(folder: &Path) -> Result<File> {
    let lock = File::create(folder.join(SERVER_LOCK))?;
    if lock.try_lock().is_err() {
        return Err(InputError::new("another server is using it").within(folder.display()).into());
    }
    Ok(lock)
}

fn read_or_create_config(folder: &Path, games: Registry) -> Result<Config> {
    let path = folder.join(config::FILE_NAME);
    if !path.exists() {
        write_atomically(&path, |file| file.write_all(config::example(games).as_bytes()))?;
    }
    Ok(config::read(&path, games)?)
}
