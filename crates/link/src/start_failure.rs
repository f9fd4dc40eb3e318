//! Why the system could not start a program, in words that say what to fix.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use botyard_core::ExitStatus;
use botyard_core::text::excerpt;

use crate::platform::meaning_of;
use crate::system_error::SystemError;
use crate::toolchain;

const NOT_A_PROGRAM: &str = if cfg!(windows) {
    "it is no program for Windows; if it is a script, name its interpreter"
} else {
    "it is no program for this system, and no script with a `#!` line"
};

/// Says why a program did not start, and whether that is the bot's fault or this machine's.
/// Call it in the folder where the program was to start.
pub(crate) fn explain(program: &Path, error: &io::Error) -> ExitStatus {
    let is_toolchain = program.to_str().is_some_and(toolchain::is_known);
    match meaning_of(error) {
        Some(SystemError::Missing) if is_toolchain => {
            ExitStatus::MachineFailed("it is not installed".to_owned())
        }
        Some(SystemError::Forbidden) if is_toolchain => {
            ExitStatus::MachineFailed(error.to_string())
        }
        Some(SystemError::Missing) => {
            let cause = missing_interpreter(program).unwrap_or_else(|| error.to_string());
            ExitStatus::NotStarted(cause)
        }
        Some(SystemError::NotAProgram) => ExitStatus::NotStarted(NOT_A_PROGRAM.to_owned()),
        Some(SystemError::Forbidden | SystemError::BadCommand) => {
            ExitStatus::NotStarted(error.to_string())
        }
        // A command that holds a NUL never reaches the system.
        None if error.raw_os_error().is_none() && error.kind() == io::ErrorKind::InvalidInput => {
            ExitStatus::NotStarted(error.to_string())
        }
        _ => ExitStatus::MachineFailed(error.to_string()),
    }
}

/// The system says "no such file" about a file that exists when its interpreter does not.
fn missing_interpreter(program: &Path) -> Option<String> {
    let mut start = Vec::new();
    let file = File::open(program).ok()?;
    file.take(256).read_to_end(&mut start).ok()?;
    let Some(script) = start.strip_prefix(b"#!") else {
        return Some("it was built for another system, whose loader is missing here".to_owned());
    };
    let line = script.split(|&byte| byte == b'\n').next()?;
    let cause = if line.ends_with(b"\r") {
        "its `#!` line ends in a carriage return; save it with Unix line ends (LF)".to_owned()
    } else {
        format!("its `#!` line names `{}`, which does not exist", excerpt(line))
    };
    Some(cause)
}
