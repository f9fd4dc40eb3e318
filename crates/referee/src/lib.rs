//! The meeting point of a game and the rest of Botyard: a game implements [`Game`], and its
//! referee gets [`Seat`]s. `docs/architecture.md` walks through adding one.

mod bot_env;
mod coaching;
pub mod diagnosis;
mod dialling;
mod game;
mod house;
mod kit;
mod lobby;
mod report;
mod seat;
mod shutdown;
mod trial;
mod watcher;

pub use bot_env::BotEnv;
pub use botyard_core::{Level, Script};
pub use botyard_core::{Mark, MarkKind, Render};
pub use coaching::{CheckRunner, DevTools, ReplayFeed, TranscriptEntry, gave_up};
pub use dialling::{Redial, explain};
pub use game::{ConnectMode, Console, Exchange, FileFlag, Game, Info, InputOf, SettingsOf};
pub use house::{Addresses, ArenaConfig, ArenaHooks};
pub use kit::Kit;
pub use lobby::{Arrival, Lobby, Registrations, accept_each, accept_each_noting_errors};
pub use report::{CheckReport, CheckStep, Finding, Severity};
pub use seat::{Link, Seat, SeatLease};
pub use trial::CheckMatch;
