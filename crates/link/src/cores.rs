//! This machine's cores, which all matches in this process share.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::LazyLock;

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::platform;

/// The cores that this process may use.
struct CorePool {
    count: usize,
    /// One permit for each core.
    permits: Semaphore,
    /// The single cores. This is empty if a quota allows less time than these cores have.
    cores: Vec<Core>,
}

/// One core, on which one bot thinks at a time.
struct Core {
    /// The number that the system knows the core by.
    number: usize,
    permit: Semaphore,
}

static POOL: LazyLock<CorePool> = LazyLock::new(|| {
    let count = std::thread::available_parallelism().map_or(1, NonZero::get);
    let numbers = platform::allowed_cores();
    let mut cores = Vec::new();
    if numbers.len() == count {
        for number in numbers {
            cores.push(Core { number, permit: Semaphore::new(1) });
        }
    }
    CorePool { count, permits: Semaphore::new(count), cores }
});

thread_local! {
    /// The core that this thread is pinned to, if any.
    static PINNED_CORE: Cell<Option<&'static Core>> = const { Cell::new(None) };
}

/// A guard that pins this thread, and the programs that it starts, to one core.
///
/// Waking a bot on another core costs more than a quick bot's answer. Pinning also keeps one match
/// from taking time from another.
pub struct OwnCore(());

impl OwnCore {
    /// Pins one of `jobs` threads. Gives `None` unless that many threads load all cores evenly, as
    /// the system would otherwise spread them better.
    pub fn for_job(job: usize, jobs: usize) -> Option<Self> {
        let cores = &POOL.cores;
        if cores.is_empty() || !jobs.is_multiple_of(cores.len()) {
            return None;
        }
        let core = &cores[job % cores.len()];
        platform::pin_to_cores([core.number]).ok()?;
        PINNED_CORE.set(Some(core));
        Some(Self(()))
    }

    /// Pins this thread as a tournament with the usual number of jobs would.
    pub fn as_in_tournament() -> Option<Self> {
        // Commands that run at the same time should not all take the first core.
        Self::for_job(std::process::id() as usize, POOL.count)
    }
}

impl Drop for OwnCore {
    fn drop(&mut self) {
        PINNED_CORE.set(None);
        // A thread that stays on its core is only slower.
        let _ = platform::pin_to_cores(POOL.cores.iter().map(|core| core.number));
    }
}

/// How many cores a bot that this thread starts may use at once.
pub(crate) fn for_a_bot() -> u32 {
    if PINNED_CORE.get().is_some() { 1 } else { POOL.count as u32 }
}

/// A bot's right to a core. Dropping it lets the next bot think.
pub struct CorePermit {
    _pinned_core: Option<SemaphorePermit<'static>>,
    _any_core: Option<SemaphorePermit<'static>>,
}

/// Waits until a bot can have a core to itself.
pub(crate) async fn take_turn() -> CorePermit {
    let pinned_core = match PINNED_CORE.get() {
        Some(core) => core.permit.acquire().await.ok(),
        None => None,
    };
    let any_core = POOL.permits.acquire().await.ok();
    CorePermit { _pinned_core: pinned_core, _any_core: any_core }
}
