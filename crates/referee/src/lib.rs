//! The meeting point of a game and the rest of Botyard: a game implements [`Game`], and its
//! referee gets [`Seat`]s. `docs/architecture.md` walks through adding one.

mod bot_env;
mod coaching;
mod dialling;
mod game;
mod house;
mod kit;
mod lobby;
mod parting;
mod report;
mod seat;
mod show;
mod watcher;

pub use bot_env::BotEnv;
pub use botyard_core::{Level, Script};
pub use coaching::{Coaching, Examiner, Prompter, TranscriptEntry, Trial, gave_up};
pub use dialling::{Redial, explain};
pub use game::{Approach, Console, Exchange, FileFlag, Game, Info, InputOf, SettingsOf};
pub use house::{Addresses, House, Steward};
pub use kit::Kit;
pub use lobby::{Arrival, Lobby, accept_each};
pub use report::{Check, Finding, Report};
pub use seat::{Claim, Link, Seat};
pub use show::{Mark, MarkKind, Show};
