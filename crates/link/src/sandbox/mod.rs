//! Running a program under bubblewrap, with a loopback of its own. `docs/sandbox.md` says what
//! that protects against.

mod limits;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

pub use limits::{Limits, Size};

pub use crate::platform::{Opened, offers, shows};
use crate::{CommandLine, ExitStatus, Process, Program, block_on};

/// Every sandbox has these to itself. Bots that cannot be told their ports expect them.
pub const DISCOVERY_PORT: u16 = 61111;
pub const BOT_PORT: u16 = 62222;

#[derive(Debug, Clone)]
pub struct Sandbox {
    pub limits: Limits,
    pub files: Files,
}

/// What a program sees of its own files.
#[derive(Debug, Clone)]
pub enum Files {
    /// Only the program and its script, in folders that are otherwise empty and writable.
    Script,
    /// A writable view of `root`, which ends with the sandbox. [`Opened::folder`] leads to it.
    View {
        /// For a layer, its files must have the modes that [`crate::tree`] gives them.
        root: PathBuf,
        /// The room that a copy of the files takes.
        bytes: u64,
        kind: ViewKind,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ViewKind {
    /// A copy in memory.
    Copy,
    /// A layer that copies only what is written to. Where the system has none, it is a copy.
    Layer,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error(
    "the sandbox is not available: {0}\nIt needs bubblewrap 0.8 or later (`apt install \
     bubblewrap`), and a system that lets it make namespaces; docs/sandbox.md says how"
)]
pub struct Unavailable(String);

/// Tries a sandbox until one has worked, so that this machine's fault is never taken for a bot's.
pub fn check_available() -> Result<(), Unavailable> {
    static HAS_WORKED: AtomicBool = AtomicBool::new(false);
    if HAS_WORKED.load(Ordering::Relaxed) {
        return Ok(());
    }
    // The caller may be inside a runtime, where no second one can start.
    let attempt = std::thread::spawn(|| block_on(run_true()).map_err(|error| error.to_string())?);
    attempt.join().expect("trying a sandbox does not panic").map_err(Unavailable)?;
    HAS_WORKED.store(true, Ordering::Relaxed);
    Ok(())
}

async fn run_true() -> Result<(), String> {
    let sandbox = Some(Sandbox { limits: Limits::default(), files: Files::Script });
    let program = Program { sandbox, ..Program::new(CommandLine::of(["/bin/true"]), "/".into()) };
    let mut process =
        Process::start(&program, &[], "sandbox").map_err(|error| error.to_string())?;
    match process.ended().await {
        ExitStatus::Exited(0) => Ok(()),
        // What bubblewrap has printed says the most.
        _ if !process.output_tail().is_empty() => Err(process.output_tail()),
        ending => Err(format!("`/bin/true` {ending}")),
    }
}
