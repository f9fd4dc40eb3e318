//! Trial matches for `botyard check`, played as any other match is.

use botyard_bots::{BotKind, Protocol};
use botyard_core::Seed;
use botyard_referee::{CheckMatch, CheckReport, CheckRunner, DevTools, Level, Script, SettingsOf};
use serde::Deserialize;

use crate::play::play;
use crate::spec::Purpose;
use crate::transcript::transcribe;
use crate::{Bot, MatchSpec, RunContext};

struct Exam<'a> {
    /// With the one bot.
    spec: &'a MatchSpec,
    context: &'a RunContext,
}

pub async fn check<G: DevTools>(
    spec: &MatchSpec,
    context: &RunContext,
) -> anyhow::Result<CheckReport> {
    let mut report = CheckReport::default();
    G::check(&Exam { spec, context }, &mut report).await?;
    Ok(report)
}

impl Exam<'_> {
    async fn run_trial<G: DevTools>(
        &self,
        bot: Bot,
        settings: SettingsOf<G>,
        opponent: Option<Level>,
    ) -> anyhow::Result<CheckMatch> {
        let mut bots = vec![bot];
        bots.extend(opponent.map(Bot::built_in));
        let settings = serde_json::to_value(settings)?;
        let spec =
            MatchSpec { settings, purpose: Purpose::CheckMatch, ..self.spec.with_bots(bots) };
        self.run::<G>(spec).await
    }

    async fn run<G: DevTools>(&self, spec: MatchSpec) -> anyhow::Result<CheckMatch> {
        let mut replay =
            play::<G>(&MatchSpec { seed: Seed(1), ..spec }, Vec::new(), self.context).await?;
        let mut entries = Vec::new();
        transcribe::<G>(&replay, 0, &mut |entry| entries.push(entry))?;
        Ok(CheckMatch {
            player: replay.result.players.swap_remove(0),
            notes: replay.seats.swap_remove(0),
            entries,
        })
    }
}

impl<G: DevTools> CheckRunner<G> for Exam<'_> {
    fn settings(&self) -> SettingsOf<G> {
        Deserialize::deserialize(&self.spec.settings).expect("they were resolved for this game")
    }

    fn is_recognised(&self) -> bool {
        self.spec.bots[0].lacks_manifest()
    }

    fn script(&self) -> Option<&Script> {
        match &self.spec.bots[0].kind {
            BotKind::Script(script) => Some(script),
            _ => None,
        }
    }

    async fn trial(
        &self,
        settings: SettingsOf<G>,
        opponent: Option<Level>,
    ) -> anyhow::Result<CheckMatch> {
        self.run_trial::<G>(self.spec.bots[0].clone(), settings, opponent).await
    }

    async fn trial_on_other_protocol(
        &self,
        settings: SettingsOf<G>,
        opponent: Option<Level>,
    ) -> anyhow::Result<Option<CheckMatch>> {
        let mut bot = self.spec.bots[0].clone();
        let BotKind::Program(_, protocol) = &mut bot.kind else { return Ok(None) };
        *protocol = match protocol {
            Protocol::Native => Protocol::Stdio,
            Protocol::Stdio => Protocol::Native,
        };
        self.run_trial::<G>(bot, settings, opponent).await.map(Some)
    }

    async fn turn_away(&self) -> anyhow::Result<CheckMatch> {
        self.run::<G>(MatchSpec { purpose: Purpose::TurningAway, ..self.spec.clone() }).await
    }
}
