//! This machine's cores, which all matches in this process share.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::LazyLock;

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::platform;

struct Cores {
    any: Semaphore,
    /// By the system's numbers. Empty if a quota allows less time than these cores have.
    each: Vec<(usize, Semaphore)>,
}

static CORES: LazyLock<Cores> = LazyLock::new(|| {
    let count = std::thread::available_parallelism().map_or(1, NonZero::get);
    let numbers = Some(platform::allowed_cores()).filter(|numbers| numbers.len() == count);
    let each = numbers.into_iter().flatten().map(|number| (number, Semaphore::new(1)));
    Cores { any: Semaphore::new(count), each: each.collect() }
});

thread_local! {
    static OWN: Cell<Option<&'static Semaphore>> = const { Cell::new(None) };
}

/// While it lives, this thread and the programs that it starts keep to one core. Waking a bot on
/// another costs more than a quick bot's answer, and no match can then take time from another.
pub struct OwnCore(());

impl OwnCore {
    /// For one of `jobs` threads. `None` unless those load all cores evenly, as the system would
    /// otherwise spread them better.
    pub fn for_job(job: usize, jobs: usize) -> Option<Self> {
        let cores = Some(&CORES.each).filter(|cores| jobs.is_multiple_of(cores.len()))?;
        let (number, turns) = &cores[job % cores.len()];
        platform::keep_to_cores([*number]).ok()?;
        OWN.set(Some(turns));
        Some(Self(()))
    }
}

impl Drop for OwnCore {
    fn drop(&mut self) {
        OWN.set(None);
        // A thread that stays on its core is only slower.
        let _ = platform::keep_to_cores(CORES.each.iter().map(|(number, _)| *number));
    }
}

/// Waits until a bot can have a core to itself.
pub(crate) async fn take_turn() -> [Option<SemaphorePermit<'static>>; 2] {
    let own = match OWN.get() {
        Some(turns) => turns.acquire().await.ok(),
        None => None,
    };
    [own, CORES.any.acquire().await.ok()]
}
