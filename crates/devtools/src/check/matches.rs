//! The matches of a check, which are played as any other match is.

use std::time::Duration;

use botyard_bots::{Bot, BotKind, Protocol};
use botyard_core::{Script, Seed};
use botyard_referee::check::{CheckMatch, CheckReport, CheckRunner, Finding, TranscriptEntry};
use botyard_referee::{Game, MatchError, MatchSpec, Purpose, RunContext, play};
use serde_json::Value;

use super::diagnosis::diagnose;
use super::silence::{Deadline, explain_silence};
use super::stdio;
use crate::transcribe;

/// Plays matches with the bot that is being checked.
pub struct BotUnderCheck<'a> {
    /// The user's settings, with the one bot.
    pub spec: &'a MatchSpec,
    pub context: &'a RunContext,
}

impl BotUnderCheck<'_> {
    pub fn game(&self) -> &'static Game {
        self.spec.game
    }

    pub fn bot(&self) -> &Bot {
        &self.spec.bots[0]
    }

    /// Plays a match in which a `stdio` bot is run on its game's own protocol, or the other way
    /// round. Gives `None` if the bot cannot be run in another way.
    pub fn play_on_other_protocol(
        &self,
        settings: &Value,
    ) -> Result<Option<CheckMatch>, MatchError> {
        let mut bot = self.bot().clone();
        let BotKind::Program(_, protocol) = &mut bot.kind else { return Ok(None) };
        if !self.game().wire.connect.uses_network() {
            return Ok(None);
        }
        *protocol = match protocol {
            Protocol::Native => Protocol::Stdio,
            Protocol::Stdio => Protocol::Native,
        };
        self.play_as(bot, settings, Purpose::Check { extra_time: Duration::ZERO }).map(Some)
    }

    fn play_as(
        &self,
        bot: Bot,
        settings: &Value,
        purpose: Purpose,
    ) -> Result<CheckMatch, MatchError> {
        let game = self.game();
        let mut bots = vec![bot];
        bots.extend(game.dev_tools.check.opponent().map(Bot::built_in));
        while bots.len() < *game.info.players.start() {
            bots.push(Bot::built_in(game.info.weakest_bot()));
        }
        let settings = settings.clone();
        let spec = MatchSpec { settings, seed: Seed(1), purpose, ..self.spec.with_bots(bots) };
        let mut replay = play(&spec, self.context)?;
        let mut entries = Vec::new();
        transcribe(game, &replay, 0, &mut |entry| entries.push(entry))?;
        Ok(CheckMatch {
            player: replay.result.players.swap_remove(0),
            notes: replay.seats.swap_remove(0),
            entries,
        })
    }
}

impl CheckRunner for BotUnderCheck<'_> {
    fn usual_settings(&self) -> &Value {
        &self.spec.settings
    }

    fn script(&self) -> Option<&Script> {
        match &self.bot().kind {
            BotKind::Script(script) => Some(script),
            _ => None,
        }
    }

    fn play(&self, settings: &Value) -> Result<CheckMatch, MatchError> {
        self.play_as(self.bot().clone(), settings, Purpose::Check { extra_time: Duration::ZERO })
    }

    fn play_with_refused_registration(&self) -> Result<CheckMatch, MatchError> {
        self.play_as(self.bot().clone(), &self.spec.settings, Purpose::RefusedRegistration)
    }

    fn explain(
        &self,
        played: &CheckMatch,
        settings: &Value,
        entry: &TranscriptEntry,
    ) -> Result<Finding, MatchError> {
        let game = self.game();
        // A `stdio` bot needs no second try, because its late answers still arrive.
        if !entry.is_silence() || played.is_on_stdio() {
            return Ok(diagnose(game, played, entry));
        }
        let deadline = if game.referee.has_greeting() && played.is_first_request(entry) {
            Deadline::Startup
        } else {
            Deadline::Reply(game.referee.reply_limits(settings).time_for_reply())
        };
        let last_step = entry.step.unwrap_or(1).max(1);
        let shortened = game.dev_tools.check.settings_up_to(settings, last_step);
        let patient = Purpose::Check { extra_time: CheckMatch::PATIENCE };
        let second_try = self.play_as(self.bot().clone(), &shortened, patient)?;
        Ok(explain_silence(game, played, entry, deadline, &second_try))
    }

    fn check_answer_count(&self, played: &CheckMatch, report: &mut CheckReport) -> bool {
        stdio::check_answer_count(played, report)
    }
}
