//! Catching a missing interpreter or a wrong path before any match starts.

use std::env;
use std::fmt::Debug;
use std::path::Path;

use botyard_core::InputError;
use botyard_core::text::printable;
use botyard_link::{CommandLine, system, toolchain, tree};

use crate::error::Result;
use crate::snapshot::FileStat;
use crate::{MachineFault, PrepareError, files};

/// Checks that a command's program and script exist, if it is run in `folder`.
pub fn check(command: &CommandLine, folder: &Path) -> Result<()> {
    let name = command.program();
    if which::which_in(name, env::var_os("PATH"), folder).is_err() {
        if toolchain::is_known(name) {
            return Err(MachineFault::MissingToolchain(name.to_owned()).into());
        }
        check_may_execute(&folder.join(name))?;
        return Err(cannot_run(name, &why_not_runnable(command, folder)).into());
    }
    match command.script() {
        Some(script) if !folder.join(script).exists() => {
            Err(cannot_run(script, &why_missing(&folder.join(script))).into())
        }
        _ => Ok(()),
    }
}

/// A program that cannot run only because of how its disk is mounted is not at fault.
fn check_may_execute(program: &Path) -> std::result::Result<(), MachineFault> {
    let is_program =
        program.metadata().is_ok_and(|file| file.is_file() && tree::is_executable(&file));
    if is_program && system::is_mounted_noexec(program) {
        let cause = "its disk is mounted `noexec`; XDG_CACHE_HOME moves Botyard's cache";
        return Err(MachineFault::system(format!("cannot run {}", program.display()), cause));
    }
    Ok(())
}

/// Improves the error for a bot that came packed, and so without the virtual environment that its
/// command may name.
pub fn explain_venv(command: &CommandLine, error: PrepareError) -> PrepareError {
    let program = command.program();
    let path = files::with_slashes(program.as_ref());
    let is_in_venv =
        ["venv/", "/bin/python", "/Scripts/python"].iter().any(|sign| path.contains(sign));
    if !is_in_venv || !command.is_program_a_relative_path() || !error.is_the_bots_fault() {
        return error;
    }
    let cause = "virtual environments are left out of zip files and uploads, as they work only \
                 where they were made. Start the bot with `python3`, and list its libraries in a \
                 requirements.txt, or bring them along with `pip install --target .`";
    cannot_run(program, cause).into()
}

/// Gives a value that changes when a command comes to mean another toolchain, as far as that shows
/// without running it.
pub fn toolchain_identity(command: &str) -> impl Debug + use<> {
    let path = which::which_global(command).ok();
    let stat = path.as_ref().and_then(|path| FileStat::of(path, &path.metadata().ok()?).ok());
    (path, stat, toolchain::CHOICES.map(env::var_os))
}

/// Whether the file that a command means by this word exists.
pub fn has_program(folder: &Path, word: &str) -> bool {
    toolchain::file_names_of(word).any(|name| folder.join(name).is_file())
}

fn why_not_runnable(command: &CommandLine, folder: &Path) -> String {
    let name = command.program();
    match (command.is_program_a_path(), has_program(folder, name)) {
        (true, true) if cfg!(windows) => {
            "it is no program for Windows; name its interpreter".into()
        }
        (true, true) => "it is not executable; name its interpreter, or chmod +x it".to_owned(),
        (true, false) => why_missing(&folder.join(name)),
        (false, true) => format!("it is not on PATH; name its interpreter, or write ./{name}"),
        (false, false) => "it is not installed, or not on PATH".to_owned(),
    }
}

/// Names the file that only Windows would have taken for the missing one, if there is such a file.
fn why_missing(path: &Path) -> String {
    let wanted = files::name_of(path).to_lowercase();
    for entry in files::folder_of(path).read_dir().into_iter().flatten().flatten() {
        let found = entry.path();
        let name = printable(&files::name_of(&found)).into_owned();
        if name != files::name_of(path) && name.to_lowercase() == wanted {
            return format!("the file is called `{name}`, and Linux tells upper from lower case");
        }
        let is_for_windows = files::has_extension(&found, &files::WINDOWS_PROGRAMS);
        if is_for_windows && files::stem_of(&found).to_lowercase() == wanted {
            return format!("there is only `{name}`, which is a program for Windows");
        }
    }
    "there is no such file".to_owned()
}

fn cannot_run(name: &str, cause: &str) -> InputError {
    InputError::new(format!("cannot run `{name}`: {cause}"))
}
