//! The meeting point of a game and the rest of Botyard: a game implements [`Game`], and its
//! referee gets [`Seat`]s. `docs/architecture.md` walks through adding one.

mod bot_env;
mod dialling;
mod game;
mod lobby;
mod seat;

pub use bot_env::BotEnv;
pub use dialling::{Redial, explain};
pub use game::{Exchange, Game, Info, Level, SettingsOf};
pub use lobby::{Arrival, Lobby, accept_each};
pub use seat::{Claim, Link, Seat};
