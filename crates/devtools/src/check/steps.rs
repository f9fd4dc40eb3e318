//! The steps that every game's check has.

use botyard_core::Symptom;
use botyard_referee::check::{
    AnswerSteps, CheckMatch, CheckReport, CheckRunner, Finding, Inaction, Severity, TranscriptEntry,
};
use botyard_referee::{MatchError, MatchSpec, RunContext};
use serde_json::Value;

use super::diagnosis::stdio_start_failure;
use super::matches::BotUnderCheck;
use super::protocol::{ProtocolClue, protocol_clue};

/// Checks the spec's one bot. An error is never the bot's fault.
pub fn check(spec: &MatchSpec, context: &RunContext) -> Result<CheckReport, MatchError> {
    Ok(check_with_inaction(spec, context)?.0)
}

/// Checks the bot as [`check`] does, and also says how it has done nothing, if it has.
pub fn check_with_inaction(
    spec: &MatchSpec,
    context: &RunContext,
) -> Result<(CheckReport, Option<Inaction>), MatchError> {
    let runner = BotUnderCheck { spec, context };
    let settings = spec.game.dev_tools.check.settings(&spec.settings);
    let played = runner.play(&settings)?;
    let clue = protocol_clue(&runner, &played, &settings)?;
    let inaction = spec.game.dev_tools.check.inaction(&played, &settings);

    let mut report = CheckReport::default();
    FirstMatch { runner: &runner, settings, played, clue }.add_steps(&mut report)?;
    if let Some(fault) = report.first_fault()
        && let Some(hint) = runner.bot().diagnose(fault)?
        && let Some(failure) = report.first_failure_mut()
    {
        failure.set_hint(hint);
    }
    Ok((report, inaction))
}

/// The first match of a check, from which most steps are read.
struct FirstMatch<'a> {
    runner: &'a BotUnderCheck<'a>,
    settings: Value,
    played: CheckMatch,
    /// Whether the bot seems to speak another protocol than it was run on.
    clue: ProtocolClue,
}

impl FirstMatch<'_> {
    fn add_steps(&self, report: &mut CheckReport) -> Result<(), MatchError> {
        let game_check = self.runner.game().dev_tools.check;
        let failure = self.start_failure()?.map(|finding| self.clue.amend(finding));
        if !report.add(game_check.start_step(&self.played), Severity::Fatal, failure) {
            return Ok(());
        }
        check_registrations(&self.played, report);
        if let Some(names) = game_check.answer_steps() {
            self.check_answers(&names, report)?;
            if !report.can_play() || !self.runner.check_answer_count(&self.played, report) {
                return Ok(());
            }
        }
        check_repeats(&self.played, report);
        game_check.own_steps(&self.played, self.runner, report)
    }

    /// The first request, if it is one that a bot must answer to count as started.
    fn greeting(&self) -> Option<&TranscriptEntry> {
        if self.runner.game().referee.has_greeting() { self.played.requests().next() } else { None }
    }

    fn start_failure(&self) -> Result<Option<Finding>, MatchError> {
        let played = &self.played;
        let game = self.runner.game();
        if let Some(finding) = game.dev_tools.check.start_failure(played, self.runner) {
            return Ok(Some(finding));
        }
        if played.is_on_stdio()
            && let Some(finding) = stdio_start_failure(game, played)
        {
            return Ok(Some(finding));
        }
        if played.was_removed() && played.requests().next().is_none() {
            return Ok(Some(played.removal_finding()));
        }
        self.explain(self.greeting().filter(|greeting| greeting.is_miss()))
    }

    fn check_answers(
        &self,
        names: &AnswerSteps,
        report: &mut CheckReport,
    ) -> Result<(), MatchError> {
        let played = &self.played;
        let greetings = usize::from(self.greeting().is_some());
        let requests = Vec::from_iter(played.requests().skip(greetings));
        let first_step = requests.first().and_then(|entry| entry.step);
        let has_played = requests.iter().any(|entry| entry.was_accepted());
        let plays_on = has_played && is_in_step(played);

        let first_miss = requests.iter().copied().find(|entry| self.went_wrong(entry));
        let early_miss = first_miss.filter(|miss| miss.step == first_step);
        let is_fatal = early_miss.is_some_and(|miss| self.led_to_removal(miss));
        let failure = self.explain(early_miss)?.map(|finding| self.clue.amend(finding));
        report.add(names.first, Severity::fatal_unless(plays_on && !is_fatal), failure);
        if !report.can_play() {
            return Ok(());
        }

        let fatal_miss = requests.iter().copied().find(|entry| self.led_to_removal(entry));
        let mut after_an_answer = requests.iter().copied().skip_while(|entry| entry.is_miss());
        let later_miss = fatal_miss
            .or_else(|| after_an_answer.find(|entry| entry.is_miss() && entry.step != first_step));
        if later_miss.is_none() && requests.iter().all(|entry| entry.step == first_step) {
            return Ok(());
        }
        let failure = self.explain(later_miss)?;
        report.add(names.later, Severity::fatal_unless(plays_on && !played.was_removed()), failure);
        Ok(())
    }

    /// Whether a request was missed, or got an illegal reply for which the bot was removed.
    fn went_wrong(&self, entry: &TranscriptEntry) -> bool {
        entry.is_miss() || self.led_to_removal(entry)
    }

    fn led_to_removal(&self, entry: &TranscriptEntry) -> bool {
        let played = &self.played;
        let is_last = played.requests().next_back().is_some_and(|last| std::ptr::eq(last, entry));
        let was_illegal = entry.symptom == Some(Symptom::Illegal);
        played.is_fatal(entry) || (played.was_removed() && is_last && was_illegal)
    }

    fn explain(&self, entry: Option<&TranscriptEntry>) -> Result<Option<Finding>, MatchError> {
        entry.map(|entry| self.runner.explain(&self.played, &self.settings, entry)).transpose()
    }
}

/// After one line too many on stdout, every answer is taken for that of a later request.
fn is_in_step(played: &CheckMatch) -> bool {
    played.evidence().stdio.extra_lines.is_empty()
        || played.requests().any(TranscriptEntry::is_silence)
}

/// Adds a step for a bot that had to be sent a request twice.
fn check_repeats(played: &CheckMatch, report: &mut CheckReport) {
    const HINT: &str = "Its code probably threw an error before it replied. Mend that error: a \
        request that comes twice can upset what the bot remembers.";
    if let Some(entry) = played.requests().find(|entry| entry.symptom == Some(Symptom::Repeated)) {
        let finding = played.finding(entry).with_hint(HINT);
        report.add("answers each request the first time", Severity::NonFatal, Some(finding));
    }
}

/// Adds a step for a bot that has registered at a lobby.
fn check_registrations(played: &CheckMatch, report: &mut CheckReport) {
    const NAME: &str = "registers once";
    const HINT: &str = "Register once, at the start. A second registration can take a second seat.";
    let count = played.notes.registrations;
    if count > 1 {
        let finding = Finding::new(format!("it registered {count} times")).with_hint(HINT);
        report.add(NAME, Severity::NonFatal, Some(finding));
    } else if count == 1 {
        let finding = played.evidence().rejection.as_ref().map(|rejection| {
            let problem = format!(
                "it registered, but the discovery service refused another message from it: {}",
                rejection.reason
            );
            Finding { got: Some(rejection.message.clone()), ..Finding::new(problem) }
        });
        report.add(NAME, Severity::Warning, finding);
    }
}
