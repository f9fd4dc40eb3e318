//! The Python packages that a bot asks for in `requirements.txt`.
//!
//! pip runs outside the sandbox, as it needs the network. It takes only wheels, which are unpacked
//! and never run, so none of the bot's code or its libraries' runs there.

mod parse;

use std::fs;
use std::path::Path;

use botyard_core::InputError;
use botyard_core::text::printable;
use botyard_link::{CommandLine, Program, toolchain, tree};

use crate::build::{self, FinishedRun};
use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::plan::{FileTree, Plan};
use crate::snapshot::Listing;
use crate::startable::toolchain_identity;
use crate::{MachineFault, PrepareError, diagnosis, files};

pub const FILE: &str = "requirements.txt";

/// What a bot asks for.
#[derive(Debug, Clone)]
pub struct Requirements {
    packages: Vec<String>,
    /// The command of the Python that they are for.
    python: String,
    /// The file, as the user knows it.
    shown: String,
}

/// Installed packages.
#[derive(Debug)]
pub struct Libraries {
    /// Its note is the path of the Python that installed them.
    pub entry: CacheEntry,
    python: String,
}

impl Requirements {
    /// `None` for a bot that lists nothing, uses no Python, or has an environment of its own.
    pub fn of(listing: &Listing, plan: &Plan, shown: &str) -> Result<Option<Self>> {
        let is_list =
            |path: &&Path| files::is_called(path, FILE) && files::folder_of(path) == plan.workdir;
        let path =
            listing.paths().into_iter().filter(is_list).min_by_key(|path| !path.ends_with(FILE));
        let Some((path, python)) = path.and_then(|path| Some((path, python_of(listing, plan)?)))
        else {
            return Ok(None);
        };
        let shown = Path::new(shown).join(&plan.root).join(path).display().to_string();
        let bytes = listing.read(path).map_err(|error| PrepareError::reading(&shown, &error))?;
        let packages =
            parse::parse(&files::to_code(&bytes)).map_err(|error| error.within(&shown))?;
        Ok((!packages.is_empty()).then_some(Self { packages, python, shown }))
    }

    /// `None` if they cannot be fetched, but this machine's Python has them all.
    pub fn install(&self, is_sandboxed: bool) -> Result<Option<Libraries>> {
        let name = cache::name("packages", (&self.packages, toolchain_identity(&self.python)));
        let get = || CacheEntry::get_or_make(&name, |folder| self.install_into(folder));
        let mut installed = get();
        if let Ok(entry) = &installed
            && !Path::new(entry.note()).exists()
        {
            entry.discard();
            installed = get();
        }
        match installed {
            Ok(entry) => Ok(Some(Libraries { entry, python: self.python.clone() })),
            Err(PrepareError::Machine(MachineFault::PackagesUnreachable(_)))
                if self.are_installed_already(is_sandboxed) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Gives the path of the Python that they are for.
    fn install_into(&self, folder: &Path) -> Result<String> {
        if toolchain::is_missing(&self.python) {
            return Err(MachineFault::MissingToolchain(self.python.clone()).into());
        }
        tracing::info!("installing the packages of {}", printable(&self.shown));
        let scratch = cache::scratch()?;
        let log = scratch.path().join("log");
        let target = format!("--target={}", folder.display());
        let options = ["--only-binary=:all:", "--no-user", &target, "--log=log"];
        let installed = self.pip(scratch.path(), &[], &options)?;
        if !installed.has_succeeded() {
            return Err(
                self.classify_failure(&installed.output, &fs::read(log).unwrap_or_default())
            );
        }
        tree::make_readable(folder).map_err(cache::fault)?;
        let asked = self.python(scratch.path(), &["-c", "import sys; print(sys.executable)"])?;
        match asked.output.lines().last() {
            Some(path) if asked.has_succeeded() => Ok(path.to_owned()),
            _ => Err(MachineFault::BrokenToolchain(asked.output).into()),
        }
    }

    fn are_installed_already(&self, is_sandboxed: bool) -> bool {
        // A sandbox does not show the packages in the user's home folder.
        let flags: &[&str] = if is_sandboxed { &["-I"] } else { &[] };
        let tried = cache::scratch()
            .and_then(|scratch| self.pip(scratch.path(), flags, &["--dry-run", "--no-index"]));
        tried.is_ok_and(|tried| tried.has_succeeded() && !tried.output.contains("Would install"))
    }

    /// `folder` must be empty, so that no name is taken for a path.
    fn pip(&self, folder: &Path, python_flags: &[&str], options: &[&str]) -> Result<FinishedRun> {
        const ALWAYS: [&str; 6] =
            ["-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--retries=2"];
        let packages = Vec::from_iter(self.packages.iter().map(String::as_str));
        self.python(folder, &[python_flags, &ALWAYS, options, &["--"], &packages].concat())
    }

    fn python(&self, folder: &Path, arguments: &[&str]) -> Result<FinishedRun> {
        let command = CommandLine::of([&[self.python.as_str()], arguments].concat());
        build::run_to_end(&Program::new(command, folder.to_owned()), build::TIME_LIMIT)
    }

    /// The list is at fault only if the index was reached, and pip has said what is wrong with it.
    fn classify_failure(&self, output: &str, log: &[u8]) -> PrepareError {
        const SIGNS: [&str; 4] = [
            "No matching distribution found",
            "ResolutionImpossible",
            "Invalid requirement",
            "requires a different Python",
        ];
        if let Err(fault) = diagnosis::check_resources(output) {
            return fault.into();
        }
        let log = String::from_utf8_lossy(log);
        let mut failed_fetches = log.lines().filter(|line| line.contains("Could not fetch URL"));
        let is_index_down = failed_fetches.any(|line| !line.contains("404 Client Error"));
        // A proxy's sign-in page reads like an index that has no files.
        let has_seen_files = [".whl", ".tar.gz", ".zip"].iter().any(|suffix| log.contains(suffix));
        let is_index_down = is_index_down || log.contains("Fetched page") && !has_seen_files;
        let sign = output.lines().find(|line| SIGNS.iter().any(|sign| line.contains(sign)));
        match sign {
            Some(line) if !is_index_down => InputError::new(format!(
                "pip says: {}. Check its name and version, and remove it if the bot does not use \
                 it. Botyard installs only ready-made wheels for this machine's Python, and builds \
                 no package from its source; copy such a library's code into the bot's folder",
                printable(line.trim_start_matches("ERROR: ").trim_end_matches('.'))
            ))
            .within(&self.shown)
            .into(),
            _ => MachineFault::PackagesUnreachable(output.to_owned()).into(),
        }
    }
}

impl Libraries {
    /// The wheels fit one Python, whichever a version manager would choose in the bot's folder.
    pub fn add_to(&self, program: &mut Program) {
        program.python_libraries = Some(self.entry.folder());
        if program.command.program() == self.python {
            let arguments = program.command.words()[1..].iter().map(String::as_str);
            program.command = CommandLine::of([self.entry.note()].into_iter().chain(arguments));
        }
    }
}

/// The command of the Python that the bot takes from this machine.
fn python_of(listing: &Listing, plan: &Plan) -> Option<String> {
    let command = &plan.run()?.command;
    let program = command.program();
    let name = files::name_of(program.as_ref());
    let manages_packages = ["uv", "poetry", "pipenv", "conda", "pixi", "pdm"].contains(&&*name);
    let is_in_venv = |above: &Path| listing.items.get(above).is_some_and(|item| item.is_venv());
    let is_python = name.starts_with("python") || name.starts_with("pypy");
    if toolchain::is_python(program) {
        Some(toolchain::python().to_owned())
    } else if is_python && toolchain::is_known(program) {
        Some(program.to_owned())
    } else if is_python
        || manages_packages
        || Path::new(program.trim_start_matches("./")).ancestors().any(is_in_venv)
    {
        None
    } else {
        // A script may start Python, and a program in another language does not.
        let is_script =
            ["sh", "bash", "env", "make"].contains(&&*name) || !toolchain::is_known(&name);
        let has_python = listing.items.keys().any(|path| files::has_extension(path, &["py"]));
        (is_script && has_python).then(|| toolchain::python().to_owned())
    }
}
