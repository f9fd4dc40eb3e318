//! `botyard serve`, which runs a contest.

use std::io::Write;
use std::path::PathBuf;

use botyard_batch::Resources;
use botyard_contest::ContestServer;

use crate::address::listen_address;
use crate::registry::registry;
use crate::signals::stop_on_signal;

const DEFAULT_PORT: u16 = 8080;

/// The arguments of `botyard serve`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataFlag,
    /// HOST:PORT, or one of the two [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The contest's games, settings and deadline [default: contest.toml in the data folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    resources: Resources,
}

/// The `--data` flag of every command that works on a contest's folder.
#[derive(clap::Args)]
pub struct DataFlag {
    /// The folder that holds all of the contest
    #[arg(long = "data", value_name = "DIR")]
    pub folder: PathBuf,
}

pub fn run(Args { data, listen, config, resources }: Args) -> anyhow::Result<()> {
    let address = listen_address(listen.as_deref(), DEFAULT_PORT)?;
    let stop = stop_on_signal()?;
    let server = ContestServer::open(
        &data.folder,
        config.as_deref(),
        address,
        &resources,
        registry(),
        stop,
    )?;
    // Scripts wait for this line, so it is not JSON as the log is. Without stderr, nobody waits.
    let announcement = format!("listening on {}\n", server.address);
    let _ = std::io::stderr().write_all(announcement.as_bytes());
    Ok(server.run()?)
}
