//! What the scheduler says of a bot's processes, as `/proc` shows.
#![allow(unsafe_code, reason = "another process's processor clock has no safe form in rustix")]

use std::fs;
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::proc_files::{fields_after_name, numbered_entries, read_proc_file};
use crate::activity::{Activity, ThreadTimes};

const RUNNABLE: &str = "R";
const ZOMBIE: &str = "Z";

/// A process with all its descendants.
#[derive(Debug, Clone)]
pub struct ProcessTree {
    root: u32,
    /// How many generations at the top are Botyard's own helpers, and not the bot.
    helper_generations: u32,
}

impl ProcessTree {
    pub(crate) fn below_reaper(reaper: u32) -> Self {
        Self { root: reaper, helper_generations: 1 }
    }

    /// The processes in a sandbox, where bubblewrap's child is the init process.
    pub(crate) fn below_bubblewrap(bubblewrap: u32) -> Self {
        Self { root: bubblewrap, helper_generations: 2 }
    }

    /// The tree of the process that holds the socket with this inode, if this user may see it.
    pub(crate) fn holding(inode: u64) -> Option<Self> {
        let socket = PathBuf::from(format!("socket:[{inode}]"));
        // The init process may hold a socket for a service, and all processes descend from it.
        let mut processes = numbered_entries("/proc").filter(|&(id, _)| id != 1);
        let (root, _) = processes.find(|(_, process)| {
            let mut descriptors = numbered_entries(process.join("fd"));
            descriptors.any(|(_, link)| fs::read_link(link).is_ok_and(|target| target == socket))
        })?;
        Some(Self { root, helper_generations: 0 })
    }

    /// A process that ends while this looks, or that this user may not see, is left out.
    pub(crate) fn activity(&self) -> Activity {
        let mut activity = Activity::default();
        let mut helper_threads = Vec::new();
        let mut is_bot_alive = false;
        let mut unvisited = vec![(self.root, 0)];
        while let Some((process, generation)) = unvisited.pop() {
            let is_bot = generation >= self.helper_generations;
            if is_bot && let Some(time) = cpu_time_of(process) {
                activity.cpu_times.insert(process, time);
            }
            for (id, thread) in numbered_entries(format!("/proc/{process}/task")) {
                for child in read(&thread.join("children")).split_whitespace() {
                    unvisited.extend(child.parse().map(|child| (child, generation + 1)));
                }
                if is_bot {
                    is_bot_alive |= add_thread(&mut activity, id, &thread);
                } else {
                    activity.waiting_of_helpers += times_of(&thread).waiting;
                    helper_threads.push((id, thread));
                }
            }
        }
        // Before a bot has started and after it has ended, it is the helpers that are waited for.
        if !is_bot_alive {
            for (id, thread) in helper_threads {
                add_thread(&mut activity, id, &thread);
            }
        }
        activity
    }
}

pub fn own_thread_times() -> ThreadTimes {
    times_of(Path::new("/proc/thread-self"))
}

/// Gives whether the thread is alive.
fn add_thread(activity: &mut Activity, id: u32, thread: &Path) -> bool {
    // The state comes first, so that the last wait of a thread that sleeps has been counted.
    let stat = read(&thread.join("stat"));
    let state = fields_after_name(&stat).next();
    if state == Some(RUNNABLE) {
        activity.runnable_threads += 1;
    }
    activity.threads.insert(id, times_of(thread));
    state.is_some_and(|state| state != ZOMBIE)
}

/// `schedstat` starts with the nanoseconds of running and of waiting.
fn times_of(thread: &Path) -> ThreadTimes {
    let text = read(&thread.join("schedstat"));
    let mut nanos = text.split_whitespace().flat_map(str::parse);
    let mut next_time = || Duration::from_nanos(nanos.next().unwrap_or(0));
    ThreadTimes { running: next_time(), waiting: next_time() }
}

fn read(path: &Path) -> String {
    read_proc_file(path).unwrap_or_default()
}

/// The processor time of all threads that a process has had. `/proc` has it only in steps of 10 ms.
fn cpu_time_of(process: u32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = MaybeUninit::uninit();
    // SAFETY: each call writes only to its own variable, and `time` is read only once it is filled.
    let time = unsafe {
        if libc::clock_getcpuclockid(process as libc::pid_t, &raw mut clock) != 0
            || libc::clock_gettime(clock, time.as_mut_ptr()) != 0
        {
            return None;
        }
        time.assume_init()
    };
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
