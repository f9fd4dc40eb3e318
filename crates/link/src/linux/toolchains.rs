//! Which of this machine's files a sandbox shows, so that interpreters and compilers work in it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use crate::toolchain::{self, CHOICES, COMMANDS};

pub const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
/// Containers often keep their own program and its data here, so it is hidden.
pub const OWN_PROGRAMS: &str = "/usr/src";
/// What programs need from `/etc` to start, by the start of its name.
const CONFIGURATION: [&str; 18] = [
    "alternatives",
    "crypto-policies",
    "dotnet",
    "fonts",
    "groovy",
    "hosts",
    "java",
    "ld.so.",
    "localtime",
    "mime.types",
    "mono",
    "nsswitch.conf",
    "os-release",
    "perl",
    "php",
    "protocols",
    "python",
    "services",
];
/// Only these parts of Maven's configuration, as its `settings.xml` may hold passwords.
const MAVEN: [&str; 3] = ["/etc/m2.conf", "/etc/maven/m2.conf", "/etc/maven/logging"];

/// What to show beside the system's folders.
#[derive(Default)]
pub struct Toolchains {
    /// Files and folders. No path leads through a link, as bubblewrap 0.12 mounts on none.
    mounts: BTreeSet<PathBuf>,
    /// The links that lead to them, each with its target.
    links: BTreeMap<PathBuf, PathBuf>,
    pub path: Vec<PathBuf>,
    pub env: BTreeMap<&'static str, OsString>,
}

impl Toolchains {
    /// `program` is the first word of a command. A script may start any toolchain, so all are found.
    pub fn find(program: &str) -> Self {
        let mut found = Self::default();
        found.add_configuration();
        found.env.extend(CHOICES.iter().filter_map(|&name| Some((name, env::var_os(name)?))));

        let own_name = Some(program).filter(|word| !word.contains('/'));
        let names = COMMANDS.into_iter().chain(own_name);
        let on_path = Vec::from_iter(names.filter_map(|name| which::which_global(name).ok()));
        for program in &on_path {
            found.add_program(program);
        }
        if Path::new(program).is_absolute() {
            found.add_program(Path::new(program));
        }
        for (home, program) in [("JAVA_HOME", "bin/java"), ("GOROOT", "bin/go")] {
            if let Some(home) = env::var_os(home) {
                found.add_program(&Path::new(&home).join(program));
            }
        }

        let has_program = |folder: &Path| on_path.iter().any(|path| path.parent() == Some(folder));
        let path = env::var_os("PATH").unwrap_or_default();
        let shown = env::split_paths(&path).filter(|path| is_system(path) || has_program(path));
        found.path = shown.chain(["/usr/bin".into()]).collect();
        found
    }

    /// Shows a file or a folder under the name that it has outside.
    pub fn add(&mut self, path: &Path) {
        if path.exists() {
            let target = self.follow(path, &mut Vec::new());
            self.mounts.insert(target);
        }
    }

    /// What to mount. One that lies in another, or in the system's folders, is shown already.
    pub fn mounts(&self) -> impl Iterator<Item = &PathBuf> {
        self.mounts.iter().filter(|path| !path.parent().is_some_and(|above| self.shows(above)))
    }

    /// The links to make, each with its target.
    pub fn links(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.links.iter().filter(|(link, _)| !self.shows(link))
    }

    fn shows(&self, path: &Path) -> bool {
        is_system(path) || path.ancestors().any(|above| self.mounts.contains(above))
    }

    fn add_configuration(&mut self) {
        for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if CONFIGURATION.iter().any(|start| name.starts_with(start)) {
                self.mounts.insert(entry.path());
            }
        }
        self.mounts.extend(MAVEN.map(PathBuf::from));
    }

    fn add_program(&mut self, program: &Path) {
        if !program.is_file() {
            return;
        }
        let mut steps = Vec::new();
        let target = self.follow(program, &mut steps);
        steps.push(target.clone());
        self.mounts.insert(target);
        for step in &steps {
            if step.with_file_name("rustup").exists() && step.ends_with("cargo") {
                self.add_rustup(step);
            } else if let Some(root) = installation(step).filter(|root| !is_system(root)) {
                self.add_installation(root);
            }
        }
    }

    fn add_installation(&mut self, root: &Path) {
        self.mounts.insert(root.to_owned());
        if is_dotnet(root) {
            self.env.insert("DOTNET_ROOT", root.into());
        }
        // A virtual environment that holds a copy of Python still needs the original's library.
        let venv = fs::read_to_string(root.join("pyvenv.cfg")).unwrap_or_default();
        if let Some(home) = venv.lines().find_map(|line| line.strip_prefix("home = "))
            && let Some(original) = installation(&Path::new(home).join("python3"))
        {
            self.add(original);
        }
    }

    /// Not the rest of cargo's home, which holds credentials.
    fn add_rustup(&mut self, cargo: &Path) {
        self.mounts.extend(cargo.parent().map(Path::to_owned));
        let chosen = env::var_os("RUSTUP_HOME").map(PathBuf::from);
        if let Some(home) = chosen.or_else(|| Some(env::home_dir()?.join(".rustup"))) {
            self.add(&home);
            self.env.insert("RUSTUP_HOME", home.into());
        }
    }

    /// Resolves a path that exists. Each link on the way is kept, and added to `steps`.
    fn follow(&mut self, path: &Path, steps: &mut Vec<PathBuf>) -> PathBuf {
        let mut resolved = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or_default().components() {
            if part == Component::ParentDir {
                resolved.pop();
                continue;
            }
            let next = resolved.join(part);
            let Ok(target) = fs::read_link(&next) else {
                resolved = next;
                continue;
            };
            steps.push(next.clone());
            resolved = self.follow(&resolved.join(&target), steps);
            self.links.insert(next, target);
        }
        resolved
    }
}

/// Whether every sandbox can see this folder.
pub fn shows(folder: &Path) -> bool {
    !folder.starts_with(OWN_PROGRAMS) && Toolchains::find("true").shows(folder)
}

/// Whether a stranger's command may start with this word. A sandbox shows the program that it
/// names, which must not be someone else's.
pub fn offers(program: &str) -> bool {
    let path = Path::new(program);
    let on_path = path.file_name().and_then(|name| which::which_global(name).ok());
    let is_shared = |target: PathBuf| {
        let mut known = on_path.into_iter().chain([super::MYSELF.into()]);
        shows(&target) || known.any(|known| known.canonicalize().is_ok_and(|path| path == target))
    };
    path.is_relative() || path.canonicalize().is_ok_and(is_shared)
}

fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|system| path.starts_with(system))
}

fn is_dotnet(folder: &Path) -> bool {
    folder.join("host/fxr").is_dir()
}

/// The folder that a toolchain was installed into, unless that holds a user's own things too.
fn installation(program: &Path) -> Option<&Path> {
    let folder = program.parent()?;
    let above = folder.parent()?;
    let is_packages = |folder: &&Path| folder.ends_with("node_modules");
    let root = if let Some(packages) = folder.ancestors().find(is_packages) {
        packages
    } else if !toolchain::is_named_like_one(program) {
        return None;
    } else if folder.ends_with("shims") || folder.ends_with("bin") && has_library(above) {
        above
    } else if is_dotnet(folder) || program.ends_with("zig") && has_library(folder) {
        folder
    } else {
        return None;
    };
    let is_personal = root.parent().is_none()
        || root.ends_with(".local")
        || env::home_dir().is_some_and(|home| home.starts_with(root));
    (!is_personal).then_some(root)
}

fn has_library(root: &Path) -> bool {
    ["lib", "pkg/tool"].iter().any(|folder| root.join(folder).is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_managers_folder_is_shown_and_a_home_is_not() {
        let root = |program: &Path| installation(program).map(Path::to_owned);
        assert_eq!(root(Path::new("/h/.pyenv/shims/python3.12")), Some("/h/.pyenv".into()));
        assert_eq!(root(Path::new("/h/.local/shims/python3")), None);
        assert_eq!(root(Path::new("/h/work/shims/my-bot")), None);
        assert_eq!(root(&env::home_dir().unwrap().join("shims/node")), None);
    }
}
