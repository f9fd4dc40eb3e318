//! What this machine offers to bots: its languages and libraries, as the sandbox shows them.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use botyard_core::lock;
use botyard_link::sandbox::{self, Files, Limits, Sandbox};
use botyard_link::{CommandLine, ExitStatus, Process, Program, block_on, toolchain};
use itertools::Itertools;

/// How long a survey stands that has met a fault which may pass.
const RETRY_AFTER: Duration = Duration::from_mins(10);
const TIME_LIMIT: Duration = Duration::from_secs(30);
/// A package index that has this small and common wheel is taken to work.
const PROBE_PACKAGE: &str = "six";
const LIST_PACKAGES: &str = "from importlib.metadata import distributions
for package in distributions(): print(package.metadata['Name'], package.version)";

/// A language that bots may be written in.
pub struct Language {
    /// Its name as a kit has it.
    key: &'static str,
    pub title: &'static str,
    /// The command that prints its version.
    version_command: &'static [&'static str],
}

const LANGUAGES: &[Language] = &[
    Language::new("python", "Python", &["python3", "--version"]),
    Language::new("javascript", "JavaScript", &["node", "--version"]),
    Language::new("java", "Java", &["javac", "-version"]),
    Language::new("rust", "Rust", &["cargo", "--version"]),
    Language::new("cpp", "C++", &["g++", "--version"]),
    Language::new("go", "Go", &["go", "version"]),
    Language::new("c", "C", &["cc", "--version"]),
    Language::new("csharp", "C#", &["dotnet", "--version"]),
    Language::new("haskell", "Haskell", &["ghc", "--version"]),
    Language::new("julia", "Julia", &["julia", "--version"]),
    Language::new("kotlin", "Kotlin", &["kotlinc", "-version"]),
    Language::new("ocaml", "OCaml", &["ocaml", "-version"]),
    Language::new("perl", "Perl", &["perl", "-e", "print $^V"]),
    Language::new("php", "PHP", &["php", "--version"]),
    Language::new("ruby", "Ruby", &["ruby", "--version"]),
    Language::new("swift", "Swift", &["swiftc", "--version"]),
    Language::new("zig", "Zig", &["zig", "version"]),
];

/// A language that works in the sandbox.
pub struct Installed {
    pub language: &'static Language,
    pub version: String,
}

/// Whether the packages of a bot's `requirements.txt` can be installed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PackageIndex {
    Reachable,
    Unreachable,
    NoPip,
}

/// The libraries that a Python bot can have.
pub struct PythonLibraries {
    /// The names and versions of the packages that need no `requirements.txt`.
    pub packages: Vec<(String, String)>,
    pub index: PackageIndex,
}

/// What was found on this machine. Without a sandbox, that is nothing.
#[derive(Default)]
pub struct Survey {
    pub has_sandbox: bool,
    pub languages: Vec<Installed>,
    pub python: Option<PythonLibraries>,
    /// Whether a fault that may pass has kept something from being found.
    is_in_doubt: bool,
}

/// The latest survey, which is made in the background when it is first asked for.
#[derive(Default)]
pub struct Toolchains {
    state: Arc<Mutex<SurveyState>>,
}

#[derive(Default)]
struct SurveyState {
    latest: Option<(Instant, Arc<Survey>)>,
    is_running: bool,
}

impl Language {
    const fn new(
        key: &'static str,
        title: &'static str,
        version_command: &'static [&'static str],
    ) -> Self {
        Self { key, title, version_command }
    }

    /// The language that a kit names, unless it needs no toolchain or is unknown.
    pub fn with_key(key: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.key == key)
    }

    /// The program that starts or builds a bot in this language.
    fn program(&self) -> &'static str {
        let program = self.version_command[0];
        if toolchain::is_python(program) { toolchain::python() } else { program }
    }
}

impl Toolchains {
    /// What the machine offers, or `None` until the first survey has ended. It never waits.
    pub fn survey(&self, limits: &Limits) -> Option<Arc<Survey>> {
        let mut state = lock(&self.state);
        let is_due = match &state.latest {
            Some((made, survey)) => survey.is_in_doubt && made.elapsed() > RETRY_AFTER,
            None => true,
        };
        if is_due && !state.is_running {
            state.is_running = true;
            let shared_state = self.state.clone();
            let limits = limits.clone();
            thread::spawn(move || {
                let latest = Some((Instant::now(), Arc::new(Survey::make(&limits))));
                *lock(&shared_state) = SurveyState { latest, is_running: false };
            });
        }
        state.latest.as_ref().map(|(_, survey)| survey.clone())
    }
}

impl Survey {
    pub fn has(&self, language: &Language) -> bool {
        self.languages.iter().any(|found| found.language.key == language.key)
    }

    fn make(limits: &Limits) -> Self {
        if sandbox::check_available().is_err() {
            return Self { is_in_doubt: true, ..Self::default() };
        }
        let mut survey = Self { has_sandbox: true, ..Self::default() };
        for language in LANGUAGES {
            if toolchain::is_missing(language.program()) {
                continue;
            }
            match run_in_sandbox(language.program(), &language.version_command[1..], limits) {
                Some(output) => {
                    survey.languages.push(Installed { language, version: version_in(&output) });
                }
                None => survey.is_in_doubt = true,
            }
        }
        if let Some(listing) = run_in_sandbox(toolchain::python(), &["-c", LIST_PACKAGES], limits) {
            let index = probe_package_index();
            survey.is_in_doubt |= index == PackageIndex::Unreachable;
            survey.python = Some(PythonLibraries { packages: packages_in(&listing), index });
        }
        survey
    }
}

/// Asks pip outside the sandbox, where it also installs the bots' packages.
fn probe_package_index() -> PackageIndex {
    let Ok(folder) = tempfile::tempdir() else { return PackageIndex::Unreachable };
    let pip_succeeds = |arguments: &[&str]| {
        let words = [&[toolchain::python(), "-m", "pip", "--no-input"], arguments].concat();
        output_of(&Program::new(CommandLine::of(words), folder.path().to_owned())).is_some()
    };
    let options = ["--disable-pip-version-check", "--no-cache-dir", "--retries=1", "--timeout=5"];
    let download = [&["download", "--only-binary=:all:", PROBE_PACKAGE], &options[..]].concat();
    if pip_succeeds(&download) {
        PackageIndex::Reachable
    } else if pip_succeeds(&["--version"]) {
        PackageIndex::Unreachable
    } else {
        PackageIndex::NoPip
    }
}

fn run_in_sandbox(program: &str, arguments: &[&str], limits: &Limits) -> Option<String> {
    let command = CommandLine::of([&[program], arguments].concat());
    let sandbox = Some(Sandbox { limits: limits.clone(), files: Files::Script });
    output_of(&Program { sandbox, ..Program::new(command, "/".into()) })
}

/// All that a program prints, if it succeeds in time.
fn output_of(program: &Program) -> Option<String> {
    let run = async {
        let mut process = Process::start(program, &[], "survey")?;
        let _sandbox = process.wait_for_sandbox().await?;
        // A program that waits for the network uses none of its own time, so this is real time.
        let exit_status = tokio::time::timeout(TIME_LIMIT, process.ended()).await?;
        let output = process.take_log().into_iter().map(|entry| entry.text).collect();
        io::Result::Ok((exit_status == ExitStatus::Exited(0)).then_some(output))
    };
    block_on(run).flatten().ok().flatten()
}

/// The number in what a toolchain prints about itself. Nothing else of it is public, as it may
/// name this machine's paths.
fn version_in(output: &str) -> String {
    let is_in_number = |character: char| character.is_ascii_digit() || character == '.';
    let numbers = output.split(|character| !is_in_number(character));
    let mut numbers = Vec::from_iter(numbers.map(|number| number.trim_matches('.')));
    numbers.retain(|number| !number.is_empty());
    let dotted = numbers.iter().find(|number| number.contains('.'));
    dotted.or(numbers.first()).copied().unwrap_or_default().to_owned()
}

fn packages_in(listing: &str) -> Vec<(String, String)> {
    let pairs = listing.lines().filter_map(|line| line.split(' ').collect_tuple::<(&str, &str)>());
    // Python imports the first of several packages with one name.
    let unique = pairs.unique_by(|(name, _)| name.to_lowercase());
    let sorted = unique.sorted_by_key(|(name, _)| name.to_lowercase());
    sorted.map(|(name, version)| (name.to_owned(), version.to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_the_number_that_a_toolchain_prints() {
        let cases = [
            ("Python 3.11.7\n", "3.11.7"),
            ("v20.20.2\n", "20.20.2"),
            ("javac 21\n", "21"),
            ("g++ (Debian 12.2.0-14+deb12u1) 12.2.0\nCopyright (C) 2022", "12.2.0"),
            ("go version go1.19.8 linux/amd64", "1.19.8"),
        ];
        for (output, version) in cases {
            assert_eq!(version_in(output), version);
        }
    }

    #[test]
    fn each_package_is_listed_once_in_the_order_of_the_names() {
        let packages = packages_in("six 1.16\nA warning of Python\nNumPy 2.1\nnumpy 1.0\n");
        let shown = packages.iter().map(|(name, version)| format!("{name} {version}")).join(", ");
        assert_eq!(shown, "NumPy 2.1, six 1.16");
    }
}
