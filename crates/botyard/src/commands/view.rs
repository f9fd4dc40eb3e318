//! `botyard view`: a replay, a tournament or a host's matches, in the browser.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Context;
use botyard_batch::grade;
use botyard_core::InputError;
use botyard_results::RunInUse;
use botyard_web::{
    Classroom, Disclosure, Landing, LiveMatches, Site, StoredMatch, ViewerServer, is_host_folder,
};

use crate::address::listen_address;
use crate::privacy_flags::PrivacyFlags;
use crate::progress::with_status;
use crate::registry::{read_replay_showing_progress, registry};
use crate::signals::stop_on_signal;
use crate::watching::{invite, keep_showing};

/// A replay that fails within this time opens no browser. A longer match is shown while it is
/// still being checked.
const TIME_TO_REFUSE: Duration = Duration::from_millis(30);

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or the folder of a tournament or a host
    replay: PathBuf,
    #[command(flatten)]
    viewer: ViewerFlags,
    #[command(flatten)]
    privacy: PrivacyFlags,
}

#[derive(clap::Args)]
pub struct ViewerFlags {
    /// Where the viewer listens: HOST:PORT, or one of the two [default: 127.0.0.1 and any free
    /// port]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Only print the viewer's address
    #[arg(long)]
    no_open: bool,
}

impl ViewerFlags {
    pub fn open(&self, live_matches: LiveMatches) -> anyhow::Result<()> {
        self.show(Site::of_live_matches(live_matches, Landing::FirstMatch), self.address()?)
    }

    fn address(&self) -> Result<SocketAddr, InputError> {
        listen_address(self.listen.as_deref(), 0)
    }

    fn show(&self, site: Site, address: SocketAddr) -> anyhow::Result<()> {
        let server = ViewerServer::start(site, address)?;
        tracing::info!("listening on {}", server.address);
        invite(&server, self.no_open);
        Ok(())
    }
}

pub fn run(Args { replay: path, viewer, privacy }: Args) -> anyhow::Result<()> {
    let address = viewer.address()?;
    let is_local = address.ip().is_loopback();
    let disclosure =
        privacy.disclosure(if is_local { Disclosure::Everything } else { Disclosure::Public });
    if path.join(grade::MANIFEST).exists() {
        let cause = format!("it holds grades; open its {} in a browser", grade::OVERVIEW);
        return Err(InputError::new(cause).within(path.display()).into());
    }
    if path.is_dir() {
        let _in_use = RunInUse::claim(&path);
        let stop = stop_on_signal()?;
        let site = if is_host_folder(&path) {
            Classroom::of_folder(&path, registry(), disclosure)?.student_site()
        } else {
            Site::of_tournament(&path, registry(), disclosure)?
        };
        viewer.show(site, address)?;
        keep_showing(&stop);
        return Ok(());
    }
    let file = || path.display().to_string();
    let (game, replay) = read_replay_showing_progress(&path)?;
    let stored = StoredMatch::new(game, replay, disclosure);
    let live_matches = LiveMatches::new(game);
    let playback = live_matches.add_playback(stored.start().with_context(file)?);
    let stop = stop_on_signal()?;
    let (sender, outcome) = mpsc::channel();
    std::thread::spawn(move || {
        // The browser needs the processor for the first frame meanwhile.
        botyard_link::lower_thread_priority();
        let status = || format!("loading the match: {}%", stored.percent_played());
        sender.send(with_status(status, || stored.load_into(&playback)))
    });

    if let Ok(loaded) = outcome.recv_timeout(TIME_TO_REFUSE) {
        loaded.with_context(file)?;
    }
    viewer.show(Site::of_live_matches(live_matches, Landing::FirstMatch), address)?;
    if let Ok(loaded) = outcome.recv() {
        loaded.with_context(file)?;
    }
    keep_showing(&stop);
    Ok(())
}
