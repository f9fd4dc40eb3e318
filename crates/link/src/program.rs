//! Everything that is needed to start a program.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::{env, io};

use crate::command::CommandLine;
use crate::platform::own_executable;
use crate::sandbox::Sandbox;

/// A command, with the folder and the sandbox in which it runs.
#[derive(Debug, Clone)]
pub struct Program {
    pub command: CommandLine,
    /// The folder in which the program starts.
    pub folder: PathBuf,
    pub sandbox: Option<Sandbox>,
    /// A folder in which Python finds packages.
    pub python_libraries: Option<PathBuf>,
    /// Whether the program gets Botyard's stdin, for a debugger to read.
    pub has_keyboard: bool,
}

impl Program {
    /// Describes a program that runs without a sandbox.
    pub fn new(command: CommandLine, folder: PathBuf) -> Self {
        Self { command, folder, sandbox: None, python_libraries: None, has_keyboard: false }
    }

    /// Describes the running executable itself, with `role` as its only argument.
    pub fn myself(role: &str) -> io::Result<Self> {
        let executable = own_executable()?;
        let command = CommandLine::of([&*executable.to_string_lossy(), role]);
        Ok(Self::new(command, "/".into()))
    }

    /// Gives the variables that Python needs to find the libraries, and to play the same each time.
    pub(crate) fn python_variables(&self) -> io::Result<Vec<(&'static str, OsString)>> {
        // Python orders a set of strings by chance, so that equal seeds would play differently.
        let hash_seed = match env::var_os("PYTHONHASHSEED") {
            Some(chosen) if self.sandbox.is_none() => chosen,
            _ => "0".into(),
        };
        let mut variables = vec![("PYTHONHASHSEED", hash_seed)];
        if cfg!(windows) {
            // There, Python would read and write a pipe in the encoding of the user's language.
            variables.push(("PYTHONUTF8", "1".into()));
        }
        // A sandbox shows the libraries at a path of its own.
        if let (Some(libraries), None) = (&self.python_libraries, &self.sandbox) {
            let mut folders = vec![libraries.clone()];
            folders.extend(env::var_os("PYTHONPATH").iter().flat_map(env::split_paths));
            variables.push(("PYTHONPATH", env::join_paths(folders).map_err(io::Error::other)?));
        }
        Ok(variables)
    }
}

/// The standard streams that a program starts with.
pub struct Streams {
    pub stdin: Stdio,
    pub stdout: Stdio,
    pub stderr: Stdio,
}
