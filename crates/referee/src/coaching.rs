//! What a game offers a bot's author: kits to start from, a check, and a way to debug.

use botyard_core::replay::{Mishap, SeatNotes};
use botyard_core::settings::Span;
use botyard_core::{PlayerResult, Rules, Status};
use botyard_link::{Lines, NoReply};
use serde::Serialize;

use crate::{Finding, Game, Kit, Level, Report, Seat, SettingsOf};

#[expect(async_fn_in_trait, reason = "a match stays on one thread, so no future need be Send")]
pub trait Coaching: Game {
    const KITS: &[Kit];

    /// For a match just long enough to remove a bot that never answers.
    fn briefly(usual: SettingsOf<Self>) -> SettingsOf<Self>;

    /// Plays trial matches, and reads from them what the bot gets wrong.
    async fn check(examiner: &impl Examiner<Self>, report: &mut Report) -> anyhow::Result<()>;

    /// Sends a bot all that the prompter gives, as that seat was sent it.
    async fn rerun(
        seat: &mut Seat<Self>,
        number: usize,
        prompter: &mut impl Prompter<Self::Rules>,
    ) -> anyhow::Result<()>;
}

pub trait Prompter<R: Rules> {
    /// The next state in which the seat was asked, with the input that followed.
    fn prompt(&mut self) -> Option<(&R, &R::Input)>;

    /// What the bot answers now, as it came and as [`crate::Exchange::reply`] would spell it.
    fn hear(&mut self, raw: &str, plain: Option<String>);
}

/// Why a bot that is being rerun has given no answer.
pub async fn gave_up<G: Game>(seat: &mut Seat<G>, failure: NoReply) -> anyhow::Error {
    match seat.crash().await {
        Some(crash) => anyhow::anyhow!(crash),
        None => anyhow::anyhow!(failure.to_string()),
    }
}

#[expect(async_fn_in_trait, reason = "a match stays on one thread, so no future need be Send")]
pub trait Examiner<G: Game> {
    /// The defaults, with the user's changes.
    fn settings(&self) -> SettingsOf<G>;

    /// The bot has the first seat.
    async fn trial(
        &self,
        settings: SettingsOf<G>,
        opponent: Option<Level>,
    ) -> anyhow::Result<Trial>;

    /// Likewise, but its registration is refused.
    async fn turn_away(&self) -> anyhow::Result<Trial>;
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
    pub mishap: Option<Mishap>,
    pub log: Option<String>,
}

pub struct Trial {
    pub player: PlayerResult,
    pub notes: SeatNotes,
    pub entries: Vec<TranscriptEntry>,
}

impl Trial {
    /// A bot that does not come up should not keep its author waiting for long.
    pub const STARTUP: Span = Span::seconds(8);

    pub fn is_on_stdio(&self) -> bool {
        self.notes.transport.as_deref() == Some(Lines::TRANSPORT)
    }

    pub fn mishaps(&self) -> impl Iterator<Item = &TranscriptEntry> {
        self.entries.iter().filter(|entry| entry.mishap.is_some())
    }

    /// With why it was removed, if this is what removed it.
    pub fn finding(&self, entry: &TranscriptEntry, cure: &str) -> Finding {
        let is_last = self.mishaps().last().is_some_and(|last| last == entry);
        let crash = self
            .player
            .detail
            .as_ref()
            .filter(|_| is_last && self.player.status == Status::Crashed);
        let problem = crash.or(entry.problem.as_ref()).cloned().unwrap_or_default();
        let log = entry
            .log
            .as_deref()
            .map(|log| botyard_core::draw::split(log).0)
            .filter(|it| !it.is_empty());
        Finding {
            problem,
            cure: cure.to_owned(),
            sent: entry.request.clone(),
            got: entry.reply.clone(),
            log,
        }
    }

    /// For a bot that was never asked anything.
    pub fn failure_to_start(&self, cure: &str) -> Finding {
        Finding::new(self.player.detail.clone().unwrap_or_default(), cure)
    }

    /// The two mistakes that only stdio allows, if this mishap is one of them.
    pub fn stdio_mistake(&self, entry: &TranscriptEntry) -> Option<Finding> {
        let is_json = |text: &String| {
            serde_json::from_str::<serde_json::Value>(text)
                .is_ok_and(|it| it.is_array() || it.is_object())
        };
        match (entry.mishap?, &self.notes.left_over) {
            _ if !self.is_on_stdio() => None,
            (Mishap::Late, Some(output)) => Some(Finding {
                got: Some(output.clone()),
                ..self.finding(entry, "Its output is not flushed: the answer came only as it exited. Flush stdout after every line, as with print(…, flush=True).")
            }),
            (Mishap::Refused, _) if !entry.reply.as_ref().is_some_and(is_json) => Some(self.finding(
                entry,
                "This looks like a debug print. Stdout is only for answers, each one line of JSON; print everything else to stderr.",
            )),
            _ => None,
        }
    }
}
