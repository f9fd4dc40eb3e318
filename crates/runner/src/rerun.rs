//! Feeding a bot what one seat of a replay was sent, with no deadline.

use std::vec;

use botyard_core::replay::SeatNotes;
use botyard_core::{Replay, Rules, Setup, read_setup};
use botyard_referee::{DevTools, Exchange, Game, InputOf, Link, Render, ReplayFeed};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::instances::Instances;
use crate::launch::launch;
use crate::spec::Purpose;
use crate::transcript::check_seat;
use crate::{Interrupted, MatchSpec, RunContext};

pub struct RerunPlan<'a> {
    pub replay: &'a Replay,
    pub seat: usize,
    /// Its one bot stands in for that seat's.
    pub spec: MatchSpec,
    /// The last step to feed.
    pub stop_at: Option<u32>,
}

#[derive(Debug, Default, Serialize)]
pub struct Rerun {
    /// How many it was sent, up to which step.
    pub requests: u32,
    pub step: u32,
    pub differences: u32,
    pub first_difference: Option<Difference>,
    /// Why it gave no answer to the last request.
    pub failure: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub step: u32,
    pub title: String,
    pub request: String,
    pub recorded: String,
    pub answer: String,
}

struct Script<'a, G: Game> {
    plan: &'a RerunPlan<'a>,
    notes: Option<&'a SeatNotes>,
    state: G::Rules,
    inputs: vec::IntoIter<&'a RawValue>,
    played: u32,
    /// The input that follows the state, and what the seat was asked for it.
    current: Option<(InputOf<G>, Option<Exchange>)>,
    outcome: Rerun,
}

pub async fn rerun<G: DevTools>(
    plan: &RerunPlan<'_>,
    context: &RunContext,
) -> anyhow::Result<Rerun> {
    let (replay, number) = (plan.replay, plan.seat);
    check_seat(replay, number)?;
    botyard_core::verify::<G::Rules>(replay, |_, _| ())?;
    let setup: Setup<G::Rules> = read_setup(replay)?;
    let mut script = Script::<G> {
        plan,
        notes: replay.seats.iter().find(|notes| notes.seat == number),
        state: G::Rules::start(&setup)?,
        inputs: serde_json::from_str::<Vec<_>>(replay.inputs.get())?.into_iter(),
        played: 0,
        current: None,
        outcome: Rerun::default(),
    };
    let bots = vec![plan.spec.bots[0].clone(); number + 1];
    let spec = MatchSpec { bots, no_timeout: true, purpose: Purpose::Rerun, ..plan.spec.clone() };
    let fed = async {
        let instances = Instances::of(&plan.spec.bots).await?;
        let mut seat = launch::<G>(&spec, instances.program(0), number, &setup).await?;
        let fed = match &seat.link {
            Link::Broken(fault) => Err(anyhow::anyhow!(fault.clone())),
            _ => G::rerun(&mut seat, number, &mut script).await,
        };
        seat.dismiss("the rerun is over");
        let report = seat.report(String::new()).await;
        if let Some(cause) = report.notes.evidence.machine_fault() {
            anyhow::bail!("this machine could not start the bot: {cause}");
        }
        anyhow::Ok(fed.err())
    };
    let failure = context.stop.run_until_cancelled(fed).await.ok_or(Interrupted)??;
    Ok(Rerun { failure: failure.map(|error| format!("{error:#}")), ..script.outcome })
}

impl<G: Game> ReplayFeed<G::Rules> for Script<'_, G> {
    fn prompt(&mut self) -> Option<(&G::Rules, &InputOf<G>)> {
        loop {
            if let Some((input, _)) = self.current.take() {
                self.state.apply(&input).expect("the replay was verified");
            }
            let input =
                serde_json::from_str(self.inputs.next()?.get()).expect("the replay was verified");
            let seat = self.plan.seat;
            let exchange = self
                .state
                .asks(&input, seat)
                .then(|| G::exchange(&self.state, &input, seat))
                .flatten();
            let step = exchange.as_ref().map(|exchange| exchange.step);
            (self.played, self.current) = (self.played + 1, Some((input, exchange)));
            match step {
                Some(step) if self.plan.stop_at.is_some_and(|last| step > last) => return None,
                Some(step) => {
                    (self.outcome.requests, self.outcome.step) = (self.outcome.requests + 1, step);
                    return self.current.as_ref().map(|(input, _)| (&self.state, input));
                }
                None => {}
            }
        }
    }

    fn record_reply(&mut self, raw: &str, plain: Option<String>) {
        let Some((_, Some(Exchange { step, title, request, reply }))) = &self.current else {
            return;
        };
        let mut incidents = self.notes.iter().flat_map(|notes| &notes.incidents);
        let refused = incidents
            .find(|incident| incident.input == self.played)
            .and_then(|it| it.reply.as_ref());
        // Where the reply was missed there is nothing to differ from. A refused one is kept only in part.
        let recorded = match (refused, reply) {
            (Some(start), _) if !raw.starts_with(start) => start,
            (None, Some(reply)) if plain.as_ref() != Some(reply) => reply,
            _ => return,
        };
        self.outcome.differences += 1;
        self.outcome.first_difference.get_or_insert_with(|| Difference {
            step: *step,
            title: title.clone(),
            request: request.clone(),
            recorded: recorded.clone(),
            answer: plain.unwrap_or_else(|| raw.to_owned()),
        });
    }
}
