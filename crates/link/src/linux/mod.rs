//! All that only Linux has: the keeper, the sandbox, choosing cores and one socket option. Another system needs a
//! module with the same public items.

mod bubblewrap;
mod mounts;
mod reaper;
mod sandbox_init;
mod socket_broker;
mod syscalls;
mod toolchains;
mod usage;
mod view;

use std::os::unix::net::UnixStream;
use std::process::Command;
use std::{env, io};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

pub use socket_broker::{Opened, SocketBroker};
pub use toolchains::{offers, shows};

use crate::{Network, Program};

/// Unlike the path of this program, this still works after a new build has replaced it.
pub const OWN_EXECUTABLE: &str = "/proc/self/exe";

/// The command that runs a program, ends all that it has started when `socket` closes, and
/// reports its [`crate::ExitStatus`] there.
pub fn command(program: &Program, socket: UnixStream) -> io::Result<(Command, Network)> {
    let Some(sandbox) = &program.sandbox else {
        let mut command = reaper::command(program.command.words(), socket);
        command.current_dir(&program.folder);
        if let Some(libraries) = &program.python_libraries {
            let usual = env::var_os("PYTHONPATH");
            let folders =
                [libraries.clone()].into_iter().chain(usual.iter().flat_map(env::split_paths));
            command.env("PYTHONPATH", env::join_paths(folders).map_err(io::Error::other)?);
        }
        return Ok((command, Network::Open));
    };
    let (broker, far_end) = SocketBroker::pair()?;
    Ok((bubblewrap::command(program, sandbox, socket, far_end)?, Network::Sandbox(broker.into())))
}

/// Never returns if this process was started to look after a program.
pub fn take_over_if_asked() {
    reaper::take_over_if_asked();
    sandbox_init::take_over_if_asked();
}

/// Python's and Java's servers hold a reply's body back until its head is acknowledged, which the
/// kernel delays by 40 ms. It goes back to delaying with every write.
pub fn acknowledge_at_once(stream: &tokio::net::TcpStream) -> io::Result<()> {
    stream.set_quickack(true)
}

/// Those that this thread may run on, or none if that is not known.
pub fn allowed_cores() -> Vec<usize> {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect()
}

/// For this thread, and for the programs that it starts.
pub fn keep_to_cores(cores: impl IntoIterator<Item = usize>) -> io::Result<()> {
    let mut chosen = CpuSet::new();
    for core in cores {
        chosen.set(core);
    }
    Ok(sched_setaffinity(None, &chosen)?)
}
