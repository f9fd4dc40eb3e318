//! Catching a missing interpreter or a wrong path before any match starts.

use std::env;
use std::fmt::Debug;
use std::path::Path;

use botyard_core::InputError;
use botyard_link::{CommandLine, toolchain, tree};
use rustix::fs::{StatVfs, StatVfsMountFlags, statvfs};

use crate::error::Result;
use crate::snapshot::FileStat;
use crate::{MachineFault, PrepareError};

/// Checks that a command's program and script exist, if it is run in `folder`.
pub fn check(command: &CommandLine, folder: &Path) -> Result<()> {
    let name = command.program();
    if which::which_in(name, env::var_os("PATH"), folder).is_err() {
        if toolchain::is_known(name) {
            return Err(MachineFault::MissingToolchain(name.to_owned()).into());
        }
        check_may_execute(&folder.join(name))?;
        return Err(cannot_run(name, &why_not_runnable(name, folder)).into());
    }
    match command.script() {
        Some(script) if !folder.join(script).exists() => {
            Err(cannot_run(script, "there is no such file").into())
        }
        _ => Ok(()),
    }
}

/// A program that cannot run only because of how its disk is mounted is not at fault.
fn check_may_execute(program: &Path) -> std::result::Result<(), MachineFault> {
    let is_program =
        program.metadata().is_ok_and(|file| file.is_file() && tree::is_executable(&file));
    let is_noexec = |disk: StatVfs| disk.f_flag.contains(StatVfsMountFlags::NOEXEC);
    if is_program && statvfs(program).is_ok_and(is_noexec) {
        let cause = "its disk is mounted `noexec`; XDG_CACHE_HOME moves Botyard's cache";
        return Err(MachineFault::system(format!("cannot run {}", program.display()), cause));
    }
    Ok(())
}

/// Improves the error for a bot that came packed, and so without the virtual environment that its
/// command may name.
pub fn explain_venv(command: &CommandLine, error: PrepareError) -> PrepareError {
    let program = command.program();
    let is_in_venv = program.contains("venv/") || program.contains("/bin/python");
    if !is_in_venv || program.starts_with('/') || !error.is_the_bots_fault() {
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
    let metadata = path.as_ref().and_then(|path| path.metadata().ok());
    let stat = metadata.as_ref().map(FileStat::of);
    (path, stat, toolchain::CHOICES.map(env::var_os))
}

fn why_not_runnable(name: &str, folder: &Path) -> String {
    let is_path = name.contains('/');
    let exists = folder.join(name).is_file();
    match (is_path, exists) {
        (true, true) => "it is not executable; name its interpreter, or chmod +x it".to_owned(),
        (true, false) => "there is no such file".to_owned(),
        (false, true) => format!("it is not on PATH; name its interpreter, or write ./{name}"),
        (false, false) => "it is not installed, or not on PATH".to_owned(),
    }
}

fn cannot_run(name: &str, cause: &str) -> InputError {
    InputError::new(format!("cannot run `{name}`: {cause}"))
}
