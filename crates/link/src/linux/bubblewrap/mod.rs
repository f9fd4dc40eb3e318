//! The bubblewrap command line: what a sandbox is made of.

mod builder;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use builder::Bubblewrap;
use rustix::process::{getgid, getuid};

use super::mounts::{CONTAINER_APP_FOLDER, Mounts, SYSTEM_FOLDERS};
use super::own_executable::own_executable;
use super::sandbox_init::{self, InitConfig};
use super::toolchains::Toolchains;
use super::view;
use crate::sandbox::{Files, Limits, Sandbox, ViewKind};
use crate::{Program, toolchain};

const PYTHON_LIBRARIES: &str = "/libraries";
/// The last folder on `PATH`, which holds the names for Python that this machine lacks.
const PYTHON_ALIASES: &str = "/aliases";
const USER_NAME: &str = "bot";
/// systemd keeps these ids for short-lived users, so they own nothing.
const USER_IDS: Range<u32> = 61_184..65_520;
const MAX_SHARED_MEMORY_BYTES: u64 = 16 << 20;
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

/// Gives the command that runs a program in a sandbox. The sandbox's init process gets `report`
/// and `broker` as its ends of the two sockets to Botyard.
pub fn command(
    program: &Program,
    sandbox: &Sandbox,
    report: UnixStream,
    broker: OwnedFd,
) -> io::Result<Command> {
    let executable =
        which::which_global("bwrap").map_err(|_| io::Error::other("`bwrap` is not on PATH"))?;
    let view = choose_view(&sandbox.files, &executable)?;
    let user = choose_user();
    let mut bwrap = Bubblewrap::new(&executable);
    let mut toolchains = Toolchains::find(program.command.program());

    isolate(&mut bwrap, view);
    show_system(&mut bwrap, &sandbox.limits);
    name_user(&mut bwrap, user)?;
    add_python_aliases(&mut bwrap)?;
    let folder = match &sandbox.files {
        Files::View { root, bytes, .. } => {
            prepare_view(&mut bwrap, program, root, bytes + sandbox.limits.max_disk.0)?
        }
        Files::Script => show_script(&mut bwrap, program, &sandbox.limits, &mut toolchains)?,
    };
    show_mounts(&mut bwrap, &toolchains.mounts);
    for (path, text) in toolchains.private_paths() {
        bwrap.hide(&path, text)?;
    }
    set_environment(&mut bwrap.command, toolchains, &sandbox.limits);
    if let Some(libraries) = &program.python_libraries {
        bwrap.show_at(libraries, PYTHON_LIBRARIES);
        bwrap.command.env("PYTHONPATH", PYTHON_LIBRARIES);
    }
    if Path::new(CONTAINER_APP_FOLDER).is_dir() {
        bwrap.command.args(["--remount-ro", CONTAINER_APP_FOLDER]);
    }
    bwrap.command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]);

    let config = InitConfig {
        command: program.command.words().to_vec(),
        folder,
        view,
        limits: sandbox.limits.clone(),
        user,
        report_fd: bwrap.pass(report.into()),
        broker_fd: bwrap.pass(broker),
        executable_fd: bwrap.pass(File::open(own_executable()?)?.into()),
    };
    bwrap.command.arg(format!("/proc/self/fd/{}", config.executable_fd));
    bwrap.command.arg(sandbox_init::ROLE).arg(serde_json::to_string(&config)?);
    Ok(bwrap.finish())
}

/// Gives the kind of view to make, which is a copy where a layer is known not to work.
fn choose_view(files: &Files, bwrap: &Path) -> io::Result<Option<ViewKind>> {
    let Files::View { root, kind, .. } = files else { return Ok(None) };
    // A setuid bubblewrap refuses to hand on the right to mount.
    let is_setuid = bwrap.metadata()?.permissions().mode() & libc::S_ISUID != 0;
    let can_layer = !is_setuid && view::suits_layer(root);
    Ok(Some(if can_layer { *kind } else { ViewKind::Copy }))
}

/// Under root, gives a user for the init process to turn into, as no limit on processes binds root.
fn choose_user() -> Option<u32> {
    if !getuid().is_root() {
        return None;
    }
    let random = RandomState::new().hash_one(()) as u32;
    Some(USER_IDS.start + random % USER_IDS.len() as u32)
}

/// Gives the sandbox its own namespaces, and the capabilities that its init process needs.
fn isolate(bwrap: &mut Bubblewrap, view: Option<ViewKind>) {
    let command = &mut bwrap.command;
    command.args(["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]);
    command.args(["--unshare-cgroup-try", "--hostname", "localhost", "--as-pid-1"]);
    // The init process gives up all of these before it starts the program.
    let mut capabilities = Vec::new();
    if view == Some(ViewKind::Layer) {
        capabilities.extend(["CAP_SYS_ADMIN", "CAP_DAC_OVERRIDE", "CAP_FOWNER"]);
    }
    if getuid().is_root() {
        command.args(["--cap-drop", "ALL"]);
        capabilities.extend(["CAP_SETUID", "CAP_SETGID", "CAP_CHOWN", "CAP_DAC_OVERRIDE"]);
    } else {
        command.arg("--unshare-user");
    }
    for capability in capabilities {
        command.args(["--cap-add", capability]);
    }
}

fn show_system(bwrap: &mut Bubblewrap, limits: &Limits) {
    for path in SYSTEM_FOLDERS.map(Path::new) {
        match fs::read_link(path) {
            Ok(target) => bwrap.add_link(path, &target),
            Err(_) => bwrap.show(path),
        }
    }
    if Path::new(CONTAINER_APP_FOLDER).is_dir() {
        bwrap.command.args(["--tmpfs", CONTAINER_APP_FOLDER]);
    }
    bwrap.command.args(["--proc", "/proc", "--dev", "/dev"]);
    bwrap.add_tmpfs(Path::new("/tmp"), limits.max_disk.0);
    bwrap.add_tmpfs(Path::new("/dev/shm"), limits.max_disk.0.min(MAX_SHARED_MEMORY_BYTES));
}

/// Many programs ask for their user's name, and fail if it has none.
fn name_user(bwrap: &mut Bubblewrap, user: Option<u32>) -> io::Result<()> {
    let group_id = user.unwrap_or(getgid().as_raw());
    let user_id = user.unwrap_or(getuid().as_raw());
    let user_line = format!("{USER_NAME}:x:{user_id}:{group_id}::/tmp:/bin/sh\n");
    let group_line = format!("{USER_NAME}:x:{group_id}:\n");
    bwrap.add_file(Path::new("/etc/passwd"), "644", &user_line)?;
    bwrap.add_file(Path::new("/etc/group"), "644", &group_line)
}

/// Lets scripts call Python by any of its names. The aliases lead to a script and not to Python
/// itself, as version managers go by the name that they are called by.
fn add_python_aliases(bwrap: &mut Bubblewrap) -> io::Result<()> {
    let python = toolchain::python();
    if toolchain::is_missing(python) {
        return Ok(());
    }
    let script = Path::new(PYTHON_ALIASES).join("py");
    bwrap.add_file(&script, "755", &format!("#!/bin/sh\nexec {python} \"$@\"\n"))?;
    let other_name = if python == "python3" { "python" } else { "python3" };
    bwrap.add_link(&script.with_file_name(other_name), &script);
    Ok(())
}

/// Mounts what the init process makes a view of. Gives the folder in which the program starts.
fn prepare_view(
    bwrap: &mut Bubblewrap,
    program: &Program,
    root: &Path,
    max_bytes: u64,
) -> io::Result<PathBuf> {
    bwrap.show_at(root, view::ORIGINAL);
    bwrap.add_tmpfs(Path::new(view::FOLDER), max_bytes);
    let below_root = program.folder.strip_prefix(root).map_err(io::Error::other)?;
    Ok(Path::new(view::FOLDER).join(below_root))
}

/// Shows a command's program and script, in folders that are otherwise empty and writable.
/// Gives the folder in which the program starts.
fn show_script(
    bwrap: &mut Bubblewrap,
    program: &Program,
    limits: &Limits,
    toolchains: &mut Toolchains,
) -> io::Result<PathBuf> {
    let start_folder = program.folder.canonicalize()?;
    let mut folders = BTreeSet::from([start_folder.clone()]);
    for word in program.command.file_words() {
        let file = start_folder.join(word);
        if !file.is_file() {
            continue;
        }
        toolchains.add_program(&file);
        if let Some(folder) = file.canonicalize()?.parent() {
            folders.insert(folder.to_owned());
        }
    }
    folders.retain(|folder| !toolchains.mounts.shows(folder));
    for folder in &folders {
        bwrap.add_folder(folder);
        if !is_mounted_already(folder) {
            bwrap.add_tmpfs(folder, limits.max_disk.0);
        }
    }
    Ok(start_folder)
}

/// Whether the sandbox has something of its own at this path, which no tmpfs may cover.
fn is_mounted_already(folder: &Path) -> bool {
    let is_special = ["/dev", "/proc"].iter().any(|special| folder.starts_with(special));
    is_special || ["/", "/etc", "/tmp"].iter().any(|own| folder == Path::new(own))
}

fn show_mounts(bwrap: &mut Bubblewrap, mounts: &Mounts) {
    for path in mounts.paths() {
        bwrap.show(path);
    }
    for folder in mounts.empty_folders() {
        bwrap.add_folder(folder);
    }
    for (link, target) in mounts.links() {
        bwrap.add_link(link, target);
    }
}

fn set_environment(command: &mut Command, toolchains: Toolchains, limits: &Limits) {
    let mut folders = toolchains.path;
    folders.push(PYTHON_ALIASES.into());
    let path = std::env::join_paths(folders).expect("they came from a PATH");
    command.env_clear().envs(ENVIRONMENT).envs(toolchains.env).env("PATH", path);
    // Java would size its heap by the whole machine's memory.
    let heap_bytes = limits.max_memory.0 * 6 / 10;
    let heap_mebibytes = u64::max(heap_bytes >> 20, 8);
    command.env("JAVA_TOOL_OPTIONS", format!("-Xmx{heap_mebibytes}m"));
}
