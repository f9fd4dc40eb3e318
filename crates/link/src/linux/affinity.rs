//! Which cores a thread may run on.

use std::io;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Gives the numbers of the cores that this thread may run on, or none if they are not known.
pub fn allowed_cores() -> Vec<usize> {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect()
}

/// Keeps this thread, and the programs that it starts, on these cores.
pub fn pin_to_cores(cores: impl IntoIterator<Item = usize>) -> io::Result<()> {
    let mut chosen = CpuSet::new();
    for core in cores {
        chosen.set(core);
    }
    Ok(sched_setaffinity(None, &chosen)?)
}
