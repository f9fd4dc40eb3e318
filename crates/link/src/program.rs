//! Everything that is needed to start a program.

use std::path::PathBuf;

use crate::command::CommandLine;
use crate::platform::OWN_EXECUTABLE;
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
    pub fn myself(role: &str) -> Self {
        Self::new(CommandLine::of([OWN_EXECUTABLE, role]), "/".into())
    }
}
