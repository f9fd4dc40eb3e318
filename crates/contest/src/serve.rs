//! Starting the server's parts, and stopping them.

use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use botyard_batch::{Pool, Resources};
use botyard_core::InputError;
use botyard_link::sandbox;
use botyard_runner::StopToken;

use crate::config::{self, Config};
use crate::contest::Contest;
use crate::store::Store;
use crate::{arena, web};

/// For requests that are being answered when the server is told to stop.
const GRACE: Duration = Duration::from_secs(5);

pub struct Server {
    pub address: SocketAddr,
    listener: TcpListener,
    contest: Arc<Contest>,
    pool: Pool,
    /// Keeps a second server out of the folder.
    _lock: File,
}

impl Server {
    /// `config` is read instead of the folder's own `contest.toml`.
    pub fn open(
        folder: &Path,
        config: Option<&Path>,
        wanted: SocketAddr,
        resources: &Resources,
        stop: StopToken,
    ) -> Result<Self> {
        let store = Store::create(folder)?;
        let id = store.read(|db| db.contest_id())?;
        let (place, blame) =
            (folder.canonicalize()?, |cause| InputError::new(cause).within(folder.display()));
        if sandbox::shows(&place) {
            return Err(
                blame("bots could read it, as the sandbox shows the folder above it").into()
            );
        }
        let lock = File::create(folder.join("contest.db-server"))?;
        lock.try_lock().map_err(|_| blame("another server is using it"))?;
        let own = folder.join(config::FILE);
        if config.is_none() && !own.exists() {
            botyard_results::write_atomically(&own, |file| {
                file.write_all(Config::example().as_bytes())
            })?;
        }
        let config = Config::read(config.unwrap_or(&own))?;
        if let Err(unavailable) = sandbox::check_available() {
            tracing::warn!(reason = %unavailable, "uploads of programs will be refused");
        }
        let listener =
            TcpListener::bind(wanted).with_context(|| format!("cannot listen on {wanted}"))?;
        let pool = Pool::start(resources, &format!("{id} {place:?}"), &stop)?;
        let contest = Arc::new(Contest::open(store, config, stop)?);
        Ok(Self { address: listener.local_addr()?, listener, contest, pool, _lock: lock })
    }

    /// Returns when it is stopped. The matches in play are played again at the next start.
    pub fn run(self) -> Result<()> {
        let (runtime, stop) = (tokio::runtime::Runtime::new()?, self.contest.stop.clone());
        let arena = arena::start(&self.contest, self.pool);
        let service = web::router(self.contest).into_make_service_with_connect_info::<SocketAddr>();
        self.listener.set_nonblocking(true)?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // A connection that cannot take the option fails by itself.
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            let served = axum::serve(listener, service)
                .with_graceful_shutdown(stop.clone().cancelled_owned());
            tokio::select! {
                served = served => served,
                () = async { stop.cancelled().await; tokio::time::sleep(GRACE).await } => Ok(()),
            }
        })?;
        runtime.shutdown_background();
        arena.finish(GRACE).inspect(|()| tracing::info!("stopped"))
    }
}
