//! What a game offers a bot's author: kits to start from, a check, and a way to debug.

use botyard_core::replay::ReplyErrorKind;
use botyard_core::{Rules, Symptom};
use botyard_link::NoReply;
use serde::Serialize;

use crate::{CheckMatch, CheckReport, Game, Kit, Level, Script, Seat, SettingsOf};

#[expect(async_fn_in_trait, reason = "a match stays on one thread, so no future need be Send")]
pub trait DevTools: Game {
    const KITS: &[Kit];

    /// For a match just long enough to remove a bot that never answers.
    fn smoke_test_settings(usual: SettingsOf<Self>) -> SettingsOf<Self>;

    /// Plays trial matches, and reads from them what the bot gets wrong.
    async fn check(runner: &impl CheckRunner<Self>, report: &mut CheckReport)
    -> anyhow::Result<()>;

    /// Sends a bot all that the prompter gives, as that seat was sent it.
    async fn rerun(
        seat: &mut Seat<Self>,
        number: usize,
        feed: &mut impl ReplayFeed<Self::Rules>,
    ) -> anyhow::Result<()>;
}

pub trait ReplayFeed<R: Rules> {
    /// The next state in which the seat was asked, with the input that followed.
    fn prompt(&mut self) -> Option<(&R, &R::Input)>;

    /// What the bot answers now, as it came and as [`crate::Exchange::reply`] would spell it.
    fn record_reply(&mut self, raw: &str, plain: Option<String>);
}

/// Why a bot that is being rerun has given no answer.
pub async fn gave_up<G: Game>(seat: &mut Seat<G>, failure: NoReply) -> anyhow::Error {
    match seat.crash().await {
        Some(crash) => anyhow::anyhow!(crash),
        None => anyhow::anyhow!(failure.to_string()),
    }
}

#[expect(async_fn_in_trait, reason = "a match stays on one thread, so no future need be Send")]
pub trait CheckRunner<G: Game> {
    /// The defaults, with the user's changes.
    fn settings(&self) -> SettingsOf<G>;

    /// Whether the bot has no `bot.toml`, so that Botyard had to find out how to run it.
    fn is_recognised(&self) -> bool;

    /// The bot's files, if it is a Lua bot.
    fn script(&self) -> Option<&Script>;

    /// The bot has the first seat.
    async fn trial(
        &self,
        settings: SettingsOf<G>,
        opponent: Option<Level>,
    ) -> anyhow::Result<CheckMatch>;

    /// Plays a trial in which a `stdio` bot is run on its game's own protocol, or the other way
    /// round. Gives `None` for a bot that is not a program.
    async fn trial_on_other_protocol(
        &self,
        settings: SettingsOf<G>,
        opponent: Option<Level>,
    ) -> anyhow::Result<Option<CheckMatch>>;

    /// Plays a trial in which the bot's registration is refused.
    async fn turn_away(&self) -> anyhow::Result<CheckMatch>;
}

/// One request to a seat with all that came of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct TranscriptEntry {
    /// `start`, `end`, or the game's own words, such as `round 5`.
    pub title: String,
    /// `None` for the start and the end.
    pub step: Option<u32>,
    /// The body that the bot was sent.
    pub request: Option<String>,
    /// The request byte for byte, with its framing.
    pub wire: Option<String>,
    /// An accepted reply in its plainest spelling, or the start of a refused one as it came.
    pub reply: Option<String>,
    pub reply_micros: Option<u32>,
    pub problem: Option<String>,
    pub mishap: Option<ReplyErrorKind>,
    /// Known only for a match that has just been played.
    #[serde(skip)]
    pub symptom: Option<Symptom>,
    pub log: Option<String>,
}
