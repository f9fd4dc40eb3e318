//! The way to a bot that plays through `botyard join`, over a connection that its owner has opened.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use botyard_core::{Fault, Status};
use botyard_link::{NoReply, PendingReply, Request, Route, Transport};
use tokio::sync::{mpsc, oneshot};

/// This leaves time to send a lost packet again.
const TIME_TO_CONFIRM: Duration = Duration::from_secs(2);

/// A host's way to a bot on another machine, for one match. The bot's owner is invited to the next
/// match once all clones are dropped.
#[derive(Clone)]
pub struct Tunnel {
    calls: mpsc::UnboundedSender<TunnelCall>,
    signs: Arc<Signs>,
}

/// The end of a [`Tunnel`] at the thread that has the connection. Dropping it closes the tunnel.
pub struct TunnelEnd {
    pub calls: mpsc::UnboundedReceiver<TunnelCall>,
    signs: Arc<Signs>,
}

/// What has been heard from the other machine, apart from replies.
#[derive(Default)]
struct Signs {
    /// Whether the bot has used half of its time for the latest request.
    is_thinking: AtomicBool,
    has_owner_left: AtomicBool,
}

/// What a host passes on to the other machine.
pub enum TunnelCall {
    /// The bot waits under the name `row`. `link` leads its owner to its matches.
    Queued {
        row: String,
        link: Option<String>,
    },
    /// The host wants to know that the bot is still running.
    Check(oneshot::Sender<()>),
    /// The bot has a seat in the match of this number.
    Started(u64),
    Ask(Request, oneshot::Sender<Result<Vec<u8>, NoReply>>),
    /// The bot's match is over, for this reason.
    Dismiss(String),
}

impl Tunnel {
    /// What a replay calls this transport.
    pub const TRANSPORT: &str = "join";

    pub fn open() -> (Self, TunnelEnd) {
        let (sender, receiver) = mpsc::unbounded_channel();
        let signs = Arc::<Signs>::default();
        (Self { calls: sender, signs: signs.clone() }, TunnelEnd { calls: receiver, signs })
    }

    pub fn is_closed(&self) -> bool {
        self.calls.is_closed()
    }

    pub fn pass_on(&self, call: TunnelCall) {
        // A call that expects an answer finds out that the tunnel has closed.
        let _ = self.calls.send(call);
    }

    /// Fails unless the other machine confirms that the bot is running.
    pub async fn check(&self) -> Result<(), NoReply> {
        let (sender, confirmation) = oneshot::channel();
        self.pass_on(TunnelCall::Check(sender));
        let Ok(confirmed) = tokio::time::timeout(TIME_TO_CONFIRM, confirmation).await else {
            let problem = "its `botyard join` does not answer".to_owned();
            return Err(NoReply::Reported { problem, bytes: None });
        };
        confirmed.map_err(|_| self.closure())
    }

    /// A clause for a late reply, unless the bot is known to have been slow itself.
    pub(crate) fn explain_lateness(&self) -> &'static str {
        if self.signs.is_thinking.load(Ordering::Relaxed) {
            return "";
        }
        "; nothing at all came from its machine, so the network or that machine may be at fault"
    }

    fn closure(&self) -> NoReply {
        let cause = if self.signs.has_owner_left.load(Ordering::Relaxed) {
            "its owner stopped `botyard join`"
        } else {
            "the connection to its machine was lost, through no fault of its code"
        };
        NoReply::Gone(Box::new(Fault::new(Status::Timeout, cause)))
    }

    async fn ask(&self, request: &Request) -> Result<Vec<u8>, NoReply> {
        // A host that could choose the path could reach more than the bot on the student's machine.
        if request.route != Route::ROOT {
            let cause = "`botyard join` passes requests only to a bot's own URL";
            return Err(NoReply::Machine(io::Error::other(cause)));
        }
        let (sender, reply) = oneshot::channel();
        self.signs.is_thinking.store(false, Ordering::Relaxed);
        self.pass_on(TunnelCall::Ask(request.clone(), sender));
        reply.await.unwrap_or_else(|_| Err(self.closure()))
    }
}

impl Transport for Tunnel {
    fn name(&self) -> String {
        Self::TRANSPORT.to_owned()
    }

    /// The bot listens nowhere that this machine can see.
    fn address(&self) -> Option<SocketAddr> {
        None
    }

    fn exchange<'a>(&'a mut self, request: &'a Request) -> PendingReply<'a> {
        Box::pin(self.ask(request))
    }
}

impl TunnelEnd {
    pub fn note_thinking(&self) {
        self.signs.is_thinking.store(true, Ordering::Relaxed);
    }

    pub fn note_owner_left(&self) {
        self.signs.has_owner_left.store(true, Ordering::Relaxed);
    }
}
