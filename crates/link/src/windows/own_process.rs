//! Botyard's own process, its clocks and its machine.

use std::fs::File;
use std::os::windows::io::AsHandle;
use std::time::Duration;
use std::{env, io};

use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SetErrorMode};
use windows_sys::Win32::System::Threading::{
    GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_BELOW_NORMAL,
};
use windows_sys::Win32::System::WindowsProgramming::QueryUnbiasedInterruptTime;

use super::terminal::allow_colours;

/// Changes the defaults that do not suit a referee. Each is an improvement that may fail.
pub fn set_up_process() {
    // SAFETY: neither takes a pointer.
    unsafe {
        // Timers would go in steps of 16 ms.
        timeBeginPeriod(1);
        // Bots inherit this. One that lacks a DLL would wait for someone to close a dialog.
        SetErrorMode(SEM_FAILCRITICALERRORS);
    }
    let _ = allow_colours(&io::stdout());
    let _ = allow_colours(&io::stderr());
}

/// Jobs do the work for which other systems need a helper process.
pub fn run_as_helper_if_asked() {}

/// How many handles a process may have open.
pub fn open_file_limit() -> u64 {
    1 << 24
}

/// Lets other threads go before this one.
pub fn lower_thread_priority() {
    // SAFETY: neither takes a pointer. A thread that keeps its priority still does its work.
    unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL) };
}

/// A clock that stands still while the machine sleeps, which `Instant` does not do here.
pub fn time_awake() -> Duration {
    let mut ticks = 0;
    // SAFETY: it only writes to `ticks`.
    unsafe { QueryUnbiasedInterruptTime(&mut ticks) };
    Duration::from_nanos(100 * ticks)
}

pub fn machine_name() -> String {
    env::var("COMPUTERNAME").unwrap_or_default()
}

/// Gives stdout without std's buffer, which cuts what is written up at its line feeds.
pub fn unbuffered_stdout() -> io::Result<File> {
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
}
