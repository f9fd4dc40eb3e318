//! The keeper: a small process between Botyard and each program that it starts.
//!
//! The keeper adopts every orphan below it, however it detached itself. When the program ends, or
//! its socket to Botyard closes, it kills them all. The kernel closes that socket however Botyard
//! dies, so nothing is left even after `kill -9`.
#![allow(unsafe_code, reason = "handing a descriptor to a child has no safe form in std")]

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, fs, thread};

use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::process::{self as os, Pid, Signal, WaitOptions, WaitStatus};

use super::OWN_EXECUTABLE;
use crate::{ExitStatus, start_failure};

/// Unlike Botyard's own name, so that `pkill -9 botyard` leaves the keepers to clean up.
const NAME: &str = "bot-keeper";

/// The command that runs `words` under a keeper, which gets `socket` as its end.
pub fn command(words: &[String], socket: UnixStream) -> Command {
    let mut command = Command::new(OWN_EXECUTABLE);
    command.arg0(NAME).arg(socket.as_raw_fd().to_string()).args(words);
    let detach = move || {
        // In its own session it gets no Ctrl-C, and its program has no terminal to write to.
        os::setsid()?;
        Ok(fcntl_setfd(&socket, FdFlags::empty())?)
    };
    // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
    unsafe { command.pre_exec(detach) };
    command
}

/// Never returns if this process was started as a keeper.
pub fn take_over_if_asked() {
    let mut args = env::args_os();
    if args.next().is_none_or(|name| name != NAME) {
        return;
    }
    let descriptor: Option<RawFd> = args.next().and_then(|number| number.to_str()?.parse().ok());
    // SAFETY: `command` left this descriptor open for the keeper, and nothing else here owns it.
    let socket = unsafe { UnixStream::from_raw_fd(descriptor.expect("`command` passes it")) };
    let exit_status = keep(&socket, &Vec::from_iter(args))
        .unwrap_or_else(|error| ExitStatus::MachineFailed(error.to_string()));
    kill_descendants();
    // If Botyard is gone, there is nobody to tell.
    let _ = (&socket).write_all(&serde_json::to_vec(&exit_status).expect("an ending is JSON"));
    std::process::exit(0);
}

fn keep(socket: &UnixStream, words: &[OsString]) -> io::Result<ExitStatus> {
    fcntl_setfd(socket, FdFlags::CLOEXEC)?;
    os::set_child_subreaper(Some(os::getpid()))?;
    let mut socket = socket.try_clone()?;

    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).process_group(0);
    let die_with_keeper = || Ok(os::set_parent_process_death_signal(Some(Signal::KILL))?);
    // SAFETY: the closure only makes a system call, which is allowed between fork and exec.
    unsafe { command.pre_exec(die_with_keeper) };
    let program = match command.spawn() {
        Ok(child) => Pid::from_child(&child),
        Err(error) => return Ok(start_failure::explain(words[0].as_ref(), &error)),
    };

    thread::Builder::new().spawn(move || {
        // Botyard sends nothing, so this returns, one way or the other, when its end closes.
        let _ = io::copy(&mut socket, &mut io::sink());
        kill(program);
    })?;
    wait_for(program)
}

/// Also clears away the orphans that end before it.
pub fn wait_for(program: Pid) -> io::Result<ExitStatus> {
    loop {
        match os::wait(WaitOptions::empty()) {
            Ok(Some((pid, status))) if pid == program => return Ok(ending_of(status)),
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
}

fn ending_of(status: WaitStatus) -> ExitStatus {
    (status.exit_status().map(ExitStatus::Exited))
        .or(status.terminating_signal().map(ExitStatus::Killed))
        .unwrap_or(ExitStatus::Lost)
}

/// Killing a child makes its children the keeper's, so this goes down the tree a level at a time.
fn kill_descendants() {
    loop {
        match os::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) | Err(Errno::INTR) => {}
            Ok(None) => {
                // One that runs as another user cannot be killed, and is not worth waiting for.
                if children().filter(|&child| kill(child)).count() == 0 {
                    return;
                }
                // Whatever this says, the next look says it again.
                let _ = os::wait(WaitOptions::empty());
            }
            Err(_) => return,
        }
    }
}

fn kill(pid: Pid) -> bool {
    // Most processes lead no group.
    let _ = os::kill_process_group(pid, Signal::KILL);
    os::kill_process(pid, Signal::KILL).is_ok()
}

fn children() -> impl Iterator<Item = Pid> {
    let reaper = std::process::id().to_string();
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The line is `pid (name) state parent …`, and the name may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        (stat.rsplit_once(')')?.1.split_whitespace().nth(1)? == reaper).then_some(pid)
    })
}
