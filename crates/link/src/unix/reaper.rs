//! The reaper: a small process between Botyard and each program that it starts.
//!
//! When the program ends, or the reaper's socket to Botyard closes, the reaper kills all that the
//! program has started. The kernel closes that socket however Botyard dies, so nothing is left even
//! after `kill -9`.
#![allow(unsafe_code, reason = "std can neither hand a descriptor to a child nor catch a signal")]

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicI32, Ordering};
use std::{env, thread};

use botyard_core::ExitStatus;
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::process::{self as os, Pid, WaitOptions, WaitStatus};

use super::kill::kill;
use super::open_files::restore_open_file_limit;
use crate::platform::{descendants, own_executable};
use crate::{Program, start_failure};

/// The reaper's name differs from Botyard's, so that `pkill -9 botyard` leaves it to clean up.
const PROCESS_NAME: &str = "bot-reaper";

/// Gives the command that runs a program under a reaper, which gets `socket` as its end.
pub fn command(program: &Program, socket: UnixStream) -> io::Result<Command> {
    let mut command = Command::new(own_executable()?);
    command.arg0(PROCESS_NAME).arg(socket.as_raw_fd().to_string());
    command.args(program.command.words()).current_dir(&program.folder);
    let detach = move || {
        // In its own session it gets no Ctrl-C, and its program has no terminal to write to.
        os::setsid()?;
        restore_open_file_limit()?;
        Ok(fcntl_setfd(&socket, FdFlags::empty())?)
    };
    // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
    unsafe { command.pre_exec(detach) };
    Ok(command)
}

/// Never returns if this process was started as a reaper.
pub fn run_as_helper_if_asked() {
    let mut args = env::args_os();
    if args.next().is_none_or(|name| name != PROCESS_NAME) {
        return;
    }
    let descriptor = args.next().and_then(|number| number.to_str()?.parse().ok());
    let descriptor: RawFd = descriptor.expect("`command` passes it");
    // SAFETY: `command` left this descriptor open for the reaper, and nothing else here owns it.
    let socket = unsafe { UnixStream::from_raw_fd(descriptor) };
    let words = Vec::from_iter(args);
    let outcome = supervise(&socket, &words);
    descendants::kill_all();
    report_and_exit(&socket, outcome);
}

/// Tells Botyard how the program has ended, and ends this process. An error is this machine's.
pub fn report_and_exit(mut socket: &UnixStream, outcome: io::Result<ExitStatus>) -> ! {
    let exit_status = outcome.unwrap_or_else(|error| ExitStatus::MachineFailed(error.to_string()));
    let json = serde_json::to_vec(&exit_status).expect("an exit status is JSON");
    // If Botyard is gone, there is nobody to tell.
    let _ = socket.write_all(&json);
    std::process::exit(0);
}

/// Blocks until Botyard has closed its end of the socket, or has died.
pub fn wait_until_closed(mut socket: UnixStream) {
    // Botyard sends nothing, so an error means the same as the end of the stream.
    let _ = io::copy(&mut socket, &mut io::sink());
}

/// Runs the program until it ends, or until Botyard closes the socket.
fn supervise(socket: &UnixStream, words: &[OsString]) -> io::Result<ExitStatus> {
    fcntl_setfd(socket, FdFlags::CLOEXEC)?;
    close_on_stop_signals(socket);
    let socket = socket.try_clone()?;

    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).process_group(0);
    descendants::keep_track(&mut command)?;
    let program = match command.spawn() {
        Ok(child) => Pid::from_child(&child),
        Err(error) => return Ok(start_failure::explain(words[0].as_ref(), &error)),
    };

    thread::Builder::new().spawn(move || {
        wait_until_closed(socket);
        kill(program);
    })?;
    wait_for(program)
}

/// Has a stop signal act as the closing of the socket. Dying of it would leave the orphans running.
fn close_on_stop_signals(socket: &UnixStream) {
    static SOCKET: AtomicI32 = AtomicI32::new(-1);
    extern "C" fn stop_reading(_signal: libc::c_int) {
        // SAFETY: a signal handler may call `shutdown`, and the socket is open until the exit.
        unsafe { libc::shutdown(SOCKET.load(Ordering::Relaxed), libc::SHUT_RD) };
    }
    SOCKET.store(socket.as_raw_fd(), Ordering::Relaxed);
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the handler has the type that `signal` expects.
        unsafe { libc::signal(signal, stop_reading as *const () as libc::sighandler_t) };
    }
}

/// Waits for the program's end, and meanwhile reaps the orphans that end before it.
pub fn wait_for(program: Pid) -> io::Result<ExitStatus> {
    loop {
        match os::wait(WaitOptions::empty()) {
            Ok(Some((pid, status))) if pid == program => return Ok(exit_status_of(status)),
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
}

fn exit_status_of(status: WaitStatus) -> ExitStatus {
    if let Some(code) = status.exit_status() {
        ExitStatus::Exited(code)
    } else if let Some(signal) = status.terminating_signal() {
        ExitStatus::Killed(signal)
    } else {
        ExitStatus::Lost
    }
}
