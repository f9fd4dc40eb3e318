//! A temporary folder in which a test runs `botyard`.

use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use botyard_link::system::set_mode;
use tempfile::TempDir;

use super::json::Json;
use super::paths::BOTYARD;
use super::process::{CommandOutput, RunningCommand};

/// The working folder of a test's commands. It also holds their cache and their data.
pub struct TestDir {
    folder: TempDir,
    /// The build of Botyard that runs the commands.
    program: PathBuf,
}

impl TestDir {
    /// The folder's name has spaces and a letter outside ASCII, as users' folders do.
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("bötyard test ").tempdir().unwrap();
        Self { folder, program: BOTYARD.into() }
    }

    /// A folder whose commands are run by this example in place of `botyard`.
    pub fn with_program(example: &str) -> Self {
        let program = Path::new(BOTYARD).with_file_name("examples").join(example);
        Self { program, ..Self::new() }
    }

    /// The full path of the program that runs the commands, as one shell word.
    pub fn program(&self) -> String {
        format!("'{}'", self.program.display())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The full path of a file as one shell word.
    pub fn quoted_path(&self, name: &str) -> String {
        format!("'{}'", self.path(name).display())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn write_executable(&self, name: &str, script: &str) {
        self.write(name, script);
        set_mode(&self.path(name), 0o755).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        let bytes = fs::read(self.path(name)).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    #[track_caller]
    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// `line` is split into shell words. `botyard` and the test bots are on its PATH.
    pub fn command(&self, line: &str) -> Command {
        let binaries = path::absolute(Path::new(BOTYARD).parent().unwrap()).unwrap();
        let examples = binaries.join("examples");
        assert!(examples.is_dir(), "the test bots are missing: run `cargo build --examples`");
        let mut path = vec![binaries, examples];
        path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        let words = shell_words::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.folder.path());
        command.env("PATH", env::join_paths(path).unwrap());
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command.env("XDG_DATA_HOME", self.path(".data"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> RunningCommand {
        RunningCommand::new(self.command(line))
    }

    /// Starts a command that can be typed into. An aos prompt keeps its process under `data`.
    pub fn start_interactive(&self, line: &str) -> RunningCommand {
        let mut command = self.command(line);
        command.stdin(Stdio::piped());
        command.env("XDG_DATA_HOME", self.path("data"));
        command.env("TERM", "xterm");
        RunningCommand::new(command)
    }

    /// Runs `botyard` with these arguments.
    pub fn run(&self, arguments: &str) -> CommandOutput {
        self.start(&format!("{} {arguments}", self.program())).finish()
    }

    /// The stdout of a `botyard` command that must succeed.
    #[track_caller]
    pub fn stdout(&self, arguments: &str) -> String {
        self.run(arguments).succeeded().stdout
    }

    /// The one result of a `botyard` command that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Json {
        self.run(&format!("{arguments} --json")).json()
    }

    /// The results of a `botyard` command that must succeed and print at least one.
    #[track_caller]
    pub fn json_lines(&self, arguments: &str) -> Vec<Json> {
        self.run(&format!("{arguments} --json")).json_lines()
    }

    /// Runs a `botyard` command that must fail with `code`, say `message` and print no result.
    #[track_caller]
    pub fn assert_fails(&self, arguments: &str, code: i32, message: &str) {
        self.run(arguments).assert_failed(code, message);
    }
}
