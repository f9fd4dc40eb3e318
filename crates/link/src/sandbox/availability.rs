//! Finding out whether this machine can make a sandbox.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread};

use botyard_core::ExitStatus;

use super::{Files, Limits, Sandbox};
use crate::{CommandLine, Process, Program, block_on};

const TEST_PROGRAM: &str = "/bin/true";

/// The error for a machine that cannot make a sandbox.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Unavailable {
    #[error(
        "the sandbox is not available: {0}\nIt needs bubblewrap 0.8 or later (`apt install \
         bubblewrap`), and a system that lets it make namespaces; docs/sandbox.md says how"
    )]
    TestFailed(TestFailure),
    #[error("the sandbox is not available: only Linux has it")]
    OtherSystem,
}

/// How the attempt to run [`TEST_PROGRAM`] in a sandbox has failed.
#[derive(Debug, Clone, thiserror::Error)]
pub enum TestFailure {
    #[error("{0}")]
    NotStarted(Arc<io::Error>),
    /// Bubblewrap has printed why it failed.
    #[error("{output}")]
    Explained { output: String },
    #[error("`{TEST_PROGRAM}` {0}")]
    Unexplained(ExitStatus),
}

impl From<io::Error> for TestFailure {
    fn from(error: io::Error) -> Self {
        Self::NotStarted(Arc::new(error))
    }
}

/// Tries a sandbox until one has worked, so that this machine's fault is never taken for a bot's.
pub fn check_available() -> Result<(), Unavailable> {
    static HAS_WORKED: AtomicBool = AtomicBool::new(false);
    if cfg!(not(target_os = "linux")) {
        return Err(Unavailable::OtherSystem);
    }
    if HAS_WORKED.load(Ordering::Relaxed) {
        return Ok(());
    }
    // The caller may be inside a runtime, where no second one can start.
    let attempt = thread::spawn(|| block_on(run_test_program())?);
    let outcome = attempt.join().expect("trying a sandbox does not panic");
    outcome.map_err(Unavailable::TestFailed)?;
    HAS_WORKED.store(true, Ordering::Relaxed);
    Ok(())
}

async fn run_test_program() -> Result<(), TestFailure> {
    let mut program = Program::new(CommandLine::of([TEST_PROGRAM]), "/".into());
    program.sandbox = Some(Sandbox { limits: Limits::default(), files: Files::Script });
    let mut process = Process::start(&program, &[], "sandbox")?;
    let exit_status = process.ended().await;
    if exit_status == ExitStatus::Exited(0) {
        return Ok(());
    }
    let output = process.output_tail();
    if output.is_empty() {
        Err(TestFailure::Unexplained(exit_status))
    } else {
        Err(TestFailure::Explained { output })
    }
}
