//! Starting all bots of a match, and holding the files that they play with.

use botyard_bots::{BotKind, Executable, Instance, MachineFault, PrepareError};
use botyard_core::SeatReport;
use futures_util::future::try_join_all;

use super::seats::{StartError, launch};
use crate::{MatchError, MatchSpec, Seat};

/// Starts the bots of a spec. It holds their files, so it must outlive their seats.
pub struct BotLauncher<'a> {
    spec: &'a MatchSpec,
    /// The files of each bot that is a program, in the spec's order.
    instances: Vec<Option<Instance>>,
}

impl<'a> BotLauncher<'a> {
    /// Gets the bots' files ready. That may copy or even build, so no clock is running yet.
    pub async fn prepare(spec: &'a MatchSpec) -> Result<Self, PrepareError> {
        let mut instances = Vec::new();
        for bot in &spec.bots {
            instances.push(match &bot.kind {
                BotKind::Program(executable, _) => Some(instance_of(executable.clone()).await?),
                _ => None,
            });
        }
        Ok(Self { spec, instances })
    }

    /// Starts all bots at once, in the first seats. One that does not come up gets a broken link.
    pub async fn launch_all(&self) -> Result<Vec<Seat>, MatchError> {
        try_join_all((0..self.instances.len()).map(|index| self.launch(index, index))).await
    }

    /// Starts the spec's bot at `index` for the seat `number`.
    pub async fn launch(&self, index: usize, number: usize) -> Result<Seat, MatchError> {
        let program = self.instances[index].as_ref().map(|instance| &instance.program);
        let seat = launch(self.spec, &self.spec.bots[index], program, number).await;
        seat.map_err(|error| match error {
            StartError::System(error) => MatchError::machine("cannot start the bots", error),
            StartError::Starved(starved) => starved.into(),
        })
    }

    /// Gives up the bots' files, which must still outlive their seats.
    pub fn into_instances(self) -> Vec<Instance> {
        self.instances.into_iter().flatten().collect()
    }

    /// Checks after the match that this machine has kept every bot's files for it.
    pub fn verify_files(&self, reports: &[SeatReport]) -> Result<(), MachineFault> {
        for (instance, SeatReport { notes, .. }) in self.instances.iter().zip(reports) {
            if let Some(instance) = instance {
                instance
                    .verify(notes.evidence.removal.is_some() || !notes.reply_errors.is_empty())?;
            }
        }
        Ok(())
    }
}

async fn instance_of(executable: Executable) -> Result<Instance, PrepareError> {
    if let Executable::Command(_) = executable {
        return executable.instance();
    }
    let made = tokio::task::spawn_blocking(move || executable.instance()).await;
    made.expect("making an instance does not panic")
}
