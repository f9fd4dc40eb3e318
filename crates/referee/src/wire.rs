//! How a game's bots are connected, and what goes around the bodies of its messages.

use botyard_link::{Request, Route};
use schemars::Schema;

use crate::ServeLobby;

/// All about a game's protocol that does not depend on the state of a match.
#[derive(Clone, Copy)]
pub struct Wire {
    pub connect: ConnectMode,
    /// The message that tells a bot that its match is over, if the protocol has one.
    pub final_message: Option<FinalMessage>,
    /// The exact bytes of a body on a transport of the game's own, by that transport's name.
    pub frame: fn(transport: &str, body: &str) -> Vec<u8>,
    /// The JSON Schema of each kind of message, by a name that suits a file.
    pub schemas: fn() -> Vec<(&'static str, Schema)>,
}

impl Wire {
    /// Requests on stdin and replies on stdout, and nothing else.
    pub const STDIO: Self = Self {
        connect: ConnectMode::Stdio,
        final_message: None,
        frame: |_, body| body.into(),
        schemas: Vec::new,
    };
}

/// How a game's bots and Botyard come together. In every game a program may use stdio instead.
#[derive(Clone, Copy)]
pub enum ConnectMode {
    /// There is no other way than stdio.
    Stdio,
    /// A bot listens, and registers at a lobby that this function serves.
    Register(ServeLobby),
    /// A bot is an HTTP server.
    Http,
    /// A bot is a Lua script, which the game's referee runs.
    Lua,
}

impl ConnectMode {
    /// Whether programs have a protocol beside stdio.
    pub fn uses_network(self) -> bool {
        matches!(self, Self::Register(_) | Self::Http)
    }
}

/// The message that tells a bot that its match is over.
#[derive(Clone, Copy)]
pub struct FinalMessage {
    pub route: Route,
    /// Makes the body, from the reason why the bot's match is over.
    pub body: fn(reason: &str) -> String,
}

impl FinalMessage {
    pub fn request(&self, reason: &str) -> Request {
        Request { route: self.route, ..Request::new((self.body)(reason)) }
    }
}
