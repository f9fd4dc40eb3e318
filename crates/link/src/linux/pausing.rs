//! Pausing all processes in a sandbox, as its init process does it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, kill_process_group};

/// How often the sandbox has been paused or resumed. An odd number means that it is paused.
static SWITCHES: AtomicU64 = AtomicU64::new(0);

pub fn set_paused(is_paused: bool) {
    assert!(getpid().is_init(), "outside a sandbox this would signal all of the user's processes");
    if is_odd(SWITCHES.load(SeqCst)) == is_paused {
        return;
    }
    SWITCHES.fetch_add(1, SeqCst);
    let signal = if is_paused { Signal::STOP } else { Signal::CONT };
    // The group 1 stands for all other processes. It is an error if there are none.
    let _ = kill_process_group(Pid::INIT, signal);
}

fn is_odd(number: u64) -> bool {
    !number.is_multiple_of(2)
}

/// Adds up the processor time that a program uses while it is paused. A timer that sends `SIGCONT`
/// lets it do so.
#[derive(Default)]
pub struct PauseMonitor {
    /// The number of switches, and the processor time, at the latest measurement.
    latest: (u64, Duration),
    pub cpu_time_while_paused: Duration,
}

impl PauseMonitor {
    /// Notes a measurement of the processor time so far, which has just been taken.
    pub fn note(&mut self, cpu_time: Duration) {
        let switches = SWITCHES.load(SeqCst);
        let (switches_before, cpu_time_before) = self.latest;
        if is_odd(switches) && switches == switches_before {
            self.cpu_time_while_paused += cpu_time.saturating_sub(cpu_time_before);
        }
        self.latest = (switches, cpu_time);
    }
}
