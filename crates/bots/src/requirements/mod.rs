//! The Python packages that a bot asks for in `requirements.txt`.
//!
//! pip runs outside the sandbox, as it needs the network. It takes only wheels, which are unpacked
//! and never run, so none of the bot's code or its libraries' runs there.

mod parse;
mod pip_failure;

use std::fs;
use std::path::Path;

use botyard_core::text::printable;
use botyard_link::{CommandLine, Program, toolchain, tree};
use tokio_util::sync::CancellationToken;

use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::plan::Plan;
use crate::run::{FinishedRun, run_to_end};
use crate::snapshot::{Item, Listing};
use crate::startable::toolchain_identity;
use crate::{MachineFault, PrepareError, build, files};

pub const FILE: &str = "requirements.txt";
/// A bot that one of these starts has an environment of its own.
const PACKAGE_MANAGERS: [&str; 6] = ["uv", "poetry", "pipenv", "conda", "pixi", "pdm"];

/// The packages that a bot asks for.
#[derive(Debug, Clone)]
pub struct Requirements {
    packages: Vec<String>,
    /// The command of the Python that they are for.
    python: String,
    /// The path of the `requirements.txt`, as the user knows it.
    shown: String,
    /// Calls off their installation.
    stop: CancellationToken,
}

/// The packages that have been installed into the cache for a bot.
#[derive(Debug)]
pub struct Libraries {
    /// The entry's remark is the path of the Python that installed them.
    pub entry: CacheEntry,
    /// The command of the Python that they are for.
    python: String,
}

impl Requirements {
    /// Reads a bot's list. Gives `None` for a bot that lists nothing, uses no Python, or has an
    /// environment of its own.
    pub fn of(listing: &Listing, plan: &Plan, shown: &str) -> Result<Option<Self>> {
        let Some(path) = find_list(listing, plan) else { return Ok(None) };
        let Some(python) = python_of(listing, plan) else { return Ok(None) };
        let shown = Path::new(shown).join(&plan.root).join(path).display().to_string();
        let bytes = listing.read(path).map_err(|error| PrepareError::reading(&shown, &error))?;
        let text = files::to_code(&bytes);
        let packages = parse::parse(&text).map_err(|error| error.within(&shown))?;
        if packages.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { packages, python, shown, stop: CancellationToken::new() }))
    }

    pub fn stopped_by(&self, stop: &CancellationToken) -> Self {
        Self { stop: stop.clone(), ..self.clone() }
    }

    /// Installs the packages into the cache, unless they are there. Gives `None` if they cannot be
    /// fetched, but this machine's Python has them all.
    pub fn install(&self, is_sandboxed: bool) -> Result<Option<Libraries>> {
        match self.cache_entry() {
            Ok(entry) => Ok(Some(Libraries { entry, python: self.python.clone() })),
            Err(PrepareError::Machine(MachineFault::PackagesUnreachable(_)))
                if self.are_installed_already(is_sandboxed) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn cache_entry(&self) -> Result<CacheEntry> {
        let name = cache::name("packages", (&self.packages, toolchain_identity(&self.python)));
        let get_or_install = || CacheEntry::get_or_make(&name, |folder| self.install_into(folder));
        let entry = get_or_install()?;
        let installing_python = Path::new(entry.remark());
        if installing_python.exists() {
            return Ok(entry);
        }
        entry.discard();
        get_or_install()
    }

    /// Runs pip, and gives the path of the Python that the packages are for.
    fn install_into(&self, folder: &Path) -> Result<String> {
        if toolchain::is_missing(&self.python) {
            return Err(MachineFault::MissingToolchain(self.python.clone()).into());
        }
        tracing::info!("installing the packages of {}", printable(&self.shown));
        let scratch = cache::scratch()?;
        let target = format!("--target={}", folder.display());
        let options = ["--only-binary=:all:", "--no-user", &target, "--log=log"];
        let pip = self.run_pip(scratch.path(), &[], &options)?;
        if !pip.has_succeeded() {
            let log = fs::read(scratch.path().join("log")).unwrap_or_default();
            let log = String::from_utf8_lossy(&log);
            return Err(pip_failure::classify(&pip.output, &log, &self.shown));
        }
        tree::make_readable(folder).map_err(cache::fault)?;

        let python =
            self.run_python(scratch.path(), &["-c", "import sys; print(sys.executable)"])?;
        match python.output.lines().last() {
            Some(path) if python.has_succeeded() => Ok(path.to_owned()),
            _ => Err(MachineFault::BrokenToolchain(python.output).into()),
        }
    }

    fn are_installed_already(&self, is_sandboxed: bool) -> bool {
        // A sandbox does not show the packages in the user's home folder.
        let flags: &[&str] = if is_sandboxed { &["-I"] } else { &[] };
        let Ok(scratch) = cache::scratch() else { return false };
        let dry_run = self.run_pip(scratch.path(), flags, &["--dry-run", "--no-index"]);
        dry_run.is_ok_and(|pip| pip.has_succeeded() && !pip.output.contains("Would install"))
    }

    /// Runs `pip install` in `folder`, which must be empty so that no name is taken for a path.
    fn run_pip(
        &self,
        folder: &Path,
        python_flags: &[&str],
        options: &[&str],
    ) -> Result<FinishedRun> {
        let mut arguments = python_flags.to_vec();
        arguments.extend(["-m", "pip", "install"]);
        arguments.extend(["--no-input", "--disable-pip-version-check", "--retries=2"]);
        arguments.extend(options);
        arguments.push("--");
        arguments.extend(self.packages.iter().map(String::as_str));
        self.run_python(folder, &arguments)
    }

    fn run_python(&self, folder: &Path, arguments: &[&str]) -> Result<FinishedRun> {
        let mut words = vec![self.python.as_str()];
        words.extend(arguments);
        let program = Program::new(CommandLine::of(words), folder.to_owned());
        Ok(run_to_end(&program, build::TIME_LIMIT, &self.stop)?)
    }
}

impl Libraries {
    /// Lets a program import the packages. The wheels fit only the Python that installed them, so
    /// that one takes the place of whichever a version manager would choose in the bot's folder.
    pub fn add_to(&self, program: &mut Program) {
        program.python_libraries = Some(self.entry.folder());
        if program.command.program() == self.python {
            let mut words = program.command.words().to_vec();
            words[0] = self.entry.remark().to_owned();
            program.command = CommandLine::of(words);
        }
    }
}

/// Finds the list in the bot's working folder. One with the exact name goes first.
fn find_list<'a>(listing: &'a Listing, plan: &Plan) -> Option<&'a Path> {
    let mut lists = listing.paths();
    lists.retain(|path| files::is_called(path, FILE) && files::folder_of(path) == plan.workdir);
    lists.into_iter().min_by_key(|path| !path.ends_with(FILE))
}

/// Gives the command of the Python that the bot takes from this machine, if it takes one.
fn python_of(listing: &Listing, plan: &Plan) -> Option<String> {
    let program = plan.run()?.command.program();
    if toolchain::is_python(program) {
        return Some(toolchain::python().to_owned());
    }
    let name = files::name_of(program.as_ref());
    if name.starts_with("python") || name.starts_with("pypy") {
        // A Python that is named by its path has packages of its own.
        return toolchain::is_known(program).then(|| program.to_owned());
    }
    let is_venv = |folder: &Path| listing.items.get(folder).is_some_and(Item::is_venv);
    let is_in_venv = files::path_in(program).ancestors().any(is_venv);
    if is_in_venv || PACKAGE_MANAGERS.contains(&name.as_str()) {
        return None;
    }
    // A script may start Python, and a program in another language does not.
    let is_script = ["sh", "bash", "env", "make"].contains(&&*name) || !toolchain::is_known(&name);
    let has_python = listing.items.keys().any(|path| files::has_extension(path, &["py"]));
    if is_script && has_python { Some(toolchain::python().to_owned()) } else { None }
}
