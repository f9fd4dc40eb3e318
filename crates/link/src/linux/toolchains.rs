//! Finding the interpreters and compilers that are installed outside the system's folders.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
/// Containers often keep their own program and its data here, so it is hidden.
pub const OWN_PROGRAMS: &str = "/usr/src";
/// A bot may start any of them from a script, so its command alone does not tell.
const KNOWN: [&str; 12] = [
    "python3", "python", "node", "java", "cargo", "go", "ruby", "dotnet", "deno", "bun", "lua",
    "php",
];
/// These tell version managers which version is wanted.
const CHOICES: [&str; 4] = ["PYENV_VERSION", "RBENV_VERSION", "RUSTUP_TOOLCHAIN", "JAVA_HOME"];

#[derive(Default)]
pub struct Toolchains {
    /// Files and folders to show.
    pub paths: BTreeSet<PathBuf>,
    pub env: Vec<(&'static str, OsString)>,
}

impl Toolchains {
    /// `program` is the first word of a command.
    pub fn find(program: &str) -> Self {
        let mut found = Self::default();
        let names = KNOWN.into_iter().chain(Some(program).filter(|word| !word.contains('/')));
        let programs = Vec::from_iter(names.filter_map(|name| which::which_global(name).ok()));
        for program in &programs {
            found.add(program);
        }
        if Path::new(program).is_absolute() {
            found.add(Path::new(program));
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let shown = env::split_paths(&path).filter(|folder| {
            is_system(folder) || programs.iter().any(|program| program.parent() == Some(folder))
        });
        let shown = shown.chain(["/usr/bin".into()]);
        found.env.push(("PATH", env::join_paths(shown).expect("they came from a PATH")));
        found.env.extend(CHOICES.iter().filter_map(|&name| Some((name, env::var_os(name)?))));
        found
    }

    fn add(&mut self, program: &Path) {
        let Ok(target) = program.canonicalize() else { return };
        for path in [program, &target].into_iter().filter(|path| !is_system(path)) {
            if path.with_file_name("rustup").exists() && path.ends_with("cargo") {
                self.add_rustup(path);
            } else {
                self.paths.insert(installation(path).unwrap_or(path).to_owned());
            }
        }
    }

    /// Not the rest of cargo's home, which holds credentials.
    fn add_rustup(&mut self, cargo: &Path) {
        let chosen = env::var_os("RUSTUP_HOME").map(PathBuf::from);
        let home = chosen.or_else(|| Some(env::home_dir()?.join(".rustup")));
        self.paths.extend(cargo.parent().map(Path::to_owned).into_iter().chain(home.clone()));
        self.env.extend(home.map(|home| ("RUSTUP_HOME", home.into())));
    }
}

/// Whether every sandbox can see this folder.
pub fn shows(folder: &Path) -> bool {
    let mut shown = Toolchains::find("true").paths.into_iter().flat_map(|path| path.canonicalize());
    let is_hidden = folder.starts_with(OWN_PROGRAMS);
    is_system(folder) && !is_hidden || shown.any(|path| folder.starts_with(path))
}

/// Whether a stranger's command may start with this word. A sandbox shows the program that it
/// names, which must not be someone else's.
pub fn offers(program: &str) -> bool {
    let path = Path::new(program);
    let on_path = path.file_name().and_then(|name| which::which_global(name).ok());
    let is_shared = |target: PathBuf| {
        let mut known = on_path.into_iter().chain([super::MYSELF.into()]);
        shows(&target) || known.any(|it| it.canonicalize().is_ok_and(|it| it == target))
    };
    path.is_relative() || path.canonicalize().is_ok_and(is_shared)
}

fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|system| path.starts_with(system))
}

/// The folder that an interpreter was installed into, unless that holds a user's own things too.
fn installation(program: &Path) -> Option<&Path> {
    let (name, folder) = (program.file_name()?.to_str()?, program.parent()?);
    let root = folder.parent()?;
    let is_known =
        KNOWN.contains(&name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'));
    let has_layout =
        folder.ends_with("shims") || folder.ends_with("bin") && root.join("lib").is_dir();
    let is_personal = root.parent().is_none()
        || root.ends_with(".local")
        || env::home_dir().is_some_and(|home| home.starts_with(root));
    (is_known && has_layout && !is_personal).then_some(root)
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
