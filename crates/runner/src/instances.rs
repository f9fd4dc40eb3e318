//! The files that each program of a match plays with.

use botyard_bots::{Bot, BotKind, Executable, Instance, MachineFault, PrepareError};
use botyard_link::Program;

/// In seat order. They must outlive the seats.
pub struct Instances(Vec<Option<Instance>>);

impl Instances {
    /// It comes before any clock starts, as it may have to copy or even to build.
    pub async fn of(bots: &[Bot]) -> Result<Self, PrepareError> {
        let mut instances = Vec::new();
        for bot in bots {
            instances.push(match &bot.kind {
                BotKind::Program(executable, _) => Some(instance_of(executable.clone()).await?),
                _ => None,
            });
        }
        Ok(Self(instances))
    }

    pub fn program(&self, seat: usize) -> Option<&Program> {
        self.0[seat].as_ref().map(|instance| &instance.program)
    }

    /// After the match: whether this machine has kept every bot's files for it.
    pub fn verify(&self, has_misbehaved: impl Fn(usize) -> bool) -> Result<(), MachineFault> {
        for (seat, instance) in self.0.iter().enumerate() {
            if let Some(instance) = instance {
                instance.verify(has_misbehaved(seat))?;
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
