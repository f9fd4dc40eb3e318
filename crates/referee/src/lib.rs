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
mod show;
mod shutdown;
mod trial;
mod watcher;

pub use bot_env::BotEnv;
pub use botyard_core::{Level, Script};
pub use coaching::{Coaching, Examiner, Prompter, TranscriptEntry, gave_up};
pub use dialling::{Redial, explain};
pub use game::{Approach, Console, Exchange, FileFlag, Game, Info, InputOf, SettingsOf};
pub use house::{Addresses, House, Steward};
pub use kit::Kit;
pub use lobby::{Arrival, Lobby, Registrations, accept_each, accept_each_noting_errors};
pub use report::{Check, Finding, Report, Severity};
pub use seat::{Claim, Link, Seat};
pub use show::{Mark, MarkKind, Show};
pub use trial::Trial;
