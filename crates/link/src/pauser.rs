//! Pausing a sandboxed bot between its turns, so that it cannot think on another's time.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until};

use crate::platform::SocketBroker;

/// A bot is paused once it has been idle for this long, so a quick match sends no signals at all.
pub const PAUSE_DELAY: Duration = Duration::from_millis(2);

/// Pauses one sandbox in the background whenever its bot is idle.
pub struct Pauser {
    shared: Rc<Shared>,
    task: JoinHandle<()>,
}

/// What the background task shares with its owner.
struct Shared {
    broker: Arc<SocketBroker>,
    state: Cell<State>,
    has_become_idle: Notify,
}

/// What the bot is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Thinking,
    IdleSince(Instant),
    Paused,
}

impl Pauser {
    pub fn start(broker: Arc<SocketBroker>) -> Self {
        let state = Cell::new(State::Thinking);
        let shared = Rc::new(Shared { broker, state, has_become_idle: Notify::new() });
        let task = tokio::task::spawn_local(Rc::clone(&shared).pause_when_idle());
        Self { shared, task }
    }

    pub fn pause_soon(&self) {
        self.shared.state.set(State::IdleSince(Instant::now()));
        self.shared.has_become_idle.notify_one();
    }

    /// Waits until the bot runs. If its sandbox has ended, the next request finds that out.
    pub async fn resume(&self) {
        if self.shared.state.replace(State::Thinking) == State::Paused {
            let _ = self.shared.broker.resume().await;
        }
    }
}

impl Shared {
    async fn pause_when_idle(self: Rc<Self>) {
        loop {
            self.has_become_idle.notified().await;
            let idle @ State::IdleSince(since) = self.state.get() else { continue };
            sleep_until(since + PAUSE_DELAY).await;
            if self.state.get() == idle {
                self.state.set(State::Paused);
                self.broker.pause();
            }
        }
    }
}

impl Drop for Pauser {
    fn drop(&mut self) {
        self.task.abort();
    }
}
