//! The bubblewrap command line: what a sandbox is made of.
#![allow(unsafe_code, reason = "handing a descriptor to a child has no safe form in std")]

use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{getuid, setsid};

use super::MYSELF;
use super::toolchains::{OWN_PROGRAMS, SYSTEM, Toolchains};
use super::warden::{self, Orders};
use crate::Program;
use crate::sandbox::{Sandbox, View};

const FOLDER: &str = "/bot";
const SOURCES: &str = "/sources";
/// systemd keeps these for short-lived users, so they own nothing.
const USERS: Range<u32> = 61_184..65_520;
/// What programs need from `/etc` to start, by the start of its name.
const CONFIGURATION: [&str; 8] =
    ["alternatives", "hosts", "java", "ld.so.", "localtime", "nsswitch.conf", "php", "python"];

/// The command that runs a program under a warden, which gets `report` and `portal` as its ends.
pub fn command(
    program: &Program,
    sandbox: &Sandbox,
    report: UnixStream,
    portal: OwnedFd,
) -> io::Result<Command> {
    let bwrap =
        which::which_global("bwrap").map_err(|_| io::Error::other("`bwrap` is not on PATH"))?;
    let mut command = Command::new(bwrap);
    let user = isolate(&mut command);
    show_system(&mut command)?;
    let scratch = sandbox.limits.max_disk.0;
    add_scratch(&mut command, "/tmp", scratch);
    add_scratch(&mut command, "/dev/shm", scratch.min(16 << 20));
    let toolchains = Toolchains::find(&program.command.words()[0]);
    toolchains.paths.iter().for_each(|path| show(&mut command, path, path));
    let folder = show_folder(&mut command, program, sandbox)?;
    command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]);

    command.env_clear().envs(toolchains.env);
    command.envs([("HOME", "/tmp"), ("LANG", "C.UTF-8"), ("CARGO_NET_OFFLINE", "true")]);
    // Java would size its heap by the whole machine's memory.
    let java = format!("-XX:MaxRAM={} -XX:MaxRAMPercentage=60", sandbox.limits.max_memory.0);
    command.env("JAVA_TOOL_OPTIONS", java);

    let myself = File::open(MYSELF)?;
    let orders = Orders {
        command: program.command.words().to_vec(),
        folder,
        sources: (sandbox.view == View::Workshop).then(|| SOURCES.into()),
        limits: sandbox.limits.clone(),
        user,
        report: report.as_raw_fd(),
        portal: portal.as_raw_fd(),
        myself: myself.as_raw_fd(),
    };
    command.arg(format!("/proc/self/fd/{}", orders.myself));
    command.arg(warden::ROLE).arg(serde_json::to_string(&orders)?);
    let detach = move || {
        // In its own session it gets no Ctrl-C, and cannot type into the terminal.
        setsid()?;
        let kept = [report.as_fd(), portal.as_fd(), myself.as_fd()];
        Ok(kept.iter().try_for_each(|it| fcntl_setfd(it, FdFlags::empty()))?)
    };
    // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
    unsafe { command.pre_exec(detach) };
    Ok(command)
}

/// Gives the user that the warden must turn into, as no limit on processes binds root.
fn isolate(command: &mut Command) -> Option<u32> {
    command.args(["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]);
    command.args(["--unshare-cgroup-try", "--hostname", "localhost", "--as-pid-1"]);
    if !getuid().is_root() {
        command.arg("--unshare-user");
        return None;
    }
    command.args(["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]);
    Some(USERS.start + RandomState::new().hash_one(()) as u32 % USERS.len() as u32)
}

fn show_system(command: &mut Command) -> io::Result<()> {
    for path in SYSTEM {
        match fs::read_link(path) {
            Ok(target) => drop(command.arg("--symlink").arg(target).arg(path)),
            Err(_) => show(command, path, path),
        }
    }
    if Path::new(OWN_PROGRAMS).is_dir() {
        command.args(["--tmpfs", OWN_PROGRAMS, "--remount-ro", OWN_PROGRAMS]);
    }
    for entry in fs::read_dir("/etc")?.flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if CONFIGURATION.iter().any(|start| name.starts_with(start)) {
            show(command, entry.path(), entry.path());
        }
    }
    command.args(["--proc", "/proc", "--dev", "/dev"]);
    Ok(())
}

/// Gives the folder in which the program starts.
fn show_folder(command: &mut Command, program: &Program, sandbox: &Sandbox) -> io::Result<PathBuf> {
    let folder = program.folder.canonicalize()?;
    match sandbox.view {
        View::Folder => show(command, folder, FOLDER),
        View::Workshop => {
            show(command, folder, SOURCES);
            add_scratch(command, FOLDER, sandbox.limits.max_disk.0);
        }
        View::Script => {
            command.arg("--dir").arg(&folder);
            if let Some(file) = (Program { folder: folder.clone(), ..program.clone() }).own_file() {
                show(command, &file, &file);
            }
            return Ok(folder);
        }
    }
    Ok(FOLDER.into())
}

fn show(command: &mut Command, outside: impl AsRef<OsStr>, inside: impl AsRef<Path>) {
    // Left to itself, bubblewrap makes the folders above a mount for their owner alone.
    if let Some(parent) = inside.as_ref().parent() {
        command.arg("--dir").arg(parent);
    }
    command.arg("--ro-bind-try").arg(outside).arg(inside.as_ref());
}

fn add_scratch(command: &mut Command, path: &str, bytes: u64) {
    command.args(["--size", &bytes.to_string(), "--perms", "1777", "--tmpfs", path]);
}
