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
        botyard_link::return_large_blocks_at_once();
        let store = Store::create(folder)?;
        let contest_id = store.read(|db| db.contest_id())?;
        let real_folder = folder.canonicalize()?;
        if sandbox::shows(&real_folder) {
            let cause = "bots could read it, as the sandbox shows the folder above it";
            return Err(InputError::new(cause).within(folder.display()).into());
        }
        let lock = lock_folder(folder)?;
        store.begin_serving()?;
        let config = read_config(&store, config_path, games)?;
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
        if let Some(deadline) = self.contest.deadline.get() {
            tracing::info!(%deadline, "uploads close at the deadline");
        }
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

/// Reads the file that `--config` has named, or the folder's own, which is made if it is missing.
fn read_config(store: &Store, named: Option<&Path>, games: Registry) -> Result<Config> {
    let own = store.folder().join(config::FILE_NAME);
    // Another configuration could open a closed contest, and give up its final.
    if let (None, Some(last)) = (named, store.config_path()?) {
        let cause = format!(
            "it was last served with --config {}; name that again, or {} to change to it",
            last.display(),
            own.display()
        );
        return Err(InputError::new(cause).within(store.folder().display()).into());
    }
    if named.is_none() && !own.exists() {
        write_atomically(&own, |file| file.write_all(config::example(games).as_bytes()))?;
    }
    let config = config::read(named.unwrap_or(&own), games)?;
    let is_own = config.path.canonicalize().ok() == own.canonicalize().ok();
    store.set_config_path(if is_own { None } else { named })?;
    Ok(config)
}
