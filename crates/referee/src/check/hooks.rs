//! What a game may add to the check that every game gets.

use botyard_core::{Level, Script};
use serde_json::Value;

use super::{CheckMatch, CheckReport, Finding, TranscriptEntry};
use crate::MatchError;

/// A game's part of `botyard check`. A check plays one match with the bot in the first seat, reads
/// from it whether the bot starts and answers, and then takes the game's own steps.
pub trait GameCheck: Sync {
    /// The settings of the check's first match, from those that the user has chosen.
    fn settings(&self, usual: &Value) -> Value {
        usual.clone()
    }

    /// Shortens a match so that it ends with this step, if the game has a setting for that.
    fn settings_up_to(&self, settings: &Value, _step: u32) -> Value {
        settings.clone()
    }

    /// The settings of a match that is just long enough to remove a bot that never answers.
    fn smoke_test_settings(&self, usual: &Value) -> Value {
        self.settings_up_to(usual, 5)
    }

    /// The bot in the second seat. Any other seat that the game needs gets its weakest bot.
    fn opponent(&self) -> Option<Level> {
        None
    }

    /// The name of the step that shows whether the bot starts.
    fn start_step(&self, _played: &CheckMatch) -> &'static str {
        "starts"
    }

    /// What was seen of a bot that failed to start in a way that only this game has.
    fn start_failure(&self, _played: &CheckMatch, _runner: &dyn CheckRunner) -> Option<Finding> {
        None
    }

    /// The names of the steps that show whether the bot answers; `None` if the game has its own.
    fn answer_steps(&self) -> Option<AnswerSteps> {
        Some(AnswerSteps { first: "answers a request", later: "answers request after request" })
    }

    /// Adds the game's own hint to the finding for a request that went wrong.
    fn add_hint(
        &self,
        _played: &CheckMatch,
        _entry: &TranscriptEntry,
        finding: Finding,
    ) -> Finding {
        finding
    }

    /// Adds the game's own steps, for a bot that can play. `played` is the check's first match.
    fn own_steps(
        &self,
        _played: &CheckMatch,
        _runner: &dyn CheckRunner,
        _report: &mut CheckReport,
    ) -> Result<(), MatchError> {
        Ok(())
    }

    /// How a bot has done nothing in the check's first match, if it has. Only a contest asks.
    fn inaction(&self, _played: &CheckMatch, _settings: &Value) -> Option<Inaction> {
        None
    }
}

/// How a bot has done nothing in a match. The text says what was seen.
pub enum Inaction {
    /// It took no part at all, as an empty file does.
    Absent(&'static str),
    /// It took part, but did no more than the built-in bot `idle`.
    Idle(&'static str),
}

/// The check of a game that adds nothing of its own.
pub struct StockCheck;

impl GameCheck for StockCheck {}

/// The names of the two steps that show whether a bot answers.
pub struct AnswerSteps {
    pub first: &'static str,
    pub later: &'static str,
}

/// What a game's own steps can do with the bot that is being checked.
pub trait CheckRunner {
    /// The settings that the user has chosen.
    fn usual_settings(&self) -> &Value;

    /// The bot's files, if it is a Lua bot.
    fn script(&self) -> Option<&Script>;

    /// Plays another match, with the bot in the first seat.
    fn play(&self, settings: &Value) -> Result<CheckMatch, MatchError>;

    /// Plays a match in which the bot's registration is refused.
    fn play_with_refused_registration(&self) -> Result<CheckMatch, MatchError>;

    /// Finds out why a request went wrong in a match with these settings. That may take another.
    fn explain(
        &self,
        played: &CheckMatch,
        settings: &Value,
        entry: &TranscriptEntry,
    ) -> Result<Finding, MatchError>;

    /// Adds the step that a `stdio` bot writes no more answers than it gets requests. Says whether
    /// its answers can be judged further, which they cannot if they belong to other requests.
    fn check_answer_count(&self, played: &CheckMatch, report: &mut CheckReport) -> bool;
}
