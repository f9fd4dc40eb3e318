//! One match, from its bots' start to its replay. `docs/architecture.md` shows how to add a game.
//!
//! ```text
//! play -> launch -> Seat <-> a loop <-> Recorder -> Rules
//!                    |
//!                Transport
//! ```
//!
//! [`play`] starts a [`Seat`] for each bot of a [`MatchSpec`], and hands them to the [`Referee`] of
//! its [`Game`]. That is mostly one of the two stock loops, which are the match loops that games
//! share. A loop observes the state, has the game's [`Codec`] make a request of that, asks the
//! seat, and records the decision.
//!
//! `play` knows no game's types, so it reaches the loop through [`AnyMatch::run`]. That calls
//! [`Referee::run`], which for a stock loop is the `run` in `loops/all_at_once.rs` or in
//! `loops/turn_by_turn.rs`.

mod any_referee;
mod arena;
pub mod bot_variables;
mod callers;
pub mod check;
pub mod client;
mod codec;
mod context;
mod error;
mod game;
mod host_event;
mod kit;
mod launch;
mod lobby;
mod loops;
mod packing;
mod play;
mod presence;
mod probe;
mod referee;
mod remote_bot;
mod replay_feed;
mod replayer;
mod runtime;
mod seat;
mod spec;
mod tunnel;
mod wire;

pub use any_referee::{AnyMatch, AnyReferee};
pub use arena::{Arena, ArenaConfig, ArenaHooks, ArenaVisit, Prompt, RunArena, VisitEnd};
pub use botyard_link::{Clock, Precision, Request, Route};
pub use callers::{Accept, Callers, PassedConnection};
pub use codec::{BadReply, Codec};
pub use context::{RunContext, StopToken};
pub use error::{MatchError, RulesMistake, VoidCause};
pub use game::{
    DevTools, FileFlag, Game, GameInfo, HostMode, Hosting, ManualPage, Registry, ViewerInfo,
};
pub use host_event::{Addresses, Countdown, FinishedMatch, HostEvent, JoinProblem, WaitingBot};
pub use kit::Kit;
pub use launch::BotLauncher;
pub use lobby::{
    AddressTaken, Lobby, Registration, Registrations, ServeLobby, accept_each,
    accept_each_noting_errors,
};
pub use packing::{PackedExchange, TextTable};
pub use play::{collect_reports, play, play_once, play_with_remote_bots};
pub use presence::{Presence, SeatLease};
pub use referee::Referee;
pub use remote_bot::RemoteBot;
pub use replay_feed::{Exchange, RecordedRequest, ReplayFeed, RerunListener};
pub use replayer::{ReplayStart, Replayer};
pub use runtime::run_on_this_thread;
pub use seat::{
    Answer, Forgives, Link, ReplyLimits, Seat, SeatConfig, TurnLimit, advice_on_dialling,
};
pub use spec::{MatchSpec, Purpose, fresh_seed};
pub use tunnel::{Tunnel, TunnelCall, TunnelEnd};
pub use wire::{ConnectMode, FinalMessage, Wire};
