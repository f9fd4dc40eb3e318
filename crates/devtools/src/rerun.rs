//! Feeding a bot what one seat of a replay was sent, with no deadline.

use botyard_bots::Bot;
use botyard_core::replay::ReplyError;
use botyard_core::{Fault, InputError, Replay};
use botyard_referee::{
    BotLauncher, Exchange, Game, Link, MatchError, MatchSpec, Purpose, RerunListener, RunContext,
    run_on_this_thread,
};
use serde::Serialize;

use crate::transcript::check_seat;

/// Which requests to send to which bot.
pub struct RerunPlan<'a> {
    pub game: &'static Game,
    pub replay: &'a Replay,
    pub seat: usize,
    /// The bot that stands in for that seat's.
    pub bot: Bot,
    /// The last step to send.
    pub stop_at: Option<u32>,
}

/// How a bot's answers compare with those in a replay.
#[derive(Debug, Default, Serialize)]
pub struct RerunResult {
    /// How many requests it was sent.
    pub requests: u32,
    /// The step of the last request.
    pub step: u32,
    pub differences: u32,
    pub first_difference: Option<Difference>,
    /// Why it gave no answer to the last request.
    pub failure: Option<String>,
}

/// A request that the bot has answered otherwise than the replay says.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub step: u32,
    pub title: String,
    pub request: String,
    pub recorded: String,
    pub answer: String,
}

/// Starts the plan's bot, sends it the seat's requests, and compares its answers.
pub fn rerun(plan: RerunPlan<'_>, context: &RunContext) -> Result<RerunResult, MatchError> {
    let RerunPlan { game, replay, seat, bot, stop_at } = plan;
    check_seat(replay, seat)?;
    game.verify(replay)?;
    let settings = serde_json::from_str(replay.settings.get()).map_err(InputError::new)?;
    let spec = MatchSpec {
        settings,
        no_timeout: true,
        purpose: Purpose::Rerun,
        ..MatchSpec::new(game, vec![bot], replay.result.seed)
    };
    let notes = replay.seats.iter().find(|notes| notes.seat == seat);
    let recorded_errors = notes.map_or(&[][..], |notes| &notes.reply_errors);
    let mut comparer = AnswerComparer { stop_at, recorded_errors, result: RerunResult::default() };
    let fault = run_on_this_thread(async {
        let fed = feed(&spec, replay, seat, &mut comparer);
        context.stop.run_until_cancelled(fed).await.ok_or(MatchError::Interrupted)?
    })?;
    Ok(RerunResult { failure: fault.map(|fault| fault.to_string()), ..comparer.result })
}

/// Gives the fault for which the bot stopped early, if any.
async fn feed(
    spec: &MatchSpec,
    replay: &Replay,
    number: usize,
    comparer: &mut AnswerComparer<'_>,
) -> Result<Option<Fault>, MatchError> {
    let launcher = BotLauncher::prepare(spec).await?;
    let mut seat = launcher.launch(0, number).await?;
    let outcome = match &seat.link {
        Link::Broken(fault) => Ok(Some(fault.clone())),
        _ => spec.game.referee.rerun(replay, number, &mut seat, comparer).await,
    };
    seat.dismiss("the rerun is over");
    let report = seat.report(String::new()).await;
    if let Some(cause) = report.notes.evidence.machine_fault() {
        return Err(MatchError::machine("this machine could not start the bot", cause));
    }
    outcome
}

/// Compares a bot's answers with the recorded ones as they come.
struct AnswerComparer<'a> {
    stop_at: Option<u32>,
    recorded_errors: &'a [ReplyError],
    result: RerunResult,
}

impl RerunListener for AnswerComparer<'_> {
    fn wants(&mut self, recorded: &Exchange) -> bool {
        if self.stop_at.is_some_and(|last| recorded.step > last) {
            return false;
        }
        self.result.requests += 1;
        self.result.step = recorded.step;
        true
    }

    fn compare(
        &mut self,
        input: u32,
        exchange: &Exchange,
        request: &dyn Fn() -> String,
        raw: &str,
        plain: Option<String>,
    ) {
        let earlier = self.recorded_errors.partition_point(|error| error.input < input);
        let error = self.recorded_errors.get(earlier).filter(|error| error.input == input);
        let refused = error.and_then(|error| error.reply.as_ref());
        // A missed reply has nothing to differ from, and a refused one is kept only in part.
        let recorded = match (refused, &exchange.reply) {
            (Some(start), _) if !raw.starts_with(start) => start,
            (None, Some(reply)) if plain.as_ref() != Some(reply) => reply,
            _ => return,
        };
        self.result.differences += 1;
        self.result.first_difference.get_or_insert_with(|| Difference {
            step: exchange.step,
            title: exchange.title.clone(),
            request: request(),
            recorded: recorded.clone(),
            answer: plain.unwrap_or_else(|| raw.to_owned()),
        });
    }
}
