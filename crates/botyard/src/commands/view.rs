use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::Context;
use botyard_runner::files;
use botyard_web::{Landing, LiveMatches, Site, ViewerServer};

use crate::address::listen_address;
use crate::signals::stop_on_signal;
use crate::watching::{invite, keep_showing};

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or a tournament's folder
    replay: PathBuf,
    #[command(flatten)]
    place: Place,
}

#[derive(clap::Args)]
pub struct Place {
    /// Where the viewer listens: HOST:PORT, or one of the two [default: 127.0.0.1 and any free port]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Only print the viewer's address
    #[arg(long)]
    no_open: bool,
}

impl Place {
    pub fn open(&self, live_matches: LiveMatches) -> anyhow::Result<()> {
        self.show(Site::of_live_matches(live_matches, Landing::FirstMatch))
    }

    fn show(&self, site: Site) -> anyhow::Result<()> {
        let server = ViewerServer::start(site, listen_address(self.listen.as_deref(), 0)?)?;
        tracing::info!("listening on {}", server.address);
        invite(&server, self.no_open);
        Ok(())
    }
}

pub fn run(Args { replay: path, place }: Args) -> anyhow::Result<()> {
    if path.is_dir() {
        let stop = stop_on_signal()?;
        return place.show(Site::of_tournament(&path)?).map(|()| keep_showing(&stop));
    }
    let (game, replay) = files::read_replay_with_game(&path)?;
    let (replay, stop, (verdict, verified)) =
        (Arc::new(replay), stop_on_signal()?, mpsc::channel());
    let to_verify = replay.clone();
    std::thread::spawn(move || verdict.send(game.verify(&to_verify)));
    let live_matches = LiveMatches::new(game);
    let shown = live_matches.add_replay(replay);
    // A long match is shown while it is still being checked.
    let early = verified.recv_timeout(Duration::from_millis(300)).ok();
    early
        .transpose()
        .map_err(anyhow::Error::from)
        .and(shown)
        .with_context(|| path.display().to_string())?;
    place.open(live_matches)?;
    verified.recv().ok().transpose().with_context(|| path.display().to_string())?;
    keep_showing(&stop);
    Ok(())
}
