//! Building and checking the submissions that no earlier run has seen.

use botyard_bots::class::{Submission, Survey};
use botyard_bots::{Bot, MachineFault, PrepareError, PrepareOptions};
use botyard_devtools::{SmokeTest, check, smoke_test};
use botyard_referee::{MatchError, MatchSpec, RunContext, fresh_seed};

use super::entry::{Entry, Review, abridged};
use crate::{UrlClaim, with_causes};

/// What a student's bot is called in its matches. Equal submissions share those, and no student's
/// page may have another's name.
const OWN_BOT: &str = "your bot";

/// Gets submissions ready. None of its errors is a student's fault.
pub struct Reviewer<'a> {
    /// What all matches share. It has no bots.
    pub spec: &'a MatchSpec,
    pub options: &'a PrepareOptions,
    pub context: RunContext,
}

impl Reviewer<'_> {
    /// Makes a submission's entry from its files alone. It has a review only if it holds no bot.
    pub fn survey(&self, submission: &Submission) -> Entry {
        let mut entry = Entry {
            student: submission.student.clone(),
            path: submission.path.clone(),
            label: submission.label(),
            is_late: submission.is_late,
            hash: None,
            code: Vec::new(),
            is_starter_kit: false,
            review: None,
            machine_fault: None,
        };
        match submission.survey(self.spec.game, self.options) {
            Ok(Some(Survey { hash, code, .. })) => {
                entry.hash = Some(hash);
                entry.code = code;
            }
            // Nothing tells whether a command or a URL has changed, so it always plays anew.
            Ok(None) => entry.hash = Some(format!("run {}", fresh_seed().0)),
            Err(error) if error.is_the_bots_fault() => entry.review = Some(failed(&error)),
            Err(error) => entry.machine_fault = Some(with_causes(&error)),
        }
        entry
    }

    /// Builds and checks a submission, and also gives its bot if that can play.
    pub fn review(
        &self,
        submission: &Submission,
        entry: &Entry,
    ) -> Result<(Review, Option<Bot>), MatchError> {
        if self.context.stop.is_cancelled() {
            return Err(MatchError::Interrupted);
        }
        let bot = match self.prepare(submission, entry) {
            Ok(bot) => bot,
            Err(error) if error.is_the_bots_fault() => {
                let survey = submission.survey(self.spec.game, self.options)?;
                let recognised = survey.and_then(|survey| survey.recognised);
                return Ok((Review { recognised, ..failed(&error) }, None));
            }
            Err(error) => return Err(error.into()),
        };
        let _claim = UrlClaim::wait_for(&bot);
        let report = check(&self.spec.with_bots(vec![bot.clone()]), &self.context)?;
        let mut failure = None;
        // The check's one map must not cost a bot all the others, so only silence keeps it out.
        if !report.can_play()
            && let SmokeTest::Failed { mut reason } = smoke_test(self.spec, &bot, &self.context)?
        {
            let failed_step = report.0.iter().find(|step| !step.ok);
            let cure = failed_step.and_then(|step| step.finding.as_ref()?.hint.as_ref());
            if let Some(cure) = cure.filter(|cure| !reason.contains(*cure)) {
                reason += &format!("\n{cure}");
            }
            failure = Some(abridged(&reason));
        }
        let review = Review {
            recognised: bot.recognised.clone(),
            build_output: abridged(&bot.build_output),
            steps: report.0.into_iter().map(Into::into).collect(),
            failure,
        };
        let can_play = review.failure.is_none();
        Ok((review, can_play.then_some(bot)))
    }

    /// Builds a submission, or finds its build in the cache.
    pub fn prepare(&self, submission: &Submission, entry: &Entry) -> Result<Bot, PrepareError> {
        let mut bot = submission.prepare(self.spec.game, self.options)?;
        if submission.has_files() && bot.fullest_hash() != entry.hash.as_ref() {
            return Err(MachineFault::Changed(entry.path.clone()).into());
        }
        bot.naming.spec = OWN_BOT.to_owned();
        Ok(bot.named(OWN_BOT))
    }
}

fn failed(error: &PrepareError) -> Review {
    Review { failure: Some(abridged(&with_causes(error))), ..Review::default() }
}
