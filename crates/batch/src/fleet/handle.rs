//! A pool's end of a fleet: the thread that runs the coordinator.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};

use botyard_referee::StopToken;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::NatsFlags;
use super::connection::NatsConnection;
use super::coordinator::Coordinator;
use crate::{BatchError, FinishedJob, MatchJob};

/// Sends one run's jobs to the workers. Dropping it removes the run's jobs and objects from NATS.
pub struct Fleet {
    jobs: UnboundedSender<Arc<MatchJob>>,
    window: Arc<AtomicUsize>,
    closing: StopToken,
    thread: Option<JoinHandle<()>>,
}

impl Fleet {
    /// Connects to NATS, or gives `None` if the flags name no server.
    pub fn join(
        flags: &NatsFlags,
        identity: &str,
        finished: Sender<FinishedJob>,
    ) -> Result<Option<Self>, BatchError> {
        let Some(servers) = flags.servers()? else { return Ok(None) };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let connection = runtime.block_on(NatsConnection::open(flags, servers))?;
        let (jobs, incoming) = unbounded_channel();
        let start = Coordinator::start(connection, identity, incoming, finished);
        let coordinator = runtime.block_on(start)?;
        let window = coordinator.census.window.clone();
        let closing = StopToken::new();
        let serve = coordinator.serve(closing.clone());
        let thread = thread::spawn(move || runtime.block_on(serve));
        Ok(Some(Self { jobs, window, closing, thread: Some(thread) }))
    }

    /// How many of its jobs a run may have out. All runs keep to the same, so they take turns.
    pub fn window(&self) -> usize {
        let has_ended = self.thread.as_ref().is_some_and(JoinHandle::is_finished);
        assert!(!has_ended, "the coordinator has panicked");
        self.window.load(Ordering::Relaxed)
    }

    pub fn submit(&self, job: Arc<MatchJob>) {
        self.jobs.send(job).expect("the coordinator runs until this is dropped");
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        self.closing.cancel();
        if let Some(thread) = self.thread.take() {
            // Its panic has been printed already.
            let _ = thread.join();
        }
    }
}
