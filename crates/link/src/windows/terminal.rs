//! The modes of the console, which a line editor changes.

use std::io;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{
    CONSOLE_MODE, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, SetConsoleMode,
};

use super::errors::check;

/// The modes of the console at stdin, as they were at one moment.
pub struct TerminalModes(CONSOLE_MODE);

impl TerminalModes {
    /// Gives `None` if stdin is no console.
    pub fn save() -> Option<Self> {
        mode_of(&io::stdin()).ok().map(Self)
    }

    pub fn restore(&self) -> io::Result<()> {
        set_mode_of(&io::stdin(), self.0)
    }
}

/// Has a console act on escape sequences, which the old one would show as text.
pub fn allow_colours(stream: &impl AsRawHandle) -> io::Result<()> {
    set_mode_of(stream, mode_of(stream)? | ENABLE_VIRTUAL_TERMINAL_PROCESSING)
}

fn mode_of(stream: &impl AsRawHandle) -> io::Result<CONSOLE_MODE> {
    let mut mode = 0;
    // SAFETY: it only writes to `mode`.
    check(unsafe { GetConsoleMode(stream.as_raw_handle(), &mut mode) })?;
    Ok(mode)
}

fn set_mode_of(stream: &impl AsRawHandle, mode: CONSOLE_MODE) -> io::Result<()> {
    // SAFETY: it takes no pointer.
    check(unsafe { SetConsoleMode(stream.as_raw_handle(), mode) })
}
