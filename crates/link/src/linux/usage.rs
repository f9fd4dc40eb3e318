//! What the processes in this sandbox use, as its `/proc` shows.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::proc_files::{fields_after_name, numbered_entries, read_proc_file};

const INIT_PID: u32 = 1;
/// The lines of a thread's `status` that count as its process's memory.
const MEMORY_KEYS: [&str; 4] = ["RssAnon", "RssShmem", "VmSwap", "VmPTE"];

/// What all processes in the sandbox use together, apart from the init process.
pub struct ResourceUsage {
    pub memory_bytes: u64,
    pub cpu_time: Duration,
}

impl ResourceUsage {
    pub fn measure() -> io::Result<Self> {
        let mut memory_bytes = 0;
        let mut ticks = 0;
        for entry in fs::read_dir("/proc")? {
            let entry = entry?;
            let Ok(pid) = entry.file_name().to_string_lossy().parse::<u32>() else { continue };
            let process = entry.path();
            let cpu_ticks = CpuTicks::of(&process)?;
            ticks += cpu_ticks.of_ended_children;
            if pid != INIT_PID {
                ticks += cpu_ticks.own;
                memory_bytes += memory_of(&process)?;
            }
        }
        let millis = ticks * 1000 / rustix::param::clock_ticks_per_second();
        Ok(Self { memory_bytes, cpu_time: Duration::from_millis(millis) })
    }
}

/// The processor time of one process, in clock ticks.
struct CpuTicks {
    own: u64,
    /// The time of the children that the process has waited for.
    of_ended_children: u64,
}

impl CpuTicks {
    fn of(process: &Path) -> io::Result<Self> {
        /// How many fields of `stat` lie between `pid (name)` and the four times.
        const FIELDS_BEFORE_TIMES: usize = 11;
        let stat = read_proc_file(&process.join("stat"))?;
        let mut times = fields_after_name(&stat).skip(FIELDS_BEFORE_TIMES);
        let mut next_time = || times.next().and_then(|time| time.parse::<u64>().ok()).unwrap_or(0);
        // Each is the time in user mode, and then the time in the kernel.
        let own = next_time() + next_time();
        let of_ended_children = next_time() + next_time();
        Ok(Self { own, of_ended_children })
    }
}

/// Any living thread shows the memory of its whole process, and the main thread may have ended.
fn memory_of(process: &Path) -> io::Result<u64> {
    for (_, thread) in numbered_entries(process.join("task")) {
        let status = read_proc_file(&thread.join("status"))?;
        let kibibytes: u64 = status.lines().filter_map(counted_kibibytes).sum();
        if kibibytes > 0 {
            return Ok(kibibytes << 10);
        }
    }
    Ok(0)
}

/// Reads a line such as `RssAnon: 1024 kB`, if it is one that counts.
fn counted_kibibytes(line: &str) -> Option<u64> {
    let (key, size) = line.split_once(':')?;
    if !MEMORY_KEYS.contains(&key) {
        return None;
    }
    size.split_whitespace().next()?.parse().ok()
}
