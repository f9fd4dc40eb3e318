//! Why a bot cannot play on, and how its program has ended.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Status;
use crate::text::printable;

/// What comes before the quoted output, and between its lines.
const OUTPUT_START: &str = "; its output ends: ";
const LINE_SEPARATOR: &str = " | ";

/// Why a bot cannot play on. It shows as one line, with the end of the output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub status: Status,
    /// A clause that can follow "was removed in round 3: ".
    pub cause: String,
    /// How its program ended, if that is the fault.
    pub exit_status: Option<ExitStatus>,
    /// The last lines that it printed, where they may explain the fault.
    pub output: String,
}

impl Fault {
    pub fn new(status: Status, cause: impl fmt::Display) -> Self {
        Self { status, cause: cause.to_string(), exit_status: None, output: String::new() }
    }

    pub fn with_output(self, output: String) -> Self {
        Self { output, ..self }
    }

    /// Takes apart a sentence that ends with a fault: its own words, and the lines that it quotes.
    pub fn split_output(sentence: &str) -> (&str, Vec<&str>) {
        match sentence.split_once(OUTPUT_START) {
            Some((words, quote)) => (words, quote.split(LINE_SEPARATOR).collect()),
            None => (sentence, Vec::new()),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LINES: usize = 6;
        const CHARS: usize = 500;
        f.write_str(&self.cause)?;
        let lines = self.output.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines = Vec::from_iter(lines);
        if lines.is_empty() {
            return Ok(());
        }
        let joined = lines[lines.len().saturating_sub(LINES)..].join(LINE_SEPARATOR);
        let quote = printable(&joined);
        match quote.char_indices().nth_back(CHARS) {
            Some((start, _)) => write!(f, "{OUTPUT_START}…{}", &quote[start..]),
            None => write!(f, "{OUTPUT_START}{quote}"),
        }
    }
}

/// How a program has ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExitStatus {
    /// It exited with this status.
    Exited(i32),
    /// It was killed by this signal.
    Killed(i32),
    /// It could not start. The text says what is wrong with the program.
    NotStarted(String),
    /// This machine lacked what the text says, which is no fault of the bot's.
    MachineFailed(String),
    /// It passed the sandbox's limit that the text names.
    OverBudget(String),
    /// The process that looked after it was killed, and took the program with it.
    Lost,
}

impl fmt::Display for ExitStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Only Windows has such a status, which is known by its number in hexadecimal.
            Self::Exited(status @ ..-1) => write!(f, "crashed with status {status:#010X}"),
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Killed(signal) => write!(f, "was killed by signal {signal}"),
            Self::NotStarted(cause) => write!(f, "could not start: {cause}"),
            Self::MachineFailed(cause) => write!(f, "could not start on this machine: {cause}"),
            Self::OverBudget(limit) => write!(f, "went past {limit}"),
            Self::Lost => write!(f, "was killed"),
        }
    }
}
