use std::io::Write;
use std::path::PathBuf;

use botyard_batch::Resources;
use botyard_contest::Server;

use crate::address::listen_address;
use crate::signals::stop_on_signal;

const USUAL_PORT: u16 = 8080;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: Data,
    /// HOST:PORT, or one of the two [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The contest's games, settings and deadline [default: contest.toml in the data folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    resources: Resources,
}

#[derive(clap::Args)]
pub struct Data {
    /// The folder that holds all of the contest
    #[arg(long = "data", value_name = "DIR")]
    pub folder: PathBuf,
}

pub fn run(Args { data, listen, config, resources }: Args) -> anyhow::Result<()> {
    let address = listen_address(listen.as_deref(), USUAL_PORT)?;
    let server =
        Server::open(&data.folder, config.as_deref(), address, &resources, stop_on_signal()?)?;
    // Scripts wait for this line, so it is not JSON as the log is. Without stderr, nobody waits.
    let _ = std::io::stderr().write_all(format!("listening on {}\n", server.address).as_bytes());
    server.run()
}
