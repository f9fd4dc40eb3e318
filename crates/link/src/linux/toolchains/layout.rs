//! How toolchains are laid out on disk: which files belong to the installation of a program.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::toolchain;

/// Folders that hold more than one toolchain's files, even if they have a `bin` and a `lib`.
const SHARED: [&str; 7] = ["/", "/home", "/mnt", "/opt", "/srv", "/tmp", "/var"];
/// The names of such folders in a home.
const PERSONAL: [&str; 3] = [".local", ".cargo", "cargo"];
/// A virtual environment may be made in a project's own folder, so only these parts are shown.
const VENV_PARTS: [&str; 6] = ["bin", "include", "lib", "lib64", "pyvenv.cfg", "share"];

/// The files that a program needs beside itself.
pub enum Installation {
    /// A folder that holds a toolchain and nothing else.
    Whole(PathBuf),
    /// A virtual environment of Python's.
    Venv(PathBuf),
    /// A folder such as `~/.local`, which holds a user's own things too.
    Shared(PathBuf),
}

impl Installation {
    /// `step` is a program's file or a link on the way to it, and `target` is the file.
    pub fn of(step: &Path, target: &Path) -> Option<Self> {
        let folder = step.parent()?;
        let above = folder.parent()?;
        if folder.ends_with("bin") && above.join("pyvenv.cfg").is_file() {
            return Some(Self::Venv(above.to_owned()));
        }
        if let Some(root) = managed_root(step) {
            return Some(Self::at(root));
        }
        // A link that leaves the folder, as in a project's `bin`, does not make it an installation.
        let has_prefix = folder.ends_with("bin") && has_library(above) && target.starts_with(above);
        if !has_prefix || !toolchain::is_named_like_one(step) {
            return None;
        }
        let is_worked_in = env::current_dir().is_ok_and(|current| current.starts_with(above));
        Some(if is_worked_in { Self::Shared(above.to_owned()) } else { Self::at(above) })
    }

    fn at(root: &Path) -> Self {
        let is_shared = SHARED.iter().any(|shared| root == Path::new(shared))
            || root.parent() == Some(Path::new("/home"))
            || PERSONAL.iter().any(|name| root.ends_with(name))
            || home().is_some_and(|home| home.starts_with(root));
        if is_shared { Self::Shared(root.to_owned()) } else { Self::Whole(root.to_owned()) }
    }

    pub fn root(&self) -> &Path {
        let (Self::Whole(root) | Self::Venv(root) | Self::Shared(root)) = self;
        root
    }

    /// What to show for `program`. Some paths may not exist.
    pub fn parts(&self, program: &Path) -> Vec<PathBuf> {
        match self {
            Self::Whole(root) => vec![root.clone()],
            Self::Venv(root) => VENV_PARTS.map(|part| root.join(part)).into(),
            Self::Shared(root) => named_after(program, root),
        }
    }

    /// The Python that a virtual environment was made from. A copy of it still needs its library.
    pub fn base_python(&self) -> Option<PathBuf> {
        let Self::Venv(root) = self else { return None };
        let settings = fs::read_to_string(root.join("pyvenv.cfg")).ok()?;
        let folder = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
        Some(Path::new(folder).join("python3"))
    }
}

/// The folder above a program that its own files mark as a package manager's or a toolchain's.
fn managed_root(program: &Path) -> Option<&Path> {
    let folder = program.parent()?;
    let conda = folder.ancestors().find(|above| above.join("conda-meta").is_dir());
    // The outermost, as a package finds its dependencies in any that lies above it.
    let packages = folder.ancestors().filter(|above| above.ends_with("node_modules")).last();
    if let Some(root) = conda.or(packages) {
        return Some(root);
    }
    if folder.ends_with("shims") && toolchain::is_named_like_one(program) {
        return folder.parent();
    }
    let is_zig = program.ends_with("zig") && folder.join("lib/std").is_dir();
    (is_zig || is_dotnet(program)).then_some(folder)
}

/// Whether this is the `dotnet` that lies at the top of an installation of .NET.
pub fn is_dotnet(program: &Path) -> bool {
    program.ends_with("dotnet") && program.with_file_name("host").join("fxr").is_dir()
}

fn has_library(root: &Path) -> bool {
    ["lib", "lib64", "libexec", "pkg/tool", "share"].iter().any(|name| root.join(name).is_dir())
}

/// The libraries in a shared folder that bear a program's name, as `lib/libpython3.12.so` does.
fn named_after(program: &Path, root: &Path) -> Vec<PathBuf> {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let name = toolchain::without_version(&name);
    let mut parts = Vec::new();
    for folder in ["include", "lib", "lib64"] {
        for entry in fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
            let file_name = entry.file_name();
            let file_name = file_name.to_string_lossy();
            let stem = file_name.strip_prefix("lib").unwrap_or(&file_name);
            let rest = stem.strip_prefix(name);
            if rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic)) {
                parts.push(entry.path());
            }
        }
    }
    parts
}

/// The names that a program has in its folder, by links of either kind.
pub fn names_of(program: &Path) -> Vec<PathBuf> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    let wanted = identity(program);
    let entries = program.parent().and_then(|folder| fs::read_dir(folder).ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| identity(path) == wanted).collect()
}

/// The programs that a script names by their full paths, in its `#!` line or after `exec`.
pub fn started_by(script: &Path) -> Vec<PathBuf> {
    let Some(text) = start_of_script(script) else { return Vec::new() };
    let mut programs = Vec::new();
    for line in text.lines().map(str::trim_start) {
        let command = line.strip_prefix("#!").or_else(|| line.strip_prefix("exec "));
        let words = command.and_then(|command| shell_words::split(command).ok());
        let program = words.into_iter().flatten().next().map(PathBuf::from);
        programs.extend(program.filter(|path| path.is_absolute()));
    }
    programs
}

fn start_of_script(path: &Path) -> Option<String> {
    let mut start = Vec::with_capacity(2048);
    File::open(path).ok()?.take(2048).read_to_end(&mut start).ok()?;
    start.starts_with(b"#!").then(|| String::from_utf8_lossy(&start).into_owned())
}

/// The user's home folder, without links.
fn home() -> Option<PathBuf> {
    env::home_dir()?.canonicalize().ok()
}
