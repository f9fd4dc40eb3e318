//! Opening the viewer, for a replay or for matches as they are played.

use std::net::Ipv4Addr;
use std::time::Duration;

use botyard_referee::{Game, RunContext, StopToken};
use botyard_web::{Landing, LiveMatches, Site, ViewerServer};

use crate::signals::stop_on_signal;

#[derive(clap::Args)]
pub struct WatchFlags {
    /// Watch in the browser. The viewer shows every bot's log, so only this machine can open it
    #[arg(long)]
    pub watch: bool,
    /// The viewer's port [default: any free one]
    #[arg(long, value_name = "N", requires = "watch")]
    watch_port: Option<u16>,
    /// Only print the viewer's address
    #[arg(long, requires = "watch")]
    no_open: bool,
}

impl WatchFlags {
    pub fn context(&self, game: &'static Game, landing: Landing) -> anyhow::Result<RunContext> {
        let mut context = RunContext::unwatched(stop_on_signal()?);
        if self.watch {
            let live_matches = LiveMatches::new(game);
            let address = (Ipv4Addr::LOCALHOST, self.watch_port.unwrap_or(0));
            context.events = Some(live_matches.events());
            let server =
                ViewerServer::start(Site::of_live_matches(live_matches, landing), address.into())?;
            // Under a host, `listening on` is where the bots join.
            if let Landing::FirstMatch = landing {
                tracing::info!("listening on {}", server.address);
            }
            invite(&server, self.no_open);
        }
        Ok(context)
    }
}

/// Prints the viewer's address, and opens it in a browser if there is a display.
pub fn invite(server: &ViewerServer, no_open: bool) {
    tracing::info!("watch at {}", server.url());
    // Without a display, a text browser might take over the terminal.
    let signs = ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"];
    let has_display =
        signs.iter().any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if has_display
        && !no_open
        && let Err(error) = open::that_detached(server.url())
    {
        tracing::warn!("cannot open a browser: {error}");
    }
}

/// Waits for Ctrl-C, as a match may be over long before anyone has seen it.
pub fn keep_showing(stop: &StopToken) {
    if !stop.is_cancelled() {
        tracing::info!("the viewer stays open until Ctrl-C");
    }
    while !stop.is_cancelled() {
        std::thread::sleep(Duration::from_millis(50));
    }
}
