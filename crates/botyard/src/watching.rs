//! Opening the viewer, for a replay or for matches as they are played.

use std::ffi::OsStr;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::process::Stdio;
use std::time::Duration;

use botyard_host::{HostPlan, Output, StudentPages};
use botyard_referee::{Game, RunContext, StopToken};
use botyard_web::{Classroom, Landing, LiveMatches, Site, ViewerServer, serve_passed_connections};

use crate::signals::stop_on_signal;

/// With the same port each time, an open projector page finds a host that is started again.
const USUAL_PROJECTOR_PORT: u16 = 61110;

#[derive(clap::Args)]
pub struct WatchFlags {
    /// Watch in the browser. Only this machine can open the page. A host also shows students their
    /// own matches, at the address at which they join
    #[arg(long)]
    pub watch: bool,
    /// The viewer's port [default: any free one; a host tries 61110 first]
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
            context.events = Some(live_matches.events());
            let site = Site::of_live_matches(live_matches, landing);
            let server = ViewerServer::start(site, on_loopback(self.watch_port.unwrap_or(0)))?;
            if let Landing::FirstMatch = landing {
                tracing::info!("listening on {}", server.address);
            }
            invite(&server, self.no_open);
        }
        Ok(context)
    }

    /// The same for a host. It opens the projector's page, and adds the students' to the plan.
    pub fn host_context(&self, plan: &mut HostPlan) -> anyhow::Result<RunContext> {
        let mut context = RunContext::unwatched(stop_on_signal()?);
        if !self.watch {
            return Ok(context);
        }
        let folder = match &plan.output {
            Output::Folder(path) => Some(path.as_path()),
            Output::Nothing | Output::Replay(_) => None,
        };
        let classroom = Classroom::new(plan.spec.game, folder);
        context.events = Some(classroom.events());
        let browsers = serve_passed_connections(classroom.student_site())?;
        plan.student_pages = Some(StudentPages { links: classroom.links(), browsers });

        let start = |port| ViewerServer::start(classroom.projector_site(), on_loopback(port));
        let server = match self.watch_port {
            Some(port) => start(port)?,
            None => start(USUAL_PROJECTOR_PORT).or_else(|_| start(0))?,
        };
        invite(&server, self.no_open);
        Ok(context)
    }
}

fn on_loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

/// Prints the viewer's address, and opens it in a browser if there is a display.
pub fn invite(server: &ViewerServer, no_open: bool) {
    tracing::info!("watch at {}", server.url());
    if !no_open
        && has_display()
        && let Err(error) = open_browser(server.url())
    {
        tracing::warn!("cannot open a browser: {error}");
    }
}

/// Without a display, a text browser might take over the terminal.
fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") {
        return ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].into_iter().any(is_set);
    }
    !is_set("SSH_CONNECTION")
}

/// Tries the system's ways to open an address, until one of them starts.
fn open_browser(url: impl AsRef<OsStr>) -> io::Result<()> {
    if cfg!(not(windows)) {
        return open::that_detached(url);
    }
    let mut outcome = Err(io::ErrorKind::NotFound.into());
    for mut command in open::commands(url) {
        botyard_link::system::let_outlive_botyard(&mut command);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        outcome = command.spawn().map(drop);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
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
