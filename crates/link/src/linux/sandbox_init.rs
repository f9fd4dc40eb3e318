//! The init process: the first process in a sandbox, which takes the reaper's place there.
//!
//! It starts the program, holds it to its limits and makes sockets for the socket broker. When it
//! ends, the kernel kills all other processes in the sandbox.
#![allow(unsafe_code, reason = "taking over a descriptor has no safe form in std")]

use std::fs::File;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use botyard_core::ExitStatus;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{self as os, DumpableBehavior, Gid, Pid, Resource, Rlimit, Uid};
use rustix::thread::{CapabilitySet, CapabilitySets};
use serde::{Deserialize, Serialize};

use super::pausing::PauseMonitor;
use super::usage::ResourceUsage;
use super::{socket_broker, syscalls, view};
use crate::sandbox::{DISCOVERY_PORT, Limits, ViewKind};
use crate::start_failure;
use crate::unix::reaper;

/// The argument that makes Botyard's executable run as a sandbox's init process.
pub const ROLE: &str = "bot-sandbox-init";
/// How often the program's memory and processor time are measured.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// The init process's own threads, which count against the limit on processes.
const OWN_THREADS: u64 = 4;
const MAX_OPEN_FILES: u64 = 1024;
/// A system call that is under way may run on for a moment after a pause has begun.
const MAX_CPU_TIME_WHILE_PAUSED: Duration = Duration::from_secs(1);

/// What Botyard tells the init process, as JSON in its second argument.
#[derive(Serialize, Deserialize)]
pub struct InitConfig {
    pub command: Vec<String>,
    /// The folder in which the program starts.
    pub folder: PathBuf,
    /// How to make the view that the folder lies in.
    pub view: Option<ViewKind>,
    pub limits: Limits,
    /// The user to turn into, if the sandbox starts as root.
    pub user: Option<u32>,
    /// The socket on which the program's exit status is reported.
    pub report_fd: RawFd,
    /// The sandbox's end of the socket broker.
    pub broker_fd: RawFd,
    /// Botyard's executable, from which the init process was started.
    pub executable_fd: RawFd,
}

/// Never returns if this process was started as a sandbox's init process.
pub fn run_as_helper_if_asked() {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|role| role != ROLE) || !os::getpid().is_init() {
        return;
    }
    let json = args.next().unwrap_or_default();
    let config: InitConfig =
        serde_json::from_slice(json.as_encoded_bytes()).expect("`command` passes it");
    // SAFETY: `command` left these descriptors open for this process, and nothing else owns them.
    let take = |descriptor| unsafe { OwnedFd::from_raw_fd(descriptor) };
    drop(take(config.executable_fd));
    let report = UnixStream::from(take(config.report_fd));
    let broker = take(config.broker_fd);
    let outcome = set_up(&config, &report, &broker).and_then(|()| run(&config, &report, broker));
    reaper::report_and_exit(&report, outcome);
}

/// Makes the view, gives up all privileges, and tells Botyard that the sandbox is ready.
fn set_up(config: &InitConfig, report: &UnixStream, broker: &OwnedFd) -> io::Result<()> {
    fcntl_setfd(report, FdFlags::CLOEXEC)?;
    fcntl_setfd(broker, FdFlags::CLOEXEC)?;
    if let Some(kind) = config.view {
        view::make(kind, config.user)
            .map_err(|error| io::Error::other(format!("cannot copy the bot's files: {error}")))?;
    }
    drop_privileges(config.user)?;
    env::set_current_dir(&config.folder)?;
    let discovery = TcpListener::bind((Ipv4Addr::LOCALHOST, DISCOVERY_PORT))?;
    let folder = File::open(if config.view.is_some() { view::FOLDER } else { "." })?;
    socket_broker::announce_opened(broker, discovery, folder)
}

/// Runs the program until it ends, it passes a limit, or Botyard closes the report socket.
fn run(config: &InitConfig, mut report: &UnixStream, broker: OwnedFd) -> io::Result<ExitStatus> {
    let (exit_sender, exit_receiver) = mpsc::channel();
    let (pid_sender, pid_receiver) = mpsc::channel();
    let close_sender = exit_sender.clone();
    let watched_socket = report.try_clone()?;

    // All threads start before the program, which could otherwise leave no room for them.
    thread::Builder::new().spawn(move || socket_broker::serve(&broker))?;
    thread::Builder::new().spawn(move || {
        reaper::wait_until_closed(watched_socket);
        let _ = close_sender.send(ExitStatus::Lost);
    })?;
    thread::Builder::new().spawn(move || {
        if let Ok(program) = pid_receiver.recv()
            && let Ok(exit_status) = reaper::wait_for(program)
        {
            let _ = exit_sender.send(exit_status);
        }
    })?;

    // Botyard takes a report without a single byte for the failure of the sandbox itself.
    report.write_all(b"\n")?;
    match start_program(config) {
        Ok(program) => pid_sender.send(program).map_err(io::Error::other)?,
        Err(error) => return Ok(start_failure::explain(config.command[0].as_ref(), &error)),
    }
    Ok(enforce_limits(&config.limits, &exit_receiver))
}

fn drop_privileges(user: Option<u32>) -> io::Result<()> {
    if let Some(id) = user {
        let user = Uid::from_raw(id);
        let group = Gid::from_raw(id);
        // This is the only thread so far.
        rustix::thread::set_thread_groups(&[])?;
        rustix::thread::set_thread_res_gid(group, group, group)?;
        rustix::thread::set_thread_res_uid(user, user, user)?;
    }
    let none = CapabilitySet::empty();
    let capabilities = CapabilitySets { effective: none, permitted: none, inheritable: none };
    rustix::thread::set_capabilities(None, capabilities)?;
    // When memory runs out, the kernel should pick a bot. Where it forbids this, the limits hold.
    os::set_dumpable_behavior(DumpableBehavior::Dumpable)?;
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    // The program is the same user, and could otherwise take this process's descriptors.
    os::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    syscalls::restrict().map_err(io::Error::other)
}

fn start_program(config: &InitConfig) -> io::Result<Pid> {
    // Memory has no rlimit, as that would count what runtimes such as Bun only reserve.
    let rlimits = [
        (Resource::Nproc, u64::from(config.limits.max_processes) + OWN_THREADS),
        (Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Core, 0),
    ];
    let set_rlimits = move || {
        for (resource, wanted) in rlimits {
            let allowed = os::getrlimit(resource).maximum.unwrap_or(u64::MAX);
            let limit = Some(wanted.min(allowed));
            os::setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
        }
        Ok(())
    };
    let mut command = Command::new(&config.command[0]);
    command.args(&config.command[1..]);
    // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
    unsafe { command.pre_exec(set_rlimits) };
    Ok(Pid::from_child(&command.spawn()?))
}

/// Waits until an exit status arrives, or until the program passes one of its limits.
fn enforce_limits(limits: &Limits, exit_receiver: &Receiver<ExitStatus>) -> ExitStatus {
    let mut pauses = PauseMonitor::default();
    loop {
        if let Ok(exit_status) = exit_receiver.recv_timeout(POLL_INTERVAL) {
            return exit_status;
        }
        if let Some(limit) = passed_limit(limits, &mut pauses) {
            return ExitStatus::OverBudget(limit);
        }
    }
}

/// Names the limit that the program has passed, if any.
fn passed_limit(limits: &Limits, pauses: &mut PauseMonitor) -> Option<String> {
    let Limits { max_memory, max_cpu_time, .. } = limits;
    let usage = match ResourceUsage::measure() {
        Ok(usage) => usage,
        // The bot can cause this, by lowering this process's limit on open files.
        Err(error) => return Some(format!("what can be measured: {error}")),
    };
    pauses.note(usage.cpu_time);
    if usage.memory_bytes > max_memory.0 {
        Some(format!("max_memory, {max_memory}"))
    } else if usage.cpu_time > max_cpu_time.0 {
        Some(format!("max_cpu_time, {max_cpu_time}"))
    } else if pauses.cpu_time_while_paused > MAX_CPU_TIME_WHILE_PAUSED {
        Some("its turn: it kept computing while it was paused".to_owned())
    } else {
        None
    }
}
