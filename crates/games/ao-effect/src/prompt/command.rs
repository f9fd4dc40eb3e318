//! The flags of `botyard aos`, and what it does from start to end.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use botyard_referee::{ArenaConfig, MatchError};
use clap::FromArgMatches;

use super::connection::{ArenaConnection, TICK};
use super::error::PromptError;
use super::keyboard::open_terminal;
use super::local_arena::LocalArena;
use super::lua_file::read_with_modules;
use super::remote_arena::RemoteArena;
use super::session::PromptSession;
use super::stored_process::{DEFAULT_NAME, StoredProcess};
use super::user_process::UserProcess;

/// The flags that mean something only for an arena in this program.
const LOCAL_FLAGS: [&str; 8] =
    ["against", "speed", "arena", "map", "set", "config", "replay", "watch"];

/// The flags that `botyard aos` adds to those of every prompt.
#[derive(Debug, clap::Args)]
pub struct PromptFlags {
    /// The process keeps its id, globals, handlers and balance under this name [default: `default`
    /// at a terminal, and otherwise nothing is kept]
    name: Option<String>,
    /// Load a Lua file first; repeatable
    #[arg(long, value_name = "FILE")]
    load: Vec<PathBuf>,
    /// Start the process over, with a new id
    #[arg(long)]
    fresh: bool,
    /// Join a `botyard host ao-effect` instead of running an arena here
    #[arg(long, value_name = "URL", conflicts_with_all = LOCAL_FLAGS)]
    connect: Option<String>,
    /// Run the arena's clock this many times faster than real time
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    /// Exit with status 1 at the first Lua error, so that a script's `assert` fails a test
    #[arg(long)]
    strict: bool,
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(speed) if (0.01..=1000.0).contains(&speed) => Ok(speed),
        _ => Err("expected a number from 0.01 to 1000"),
    }
}

/// Runs the prompt until the user leaves.
pub async fn run_with_flags(
    config: ArenaConfig<'_>,
    matches: clap::ArgMatches,
) -> Result<(), MatchError> {
    let flags = PromptFlags::from_arg_matches(&matches).map_err(MatchError::game)?;
    Ok(run(config, flags).await?)
}

async fn run(config: ArenaConfig<'_>, flags: PromptFlags) -> Result<(), PromptError> {
    let is_terminal = io::stdin().is_terminal();
    let default_name = if is_terminal { Some(DEFAULT_NAME) } else { None };
    let name = flags.name.as_deref().or(default_name);
    let mut scripts = Vec::new();
    for path in &flags.load {
        scripts.push(read_with_modules(path)?);
    }
    let stored = StoredProcess::open(name, flags.fresh, config.seed)?;
    let process = UserProcess::restore(stored).await?;
    let arena = match &flags.connect {
        Some(url) => {
            let arena = RemoteArena::connect(url, &process.stored, config.context.stop).await?;
            ArenaConnection::Remote(arena)
        }
        None => {
            let arena = LocalArena::open(config, &process.stored).await?;
            ArenaConnection::Local(Box::new(arena))
        }
    };
    let (screen, mut keyboard) = open_terminal(is_terminal, process.stored.history_file())?;
    let mut session = PromptSession::new(process, arena, screen, flags.strict);
    if is_terminal {
        session.greet()?;
    }
    for script in &scripts {
        session.load(script).await?;
    }
    // A local arena's clock stands still for a script, so that the script can be a test.
    let is_clock_running = is_terminal || flags.connect.is_some();
    let time_per_tick = if is_clock_running { TICK.mul_f64(flags.speed) } else { Duration::ZERO };
    session.run(&mut keyboard, time_per_tick).await?;
    session.leave().await
}
