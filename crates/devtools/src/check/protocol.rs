//! Bots that show no sign of the protocol on which they were run.

use botyard_core::{ExitStatus, Symptom};
use botyard_referee::MatchError;
use botyard_referee::check::{CheckMatch, Finding};
use serde_json::Value;

use super::matches::BotUnderCheck;

const SPEAKS_STDIO: &str = "It answers when it is run on stdin and stdout. \
    Name it as stdio:COMMAND, or write protocol = \"stdio\" in its bot.toml.";
const SPEAKS_NATIVE: &str = "It answers when it is run on the game's own protocol, and not on \
    stdio. Name it as run:COMMAND, or take protocol = \"stdio\" out of its bot.toml.";
const SPEAKS_NEITHER: &str = "It showed no sign of either protocol, so Botyard cannot tell which \
    one it is meant to use. Make sure that its main code runs, for example that its main function \
    is called. A bot on stdio reads each request from stdin, and answers on stdout.";

/// What a try on the other protocol has shown.
#[derive(Clone, Copy)]
pub enum ProtocolClue {
    /// Nothing suggests that the bot was run on the wrong protocol.
    Nothing,
    SpeaksStdio,
    SpeaksNative,
    /// The bot's author named no protocol, and the bot showed no sign of either.
    SpeaksNeither,
}

impl ProtocolClue {
    /// Corrects the hint of a finding, which takes for granted that the protocol was the right one.
    pub fn amend(self, finding: Finding) -> Finding {
        match (self, &finding.hint) {
            (Self::SpeaksStdio, _) => finding.with_hint(SPEAKS_STDIO),
            (Self::SpeaksNative, _) => finding.with_hint(SPEAKS_NATIVE),
            (Self::SpeaksNeither, Some(hint)) => {
                let native = format!("If it is meant to use the game's own protocol: {hint}");
                finding.with_hint(format!("{SPEAKS_NEITHER} {native}"))
            }
            (Self::SpeaksNeither, None) | (Self::Nothing, _) => finding,
        }
    }
}

/// Tries a bot on the other protocol, if it showed no sign of its own in a match with `settings`.
pub fn protocol_clue(
    runner: &BotUnderCheck<'_>,
    played: &CheckMatch,
    settings: &Value,
) -> Result<ProtocolClue, MatchError> {
    let never_ran = matches!(played.early_exit(), Some(ExitStatus::NotStarted(_)));
    if has_shown_its_protocol(played) || never_ran {
        return Ok(ProtocolClue::Nothing);
    }
    let one_step = runner.game().dev_tools.check.settings_up_to(settings, 1);
    let Some(second_try) = runner.play_on_other_protocol(&one_step)? else {
        return Ok(ProtocolClue::Nothing);
    };
    let is_open_question = runner.bot().lacks_manifest() && !has_shown_its_protocol(&second_try);
    Ok(match (second_try.has_answered(), played.is_on_stdio()) {
        (true, true) => ProtocolClue::SpeaksNative,
        (true, false) => ProtocolClue::SpeaksStdio,
        (false, false) if is_open_question => ProtocolClue::SpeaksNeither,
        (false, _) => ProtocolClue::Nothing,
    })
}

fn has_shown_its_protocol(played: &CheckMatch) -> bool {
    let has_registered = played.notes.registrations > 0 || played.evidence().rejection.is_some();
    let has_replied_over_http = !played.is_on_stdio()
        && played.requests().any(|entry| entry.symptom != Some(Symptom::NotListening));
    played.has_answered()
        || has_registered
        || has_replied_over_http
        || played.evidence().stdio.has_read_input
}
