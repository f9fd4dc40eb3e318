//! Trial matches for `botyard check`, played as any other match is.

use botyard_core::Seed;
use botyard_referee::{Coaching, Examiner, Level, Report, SettingsOf, Trial};
use serde::Deserialize;

use crate::play::play;
use crate::spec::Purpose;
use crate::transcript::transcribe;
use crate::{Bot, Controls, MatchSpec};

struct Exam<'a> {
    /// With the one bot.
    spec: &'a MatchSpec,
    controls: &'a Controls,
}

pub async fn check<G: Coaching>(spec: &MatchSpec, controls: &Controls) -> anyhow::Result<Report> {
    let mut report = Report::default();
    G::check(&Exam { spec, controls }, &mut report).await?;
    Ok(report)
}

impl Exam<'_> {
    async fn run<G: Coaching>(&self, spec: MatchSpec) -> anyhow::Result<Trial> {
        let mut replay =
            play::<G>(&MatchSpec { seed: Seed(1), ..spec }, Vec::new(), self.controls).await?;
        let mut entries = Vec::new();
        transcribe::<G>(&replay, 0, &mut |entry| entries.push(entry))?;
        Ok(Trial {
            player: replay.result.players.swap_remove(0),
            notes: replay.seats.swap_remove(0),
            entries,
        })
    }
}

impl<G: Coaching> Examiner<G> for Exam<'_> {
    fn settings(&self) -> SettingsOf<G> {
        Deserialize::deserialize(&self.spec.settings).expect("they were resolved for this game")
    }

    async fn trial(
        &self,
        settings: SettingsOf<G>,
        opponent: Option<Level>,
    ) -> anyhow::Result<Trial> {
        let mut spec = MatchSpec {
            settings: serde_json::to_value(settings)?,
            purpose: Purpose::Trial,
            ..self.spec.clone()
        };
        spec.bots.extend(opponent.map(Bot::built_in));
        self.run::<G>(spec).await
    }

    async fn turn_away(&self) -> anyhow::Result<Trial> {
        self.run::<G>(MatchSpec { purpose: Purpose::TurningAway, ..self.spec.clone() }).await
    }
}
