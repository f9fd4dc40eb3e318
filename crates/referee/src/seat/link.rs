//! What stands behind a seat.

use std::net::SocketAddr;

use botyard_core::{Fault, Level, Script};
use botyard_link::{Lines, Transport};

use crate::Tunnel;

/// How the referee reaches the bot in a seat.
pub enum Link {
    /// It is a built-in bot, which the game's loop makes and calls.
    BuiltIn(Level),
    /// It is Lua, which the game's loop runs.
    Script(Script),
    Stdio(Lines),
    /// It speaks the game's own protocol.
    Network(Box<dyn Transport>),
    /// It runs on another machine, under `botyard join`.
    Tunnel(Tunnel),
    /// The game's loop passes its messages itself, over the transport of this name.
    Relayed(&'static str),
    /// The bot never came up. It is removed when it is first asked.
    Broken(Fault),
    /// The bot has been dismissed.
    Closed,
}

impl Link {
    /// What a replay calls the transport of a bot that gets typed values and no bytes.
    pub const BUILT_IN: &str = "built-in";

    /// What a replay calls the transport, if the bot has one.
    pub(super) fn transport_name(&self) -> Option<String> {
        match self {
            Self::BuiltIn(_) | Self::Script(_) => Some(Self::BUILT_IN.to_owned()),
            Self::Stdio(lines) => Some(lines.name()),
            Self::Network(transport) => Some(transport.name()),
            Self::Tunnel(tunnel) => Some(tunnel.name()),
            Self::Relayed(name) => Some((*name).to_owned()),
            Self::Broken(_) | Self::Closed => None,
        }
    }

    pub(super) fn transport(&mut self) -> Option<&mut dyn Transport> {
        match self {
            Self::Stdio(lines) => Some(lines),
            Self::Network(transport) => Some(&mut **transport),
            Self::Tunnel(tunnel) => Some(tunnel),
            _ => None,
        }
    }

    /// The bot's address, if it is known.
    pub(super) fn address(&self) -> Option<SocketAddr> {
        match self {
            Self::Network(transport) => transport.address(),
            _ => None,
        }
    }
}
