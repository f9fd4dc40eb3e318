//! Deadlines that measure the bot and not the load on this machine.

use std::net::IpAddr;
use std::pin::pin;
use std::time::{Duration, Instant};

use crate::{NoReply, cores};

/// Whether deadlines are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Running,
    /// Nothing is ever late, so that a bot can sit in a debugger.
    Stopped,
}

/// Whether a request waits until one of this machine's cores is free for the bot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NeedsCore {
    Yes,
    No,
}

impl NeedsCore {
    /// A bot at this address needs a core if it runs on this machine.
    pub fn at(ip: IpAddr) -> Self {
        if ip.is_loopback() { Self::Yes } else { Self::No }
    }
}

/// What came of a request, and how long that took.
#[derive(Debug)]
pub struct Timed<T> {
    pub outcome: Result<T, NoReply>,
    pub took: Duration,
}

impl Clock {
    /// Runs one request and its reply under `limit`. A bot that needs a core waits for one first,
    /// and its time starts then.
    pub async fn time<T>(
        self,
        limit: Duration,
        needs_core: NeedsCore,
        exchange: impl Future<Output = Result<T, NoReply>>,
    ) -> Timed<T> {
        let _core = match (self, needs_core) {
            (Self::Running, NeedsCore::Yes) => Some(cores::take_turn().await),
            _ => None,
        };
        let asked = Instant::now();
        let outcome = self.within(limit, exchange).await.unwrap_or(Err(NoReply::Late(limit)));
        Timed { outcome, took: asked.elapsed() }
    }

    /// Gives the future's output, or `None` if the limit passes first.
    pub async fn within<T>(self, limit: Duration, future: impl Future<Output = T>) -> Option<T> {
        if self == Self::Stopped {
            return Some(future.await);
        }
        let mut future = pin!(future);
        if let Ok(output) = tokio::time::timeout(limit, &mut future).await {
            return Some(output);
        }
        // This thread may have been kept waiting itself, so look once more at what has arrived.
        tokio::select! {
            biased;
            output = future => Some(output),
            () = tokio::task::yield_now() => None,
        }
    }
}
