//! Playing jobs on workers, through NATS JetStream. `docs/fleet.md` shows the streams.

mod connection;
mod coordinator;
mod run;
mod wire;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};

use botyard_runner::StopToken;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

pub use connection::NatsFlags;
use coordinator::Coordinator;
pub use worker::work;

use crate::{FinishedJob, MatchJob};

/// One run's end of a fleet. Dropping it takes the run's jobs and objects away.
pub(crate) struct Fleet {
    jobs: UnboundedSender<Arc<MatchJob>>,
    window: Arc<AtomicUsize>,
    closing: StopToken,
    thread: Option<JoinHandle<()>>,
}

impl Fleet {
    /// `None` if the flags name no server.
    pub fn join(
        flags: &NatsFlags,
        identity: &str,
        done: Sender<FinishedJob>,
    ) -> anyhow::Result<Option<Self>> {
        if !flags.is_given() {
            return Ok(None);
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (jobs, incoming) = unbounded_channel();
        let coordinator = runtime.block_on(Coordinator::start(flags, identity, incoming, done))?;
        let (window, closing) = (coordinator.window.clone(), StopToken::new());
        let until = closing.clone();
        let thread = thread::spawn(move || runtime.block_on(coordinator.serve(until)));
        Ok(Some(Self { jobs, window, closing, thread: Some(thread) }))
    }

    /// How many of its jobs a run may have out. All runs keep to the same, so they take turns.
    pub fn window(&self) -> usize {
        assert!(!self.thread.iter().any(JoinHandle::is_finished), "the coordinator has panicked");
        self.window.load(Ordering::Relaxed)
    }

    pub fn submit(&self, job: Arc<MatchJob>) {
        self.jobs.send(job).expect("the coordinator runs until this is dropped");
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        self.closing.cancel();
        // Its panic has been reported already.
        drop(self.thread.take().map(JoinHandle::join));
    }
}
