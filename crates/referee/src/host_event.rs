//! What a spectator of a match or a host is told.

use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc;

use botyard_core::MatchResult;
use botyard_core::live::{MatchEvent, MatchHeader};
use botyard_stats::Standing;

/// Where each seat's bot joined from; `None` for one that did not come over the network.
pub type Addresses = Vec<Option<SocketAddr>>;

/// Something that a spectator of a match or a host is told.
pub enum HostEvent {
    /// A match of an earlier run, from the host's folder.
    Earlier(FinishedMatch),
    /// The standings as the host starts, or as it ends.
    Standings(Vec<Standing>),
    /// Bots can join at this address.
    Listening(SocketAddr),
    CannotJoin(JoinProblem),
    /// These bots have joined, and are not playing.
    Waiting(Vec<WaitingBot>),
    Countdown(Countdown),
    /// A host starts the match of this number. At a table, only the bots that joined are named.
    Started {
        number: u64,
        names: Vec<String>,
    },
    /// A match has begun, and its events will come through the channel. A host's tables do not
    /// send this, as it would show the room what the fog hides.
    Begun(MatchHeader, mpsc::Receiver<MatchEvent>),
    /// The match of this number, at a table, counts for nobody.
    CalledOff(u64),
    Finished {
        finished: FinishedMatch,
        standings: Vec<Standing>,
        /// The bytes of its replay, unless that is in the host's folder.
        unsaved_replay: Option<Vec<u8>>,
    },
    /// No more bots can join.
    Closed,
}

/// A match that a host has finished.
pub struct FinishedMatch {
    pub number: u64,
    pub result: MatchResult,
    pub addresses: Addresses,
}

/// Why a host has refused a bot, or cannot reach it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JoinProblem {
    pub from: IpAddr,
    /// The bot's row, if it has got so far.
    pub name: Option<String>,
    pub reason: String,
}

/// A bot that has joined, and has no seat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WaitingBot {
    pub name: String,
    /// Whether it is one of the host's own.
    pub is_own: bool,
    /// Whether it has paid for the next round of a persistent arena.
    pub has_paid: bool,
}

/// The clock of a persistent arena.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Countdown {
    pub is_round_on: bool,
    /// The seconds until the round ends, or else until the wait does.
    pub seconds: u64,
    /// The fewest who must have paid for a round to start.
    pub quorum: usize,
}
