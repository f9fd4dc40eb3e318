//! A scratch folder that stands for a user's machine, with a home and a bot's folder.

use std::os::unix::fs::{PermissionsExt, lchown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use botyard_link::sandbox::Limits;
use rustix::process::getuid;
use tempfile::TempDir;
use walkdir::WalkDir;

const NOBODY: u32 = 65534;
pub const VIEWS: [&str; 2] = ["copy", "layer"];

/// A user's machine, on which a test lays out files and then starts sandboxes.
pub struct Machine {
    folder: TempDir,
    /// The user to run as, if that is not the present one.
    user: Option<u32>,
    /// The folders that come before the system's folders on `PATH`.
    path: Vec<PathBuf>,
    env: Vec<(&'static str, String)>,
    /// The command that starts `sandboxed`, if any.
    wrapper: Vec<String>,
}

impl Machine {
    /// Makes a machine for the present user. Under root, it makes one for an ordinary user too.
    pub fn for_each_user() -> Vec<Self> {
        let mut machines = vec![Self::new(None)];
        if getuid().is_root() {
            machines.push(Self::ordinary());
        }
        machines
    }

    /// Works like [`Self::for_each_user`], with the folders of the real `PATH`.
    pub fn with_real_toolchains() -> Vec<Self> {
        let mut machines = Self::for_each_user();
        for machine in &mut machines {
            machine.path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        }
        machines
    }

    /// Makes a machine for a user who is not root.
    pub fn ordinary() -> Self {
        Self::new(getuid().is_root().then_some(NOBODY))
    }

    fn new(user: Option<u32>) -> Self {
        let folder = tempfile::Builder::new().prefix("sändbox test ").tempdir().unwrap();
        let machine = Self { folder, user, path: Vec::new(), env: Vec::new(), wrapper: Vec::new() };
        fs::create_dir(machine.path("home")).unwrap();
        fs::create_dir(machine.path("bot")).unwrap();
        // An ordinary user may be unable to reach the checkout. `cp` writes the copy, as a file
        // cannot be started while a child of another thread has it open for writing.
        let copied = Command::new("cp").arg(example()).arg(machine.path("sandboxed")).status();
        assert!(copied.unwrap().success(), "run `cargo build --examples` first");
        machine
    }

    pub fn is_root(&self) -> bool {
        self.user.is_none() && getuid().is_root()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file. Here and in every other text, `@/` stands for the machine's folder.
    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.with_parents(name), self.expand(text)).unwrap();
    }

    /// Writes a file that can be started.
    pub fn write_program(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Writes a program that prints a file, which it finds relative to where it really lies.
    pub fn write_tool(&self, name: &str, library: &str) {
        let script = format!("#!/bin/sh\ncat \"$(dirname \"$(readlink -f \"$0\")\")/{library}\"\n");
        self.write_program(name, &script);
        let library = Path::new(name).with_file_name(library);
        self.write(library.to_str().unwrap(), "it works");
    }

    pub fn link(&self, name: &str, target: &str) {
        symlink(self.expand(target), self.with_parents(name)).unwrap();
    }

    pub fn add_to_path(&mut self, folder: &str) {
        self.path.push(self.path(folder));
    }

    pub fn set(&mut self, variable: &'static str, value: &str) {
        self.env.push((variable, self.expand(value)));
    }

    pub fn limit(&mut self, limits: Limits) {
        self.set("LIMITS", &serde_json::to_string(&limits).unwrap());
    }

    /// Runs everything in a mount namespace of the test's own, changed by bubblewrap's `options`.
    pub fn change_mounts(&mut self, options: &[&str]) {
        let words = [&["bwrap", "--dev-bind", "/", "/"], options].concat();
        self.wrapper = words.iter().map(|word| self.expand(word)).collect();
    }

    /// Runs a shell script in a sandbox. Gives its output, and its exit status as the last line.
    pub fn run(&self, view: &str, script: &str) -> String {
        self.start(view, &["sh", "-ec", script])
    }

    /// Works like [`Self::run`], for a command.
    pub fn start(&self, view: &str, command: &[&str]) -> String {
        self.give_files_to_user();
        self.start_as_it_is(view, command)
    }

    /// Works like [`Self::start`], but files stay with the owners that they have.
    pub fn start_as_it_is(&self, view: &str, command: &[&str]) -> String {
        let own = ["@/sandboxed", view, "@/bot"];
        let mut words = self.wrapper.clone();
        words.extend(own.iter().chain(command).map(|word| self.expand(word)));
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from);
        let path = env::join_paths(self.path.iter().chain(&system)).unwrap();

        let mut process = Command::new(&words[0]);
        process.args(&words[1..]).current_dir(self.path("bot"));
        process.env_clear().env("HOME", self.path("home")).env("PATH", path);
        process.envs(self.env.iter().cloned());
        if let Some(user) = self.user {
            process.uid(user).gid(user);
        }
        let output = process.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        // A failure's output then ends with the run that failed.
        println!("{view}, as root: {}", self.is_root());
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Checks that a script succeeds in a copied view, and prints exactly `expected`.
    #[track_caller]
    pub fn assert_prints(&self, script: &str, expected: &str) {
        assert_eq!(self.run("copy", script), success(expected), "{script}");
    }

    /// Gives all files to the machine's user.
    pub fn give_files_to_user(&self) {
        for entry in WalkDir::new(self.folder.path()) {
            lchown(entry.unwrap().path(), self.user, self.user).unwrap();
        }
    }

    fn with_parents(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn expand(&self, text: &str) -> String {
        text.replace("@/", &format!("{}/", self.folder.path().display()))
    }
}

/// Gives the result of a run if its program prints `output` and succeeds.
pub fn success(output: &str) -> String {
    format!("{output}\nExited(0)").trim().to_owned()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

fn example() -> PathBuf {
    let test = env::current_exe().unwrap();
    test.parent().unwrap().with_file_name("examples").join("sandboxed")
}
