//! What the error numbers of all systems mean for a verdict.

/// Why the system has refused to start a program or to open a connection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SystemError {
    /// The file does not exist.
    Missing,
    Forbidden,
    /// The file is not a program that this system can run.
    NotAProgram,
    /// No machine could run the command, as when it is too long.
    BadCommand,
    /// This machine has run out of memory, files or ports.
    OutOfResources,
}
