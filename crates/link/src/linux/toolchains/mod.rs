//! Finding this machine's interpreters and compilers, so that they work in a sandbox.

mod configuration;
mod layout;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use layout::Installation;

use super::mounts::{Mounts, is_system};
use crate::toolchain::{self, CHOICES, COMMANDS};

/// These hold thousands of programs, so they are not read, only searched for [`COMMANDS`].
const DISTRIBUTION_FOLDERS: [&str; 4] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin"];
/// Variables that name an installation, each with the path of a program in it.
const HOME_VARIABLES: [(&str, &str); 3] =
    [("JAVA_HOME", "bin/java"), ("GOROOT", "bin/go"), ("DOTNET_ROOT", "dotnet")];

/// The files and variables that a sandbox needs for this machine's toolchains.
#[derive(Default)]
pub struct Toolchains {
    pub mounts: Mounts,
    /// The folders of `PATH` that have something to show.
    pub path: Vec<PathBuf>,
    /// The variables that the toolchains need.
    pub env: BTreeMap<&'static str, OsString>,
    /// The programs that were added, as two scripts may name each other.
    programs: BTreeSet<PathBuf>,
    /// The top folders of their installations.
    roots: BTreeSet<PathBuf>,
}

impl Toolchains {
    /// Finds what a command needs whose first word is `program`. A script may start any toolchain,
    /// so all are found.
    pub fn find(program: &str) -> Self {
        let mut found = Self::default();
        found.roots.extend(["/usr", "/usr/local"].map(PathBuf::from));
        for path in configuration::in_etc() {
            found.mounts.add(&path);
        }
        let mut named = vec![PathBuf::from(program)];
        named.extend(["CC", "CXX"].into_iter().filter_map(compiler_in));
        for folder in folders_in("PATH") {
            found.add_path_folder(folder, &named);
        }
        found.path.push("/usr/bin".into());
        for program in named.iter().filter(|program| program.is_absolute()) {
            found.add_program(program);
        }
        for (variable, program) in HOME_VARIABLES {
            if let Some(home) = env::var_os(variable) {
                found.add_program(&Path::new(&home).join(program));
            }
        }
        for variable in CHOICES {
            if let Some(choice) = env::var_os(variable) {
                found.env.insert(variable, choice);
            }
        }
        found.keep_library_path();
        found
    }

    /// Shows a program, its installation, and the programs that it hands over to.
    pub fn add_program(&mut self, program: &Path) {
        if !program.is_file() || !self.programs.insert(program.to_owned()) {
            return;
        }
        let Some(resolved) = self.mounts.add(program) else { return };
        if resolved.target.ends_with("rustup") || is_beside_rustup(program) {
            self.add_rustup(program);
        }
        if resolved.target.ends_with("uv") {
            self.add_home("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python");
        }
        if layout::is_dotnet(&resolved.target)
            && let Some(root) = resolved.target.parent()
        {
            // Programs that .NET has built look for it only in the system's folders.
            self.env.insert("DOTNET_ROOT", root.into());
        }
        for step in resolved.links.iter().chain([&resolved.target]) {
            if !is_system(step)
                && let Some(installation) = Installation::of(step, &resolved.target)
            {
                self.add_installation(&installation, step);
            }
        }
        for next in layout::started_by(&resolved.target) {
            self.add_program(&next);
        }
    }

    /// Gives the paths to hide among the mounts, each with the text to show in a file's place.
    pub fn private_paths(&self) -> BTreeMap<PathBuf, &'static str> {
        let paths = self.roots.iter().flat_map(|root| configuration::private_in(root));
        paths.filter(|(path, _)| self.mounts.shows(path)).collect()
    }

    /// Shows the toolchains' commands in a folder, and those of the `named` programs that it has.
    fn add_path_folder(&mut self, folder: PathBuf, named: &[PathBuf]) {
        let mut programs = toolchain_commands_in(&folder);
        let bare_names = named.iter().filter(|name| name.components().count() == 1);
        programs.extend(bare_names.map(|name| folder.join(name)));
        programs.retain(|program| program.is_file());
        for program in &programs {
            self.add_program(program);
        }
        if !programs.is_empty() || is_system(&folder) {
            self.path.push(folder);
        }
    }

    fn add_installation(&mut self, installation: &Installation, program: &Path) {
        self.roots.insert(installation.root().to_owned());
        for part in installation.parts(program) {
            self.mounts.add(&part);
        }
        if let Some(python) = installation.base_python() {
            self.add_program(&python);
        }
    }

    /// Shows rustup's commands and toolchains, but not cargo's home, which holds credentials.
    fn add_rustup(&mut self, command: &Path) {
        for other_name in layout::names_of(command) {
            self.mounts.add(&other_name);
        }
        self.add_home("RUSTUP_HOME", ".rustup");
    }

    /// Shows a folder that a tool would look for in the user's home, and tells the tool of it.
    fn add_home(&mut self, variable: &'static str, below_home: &str) {
        let chosen = env::var_os(variable).map(PathBuf::from);
        let usual = env::home_dir().map(|home| home.join(below_home));
        let Some(folder) = chosen.or(usual) else { return };
        if let Some(resolved) = self.mounts.add(&folder) {
            self.env.insert(variable, resolved.target.into());
        }
    }

    /// Keeps those folders of `LD_LIBRARY_PATH` that are shown, as environment modules rely on it.
    fn keep_library_path(&mut self) {
        let folders = folders_in("LD_LIBRARY_PATH").into_iter();
        let resolved = folders.filter_map(|folder| folder.canonicalize().ok());
        let shown = env::join_paths(resolved.filter(|folder| self.mounts.shows(folder)));
        if let Ok(shown) = shown
            && !shown.is_empty()
        {
            self.env.insert("LD_LIBRARY_PATH", shown);
        }
    }
}

/// Whether every sandbox can see this folder.
pub fn shows(folder: &Path) -> bool {
    Toolchains::find("true").mounts.shows(folder)
}

/// Whether a stranger's command may start with this word. A sandbox shows the program that it
/// names, which must not be someone else's.
pub fn offers(program: &str) -> bool {
    let path = Path::new(program);
    if path.is_relative() {
        return true;
    }
    let on_path = path.file_name().and_then(|name| which::which_global(name).ok());
    for public in on_path.into_iter().chain(env::current_exe().ok()) {
        if path == public || public.canonicalize().is_ok_and(|target| path == target) {
            return true;
        }
    }
    Toolchains::find("true").mounts.leads_to(path)
}

/// Gives the folders that a variable lists. A relative one would be another in a sandbox.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|folder| folder.is_absolute()).collect()
}

/// Gives the program in a variable such as `CC`, which may hold flags too.
fn compiler_in(variable: &str) -> Option<PathBuf> {
    let command = env::var(variable).ok()?;
    command.split_whitespace().next().map(PathBuf::from)
}

/// Gives the paths in a folder at which a toolchain's command may be.
fn toolchain_commands_in(folder: &Path) -> Vec<PathBuf> {
    if DISTRIBUTION_FOLDERS.iter().any(|known| folder == Path::new(known)) {
        return COMMANDS.map(|name| folder.join(name)).into();
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| toolchain::has_known_name(path)).collect()
}

/// Older versions of rustup make `cargo` a hard link, which does not say where it leads.
fn is_beside_rustup(program: &Path) -> bool {
    program.ends_with("cargo") && program.with_file_name("rustup").exists()
}
