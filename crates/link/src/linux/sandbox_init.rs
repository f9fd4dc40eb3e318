//! The warden: the first process in a sandbox, in the keeper's place. It starts the program, holds
//! it to its limits and serves the portal. When it ends, the kernel kills all the others.
#![allow(unsafe_code, reason = "taking over a descriptor has no safe form in std")]

use std::fs::File;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{self as os, DumpableBehavior, Gid, Pid, Resource, Rlimit, Uid};
use rustix::thread::{CapabilitySet, CapabilitySets};
use serde::{Deserialize, Serialize};

use super::usage::Usage;
use super::{reaper, socket_broker, syscalls, view};
use crate::sandbox::{DISCOVERY_PORT, Limits, ViewKind};
use crate::{ExitStatus, start_failure};

pub const ROLE: &str = "bot-warden";
const BETWEEN_LOOKS: Duration = Duration::from_millis(25);
/// They count against the limit on processes.
const OWN_THREADS: u64 = 4;
const MOST_OPEN_FILES: u64 = 1024;

#[derive(Serialize, Deserialize)]
pub struct InitConfig {
    pub command: Vec<String>,
    pub folder: PathBuf,
    /// How to make the view that the folder lies in.
    pub view: Option<ViewKind>,
    pub limits: Limits,
    pub user: Option<u32>,
    pub report: RawFd,
    pub broker: RawFd,
    pub myself: RawFd,
}

/// Never returns if this process was started as a warden.
pub fn take_over_if_asked() {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|role| role != ROLE) || !os::getpid().is_init() {
        return;
    }
    let config = args.next().and_then(|json| serde_json::from_slice(json.as_encoded_bytes()).ok());
    let config: InitConfig = config.expect("`command` passes them");
    // SAFETY: `command` left these descriptors open for the warden, and nothing else owns them.
    let own = |descriptor| unsafe { OwnedFd::from_raw_fd(descriptor) };
    drop(own(config.myself));
    let report = UnixStream::from(own(config.report));
    let exit_status = guard(&config, &report, own(config.broker))
        .unwrap_or_else(|error| ExitStatus::MachineFailed(error.to_string()));
    // If Botyard is gone, there is nobody to tell.
    let _ = (&report).write_all(&serde_json::to_vec(&exit_status).expect("an ending is JSON"));
    std::process::exit(0);
}

fn guard(config: &InitConfig, mut report: &UnixStream, line: OwnedFd) -> io::Result<ExitStatus> {
    fcntl_setfd(report, FdFlags::CLOEXEC)?;
    fcntl_setfd(&line, FdFlags::CLOEXEC)?;
    if let Some(kind) = config.view {
        view::make(kind, config.user)
            .map_err(|error| io::Error::other(format!("cannot copy the bot's files: {error}")))?;
    }
    give_up_rights(config.user)?;
    env::set_current_dir(&config.folder)?;
    let discovery = TcpListener::bind((Ipv4Addr::LOCALHOST, DISCOVERY_PORT))?;
    let root = File::open(if config.view.is_some() { view::FOLDER } else { "." })?;
    socket_broker::announce(&line, [discovery.into(), root.into()])?;

    // All threads start before the program, which could otherwise leave no room for them.
    let (ended, exit_statuses) = mpsc::channel();
    let (started, program) = mpsc::channel();
    let abandoned = ended.clone();
    let mut botyard = report.try_clone()?;
    thread::Builder::new().spawn(move || socket_broker::serve(&line))?;
    thread::Builder::new().spawn(move || {
        // Botyard sends nothing, so this returns, one way or the other, when its end closes.
        let _ = io::copy(&mut botyard, &mut io::sink());
        abandoned.send(ExitStatus::Lost)
    })?;
    thread::Builder::new().spawn(move || {
        let exit_status = program.recv().ok().and_then(|program| reaper::wait_for(program).ok());
        exit_status.map(|exit_status| ended.send(exit_status))
    })?;
    // Botyard takes a report without a single byte for the failure of the sandbox itself.
    report.write_all(b"\n")?;
    match start(config) {
        Ok(program) => started.send(program).map_err(io::Error::other)?,
        Err(error) => return Ok(start_failure::explain(config.command[0].as_ref(), &error)),
    }
    Ok(watch(&config.limits, &exit_statuses))
}

fn give_up_rights(user: Option<u32>) -> io::Result<()> {
    if let Some(id) = user {
        let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
        // This is the only thread so far.
        rustix::thread::set_thread_groups(&[])?;
        rustix::thread::set_thread_res_gid(group, group, group)?;
        rustix::thread::set_thread_res_uid(user, user, user)?;
    }
    let none = CapabilitySet::empty();
    let rights = CapabilitySets { effective: none, permitted: none, inheritable: none };
    rustix::thread::set_capabilities(None, rights)?;
    // When memory runs out, the kernel should pick a bot. Where it forbids this, the limits hold.
    os::set_dumpable_behavior(DumpableBehavior::Dumpable)?;
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    // The program is the same user, and could otherwise take the warden's descriptors.
    os::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    syscalls::restrict().map_err(io::Error::other)
}

fn start(InitConfig { command, limits, .. }: &InitConfig) -> io::Result<Pid> {
    // Memory has no cap here, as that would count what runtimes such as Bun only reserve.
    let caps = [
        (Resource::Nproc, u64::from(limits.max_processes) + OWN_THREADS),
        (Resource::Nofile, MOST_OPEN_FILES),
        (Resource::Core, 0),
    ];
    let cap = move || {
        for (resource, wanted) in caps {
            let allowed = os::getrlimit(resource).maximum.unwrap_or(u64::MAX);
            let most = Some(wanted.min(allowed));
            os::setrlimit(resource, Rlimit { current: most, maximum: most })?;
        }
        Ok(())
    };
    let mut program = Command::new(&command[0]);
    // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
    unsafe { std::os::unix::process::CommandExt::pre_exec(&mut program, cap) };
    Ok(Pid::from_child(&program.args(&command[1..]).spawn()?))
}

fn watch(
    Limits { max_memory, max_cpu_time, .. }: &Limits,
    exit_statuses: &Receiver<ExitStatus>,
) -> ExitStatus {
    loop {
        if let Ok(exit_status) = exit_statuses.recv_timeout(BETWEEN_LOOKS) {
            return exit_status;
        }
        return ExitStatus::OverBudget(match Usage::measure() {
            Ok(usage) if usage.memory > max_memory.0 => format!("max_memory, {max_memory}"),
            Ok(usage) if usage.cpu_time > max_cpu_time.0 => format!("max_cpu_time, {max_cpu_time}"),
            Ok(_) => continue,
            // The bot can cause this, by lowering the warden's limit on open files.
            Err(error) => format!("what can be measured: {error}"),
        });
    }
}
