//! The bubblewrap command line: what a sandbox is made of.
#![allow(unsafe_code, reason = "handing a descriptor to a child has no safe form in std")]

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{getgid, getuid, setsid};

use super::mounts::{Mounts, OWN_PROGRAMS, SYSTEM};
use super::sandbox_init::{self, InitConfig};
use super::toolchains::Toolchains;
use super::{OWN_EXECUTABLE, view};
use crate::sandbox::{Files, Limits, Sandbox, ViewKind};
use crate::{Program, toolchain};

const PYTHON_LIBRARIES: &str = "/libraries";
/// Last on `PATH`, with the names for Python that this machine lacks.
const PYTHON_ALIASES: &str = "/aliases";
const USER_NAME: &str = "bot";
/// systemd keeps these for short-lived users, so they own nothing.
const USERS: Range<u32> = 61_184..65_520;
const ENVIRONMENT: [(&str, &str); 11] = [
    ("HOME", "/tmp"),
    ("LANG", "C.UTF-8"),
    ("USER", USER_NAME),
    ("LOGNAME", USER_NAME),
    // Without these, tools would wait for a network that is not there.
    ("CARGO_NET_OFFLINE", "true"),
    ("GOPROXY", "off"),
    ("PIP_RETRIES", "0"),
    ("UV_OFFLINE", "1"),
    ("npm_config_fetch_retries", "0"),
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    // With it, .NET keeps its compiled code in shared memory, of which a sandbox has little.
    ("DOTNET_EnableWriteXorExecute", "0"),
];

struct Bubblewrap {
    command: Command,
    /// The descriptors that it must inherit.
    descriptors: Vec<OwnedFd>,
}

/// The command that runs a program under a warden, which gets `report` and `portal` as its ends.
pub fn command(
    program: &Program,
    sandbox: &Sandbox,
    report: UnixStream,
    broker: OwnedFd,
) -> io::Result<Command> {
    let path =
        which::which_global("bwrap").map_err(|_| io::Error::other("`bwrap` is not on PATH"))?;
    let view = choose_view(&sandbox.files, &path)?;
    let mut bwrap = Bubblewrap { command: Command::new(path), descriptors: Vec::new() };
    let mut toolchains = Toolchains::find(program.command.program());

    let user = bwrap.isolate(view == Some(ViewKind::Layer));
    bwrap.show_system(&sandbox.limits);
    bwrap.name_user(user)?;
    bwrap.add_python_aliases()?;
    let folder = match &sandbox.files {
        Files::View { root, bytes, .. } => {
            bwrap.prepare_view(program, root, bytes + sandbox.limits.max_disk.0)?
        }
        Files::Script => bwrap.show_script(program, &sandbox.limits, &mut toolchains)?,
    };
    bwrap.show_mounts(&toolchains.mounts);
    for (path, text) in toolchains.private_paths() {
        bwrap.hide(&path, text)?;
    }
    bwrap.set_environment(toolchains, &sandbox.limits);
    if let Some(libraries) = &program.python_libraries {
        bwrap.command.arg("--ro-bind").arg(libraries).arg(PYTHON_LIBRARIES);
        bwrap.command.env("PYTHONPATH", PYTHON_LIBRARIES);
    }
    if Path::new(OWN_PROGRAMS).is_dir() {
        bwrap.command.args(["--remount-ro", OWN_PROGRAMS]);
    }
    bwrap.command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]);

    let config = InitConfig {
        command: program.command.words().to_vec(),
        folder,
        view,
        limits: sandbox.limits.clone(),
        user,
        report: bwrap.pass(report.into()),
        broker: bwrap.pass(broker),
        myself: bwrap.pass(File::open(OWN_EXECUTABLE)?.into()),
    };
    bwrap.command.arg(format!("/proc/self/fd/{}", config.myself));
    bwrap.command.arg(sandbox_init::ROLE).arg(serde_json::to_string(&config)?);
    Ok(bwrap.finish())
}

/// The kind of view to make, which is a copy where a layer is known not to work.
fn choose_view(files: &Files, bwrap: &Path) -> io::Result<Option<ViewKind>> {
    let Files::View { root, kind, .. } = files else { return Ok(None) };
    // A setuid bubblewrap refuses to hand on the right to mount.
    let is_setuid = bwrap.metadata()?.permissions().mode() & libc::S_ISUID != 0;
    let can_layer = !is_setuid && view::suits_layer(root);
    Ok(Some(if can_layer { *kind } else { ViewKind::Copy }))
}

impl Bubblewrap {
    /// Gives the user that the warden must turn into, as no limit on processes binds root.
    fn isolate(&mut self, may_mount: bool) -> Option<u32> {
        let command = &mut self.command;
        command.args(["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]);
        command.args(["--unshare-cgroup-try", "--hostname", "localhost", "--as-pid-1"]);
        // The warden gives up all of these before it starts the program.
        let mut rights = Vec::new();
        if may_mount {
            rights.extend(["CAP_SYS_ADMIN", "CAP_DAC_OVERRIDE", "CAP_FOWNER"]);
        }
        let is_root = getuid().is_root();
        if is_root {
            command.args(["--cap-drop", "ALL"]);
            rights.extend(["CAP_SETUID", "CAP_SETGID", "CAP_CHOWN", "CAP_DAC_OVERRIDE"]);
        } else {
            command.arg("--unshare-user");
        }
        for right in rights {
            command.args(["--cap-add", right]);
        }
        is_root.then(|| USERS.start + RandomState::new().hash_one(()) as u32 % USERS.len() as u32)
    }

    fn show_system(&mut self, limits: &Limits) {
        for path in SYSTEM {
            match fs::read_link(path) {
                Ok(target) => self.link(Path::new(path), &target),
                Err(_) => self.show(Path::new(path)),
            }
        }
        if Path::new(OWN_PROGRAMS).is_dir() {
            self.command.args(["--tmpfs", OWN_PROGRAMS]);
        }
        self.command.args(["--proc", "/proc", "--dev", "/dev"]);
        self.add_scratch(Path::new("/tmp"), limits.max_disk.0);
        self.add_scratch(Path::new("/dev/shm"), limits.max_disk.0.min(16 << 20));
    }

    /// Many programs ask for their user's name, and fail if it has none.
    fn name_user(&mut self, user: Option<u32>) -> io::Result<()> {
        let group = user.unwrap_or(getgid().as_raw());
        let user = user.unwrap_or(getuid().as_raw());
        let line = format!("{USER_NAME}:x:{user}:{group}::/tmp:/bin/sh\n");
        self.add_file(Path::new("/etc/passwd"), "644", &line)?;
        self.add_file(Path::new("/etc/group"), "644", &format!("{USER_NAME}:x:{group}:\n"))
    }

    /// For scripts. These are no links, as version managers go by the name that they are called by.
    fn add_python_aliases(&mut self) -> io::Result<()> {
        let python = toolchain::python();
        if toolchain::is_missing(python) {
            return Ok(());
        }
        let script = Path::new(PYTHON_ALIASES).join("py");
        self.add_file(&script, "755", &format!("#!/bin/sh\nexec {python} \"$@\"\n"))?;
        let other_name = if python == "python3" { "python" } else { "python3" };
        self.link(&script.with_file_name(other_name), &script);
        Ok(())
    }

    /// Mounts what the warden makes a view of. Gives the folder in which the program starts.
    fn prepare_view(&mut self, program: &Program, root: &Path, room: u64) -> io::Result<PathBuf> {
        self.command.arg("--ro-bind").arg(root).arg(view::ORIGINAL);
        self.add_scratch(Path::new(view::FOLDER), room);
        let below_root = program.folder.strip_prefix(root).map_err(io::Error::other)?;
        Ok(Path::new(view::FOLDER).join(below_root))
    }

    /// Shows a command's program and script, in folders that are otherwise empty and writable.
    /// Gives the folder in which the program starts.
    fn show_script(
        &mut self,
        program: &Program,
        limits: &Limits,
        toolchains: &mut Toolchains,
    ) -> io::Result<PathBuf> {
        let start = program.folder.canonicalize()?;
        let mut folders = BTreeSet::from([start.clone()]);
        let files = program.command.file_words().map(|word| start.join(word));
        for file in files.filter(|file| file.is_file()) {
            toolchains.add_program(&file);
            folders.extend(file.canonicalize()?.parent().map(Path::to_owned));
        }
        folders.retain(|folder| !toolchains.mounts.shows(folder));
        for folder in &folders {
            self.command.arg("--dir").arg(folder);
            if !is_mounted_already(folder) {
                self.add_scratch(folder, limits.max_disk.0);
            }
        }
        Ok(start)
    }

    fn show_mounts(&mut self, mounts: &Mounts) {
        for path in mounts.paths() {
            self.show(path);
        }
        for folder in mounts.empty_folders() {
            self.command.arg("--dir").arg(folder);
        }
        for (link, target) in mounts.links() {
            self.link(link, target);
        }
    }

    /// Covers a folder with an empty one, or a file with one that holds `text`.
    fn hide(&mut self, path: &Path, text: &str) -> io::Result<()> {
        if path.is_dir() {
            self.command.arg("--tmpfs").arg(path).arg("--remount-ro").arg(path);
        } else {
            let descriptor = self.pass_text(text)?;
            self.command.args(["--perms", "644", "--ro-bind-data", &descriptor]).arg(path);
        }
        Ok(())
    }

    fn set_environment(&mut self, toolchains: Toolchains, limits: &Limits) {
        let path = toolchains.path.into_iter().chain([PYTHON_ALIASES.into()]);
        let path = std::env::join_paths(path).expect("they came from a PATH");
        self.command.env_clear().envs(ENVIRONMENT).envs(toolchains.env).env("PATH", path);
        // Java would size its heap by the whole machine's memory.
        let heap_mebibytes = ((limits.max_memory.0 * 6 / 10) >> 20).max(8);
        self.command.env("JAVA_TOOL_OPTIONS", format!("-Xmx{heap_mebibytes}m"));
    }

    fn show(&mut self, path: &Path) {
        self.make_parent(path);
        self.command.arg("--ro-bind-try").arg(path).arg(path);
    }

    fn link(&mut self, link: &Path, target: &Path) {
        self.make_parent(link);
        self.command.arg("--symlink").arg(target).arg(link);
    }

    fn add_file(&mut self, path: &Path, mode: &str, text: &str) -> io::Result<()> {
        let descriptor = self.pass_text(text)?;
        self.make_parent(path);
        self.command.args(["--perms", mode, "--file", &descriptor]).arg(path);
        Ok(())
    }

    /// Left to itself, bubblewrap makes the folders above a mount for their owner alone.
    fn make_parent(&mut self, path: &Path) {
        if let Some(parent) = path.parent() {
            self.command.arg("--dir").arg(parent);
        }
    }

    fn add_scratch(&mut self, path: &Path, bytes: u64) {
        self.command.args(["--size", &bytes.to_string(), "--perms", "1777", "--tmpfs"]).arg(path);
    }

    /// Gives the number of a descriptor from which bubblewrap can read a short text.
    fn pass_text(&mut self, text: &str) -> io::Result<String> {
        let (reader, mut writer) = io::pipe()?;
        writer.write_all(text.as_bytes())?;
        Ok(self.pass(reader.into()).to_string())
    }

    /// Gives the number that bubblewrap will know the descriptor by.
    fn pass(&mut self, descriptor: OwnedFd) -> i32 {
        let number = descriptor.as_raw_fd();
        self.descriptors.push(descriptor);
        number
    }

    fn finish(self) -> Command {
        let Self { mut command, descriptors } = self;
        let detach = move || {
            // In its own session it gets no Ctrl-C, and cannot type into the terminal.
            setsid()?;
            for descriptor in &descriptors {
                fcntl_setfd(descriptor, FdFlags::empty())?;
            }
            Ok(())
        };
        // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
        unsafe { command.pre_exec(detach) };
        command
    }
}

/// Whether the sandbox has something of its own at this place, which no scratch folder may cover.
fn is_mounted_already(folder: &Path) -> bool {
    let is_special = ["/dev", "/proc"].iter().any(|special| folder.starts_with(special));
    is_special || ["/", "/etc", "/tmp"].iter().any(|own| folder == Path::new(own))
}
