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
    /// Finds the installation that `step` lies in. `step` is a program's file or a link on the way
    /// to it, and `target` is the file.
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
        if !has_prefix || !toolchain::has_known_name(step) {
            return None;
        }
        let is_worked_in = env::current_dir().is_ok_and(|current| current.starts_with(above));
        if is_worked_in {
            return Some(Self::Shared(above.to_owned()));
        }
        Some(Self::at(above))
    }

    fn at(root: &Path) -> Self {
        let is_shared = SHARED.iter().any(|shared| root == Path::new(shared))
            || root.parent() == Some(Path::new("/home"))
            || PERSONAL.iter().any(|name| root.ends_with(name))
            || home().is_some_and(|home| home.starts_with(root));
        if is_shared { Self::Shared(root.to_owned()) } else { Self::Whole(root.to_owned()) }
    }

    pub fn root(&self) -> &Path {
        match self {
            Self::Whole(root) | Self::Venv(root) | Self::Shared(root) => root,
        }
    }

    /// Gives the paths to show for `program`. Some paths may not exist.
    pub fn parts(&self, program: &Path) -> Vec<PathBuf> {
        match self {
            Self::Whole(root) => vec![root.clone()],
            Self::Venv(root) => VENV_PARTS.map(|part| root.join(part)).into(),
            Self::Shared(root) => named_after(program, root),
        }
    }

    /// Gives the Python that a virtual environment was made from, whose library it still needs.
    pub fn base_python(&self) -> Option<PathBuf> {
        let Self::Venv(root) = self else { return None };
        let settings = fs::read_to_string(root.join("pyvenv.cfg")).ok()?;
        let folder = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
        Some(Path::new(folder).join("python3"))
    }
}

/// Finds a folder above a program that its files mark as a package manager's or a toolchain's.
fn managed_root(program: &Path) -> Option<&Path> {
    let folder = program.parent()?;
    let conda = folder.ancestors().find(|above| above.join("conda-meta").is_dir());
    // The outermost counts, as a package finds its dependencies in any that lies above it.
    let packages = folder.ancestors().filter(|above| above.ends_with("node_modules")).last();
    if let Some(root) = conda.or(packages) {
        return Some(root);
    }
    if folder.ends_with("shims") && toolchain::has_known_name(program) {
        return folder.parent();
    }
    let is_zig = program.ends_with("zig") && folder.join("lib/std").is_dir();
    if is_zig || is_dotnet(program) { Some(folder) } else { None }
}

/// Whether this is the `dotnet` that lies at the top of an installation of .NET.
pub fn is_dotnet(program: &Path) -> bool {
    program.ends_with("dotnet") && program.with_file_name("host").join("fxr").is_dir()
}

fn has_library(root: &Path) -> bool {
    ["lib", "lib64", "libexec", "pkg/tool", "share"].iter().any(|name| root.join(name).is_dir())
}

/// Finds the libraries in a shared folder that bear a program's name, such as `libpython3.12.so`.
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

/// Finds the names that a program has in its folder, by links of either kind.
pub fn names_of(program: &Path) -> Vec<PathBuf> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    let wanted = identity(program);
    let entries = program.parent().and_then(|folder| fs::read_dir(folder).ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| identity(path) == wanted).collect()
}

/// Finds the programs that a script names by their full paths, in its `#!` line or after `exec`.
pub fn started_by(script: &Path) -> Vec<PathBuf> {
    let Some(text) = start_of_script(script) else { return Vec::new() };
    let mut programs = Vec::new();
    for line in text.lines().map(str::trim_start) {
        let Some(command) = line.strip_prefix("#!").or_else(|| line.strip_prefix("exec ")) else {
            continue;
        };
        let words = shell_words::split(command).unwrap_or_default();
        if let Some(program) = words.first().map(PathBuf::from)
            && program.is_absolute()
        {
            programs.push(program);
        }
    }
    programs
}

fn start_of_script(path: &Path) -> Option<String> {
    const MAX_BYTES: usize = 2048;
    let file = File::open(path).ok()?;
    let mut start = Vec::with_capacity(MAX_BYTES);
    file.take(MAX_BYTES as u64).read_to_end(&mut start).ok()?;
    if !start.starts_with(b"#!") {
        return None;
    }
    Some(String::from_utf8_lossy(&start).into_owned())
}

/// Gives the user's home folder, without links.
fn home() -> Option<PathBuf> {
    env::home_dir()?.canonicalize().ok()
}
