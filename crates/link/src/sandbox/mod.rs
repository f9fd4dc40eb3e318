//! Running a program under bubblewrap, with a loopback of its own. `docs/sandbox.md` says what
//! that protects against.

mod limits;

use std::sync::OnceLock;

pub use limits::{Limits, Size};

pub use crate::platform::{Opened, offers, shows};
use crate::{CommandLine, Ending, Process, Program, block_on};

/// Every sandbox has these to itself. Bots that cannot be told their ports expect them.
pub const DISCOVERY_PORT: u16 = 61111;
pub const BOT_PORT: u16 = 62222;

#[derive(Debug, Clone)]
pub struct Sandbox {
    pub limits: Limits,
    pub view: View,
}

/// What a program sees of its folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Folder,
    /// A copy that it may write to, which [`Opened::folder`] leads to.
    Workshop,
    /// Only the program and its script, as the folder is whichever one the user was in.
    Script,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error(
    "the sandbox is not available: {0}\nIt needs bubblewrap 0.8 or later (`apt install \
     bubblewrap`), and a system that lets it make namespaces; docs/sandbox.md says how"
)]
pub struct Unavailable(String);

/// Tries a sandbox once, so that this machine's fault is never taken for a bot's.
pub fn check_available() -> Result<(), Unavailable> {
    static VERDICT: OnceLock<Result<(), String>> = OnceLock::new();
    let attempt = async {
        let command = CommandLine::try_from("/bin/true".to_owned()).expect("this is a command");
        let sandbox = Some(Sandbox { limits: Limits::default(), view: View::Script });
        let program = Program { sandbox, ..Program::new(command, "/".into()) };
        let mut process = Process::start(&program, &[], "sandbox").map_err(|e| e.to_string())?;
        match process.ended().await {
            Ending::Exited(0) => Ok(()),
            _ => Err(process.crash().await.cause),
        }
    };
    let verdict = VERDICT.get_or_init(|| block_on(attempt).map_err(|error| error.to_string())?);
    verdict.clone().map_err(Unavailable)
}
