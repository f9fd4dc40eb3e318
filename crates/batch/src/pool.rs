//! Where jobs are played: the same for this machine's cores and for a fleet.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use botyard_core::text::printable;
use botyard_runner::{Bot, Interrupted, StopToken};

use crate::cores::Cores;
use crate::fleet::{Fleet, NatsFlags};
use crate::{MatchJob, PlayedMatch};

const ATTEMPTS: u32 = 3;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Resources {
    /// The most matches at once on this machine [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    #[command(flatten)]
    pub nats: NatsFlags,
}

impl Resources {
    pub fn cores(&self) -> usize {
        let all = || std::thread::available_parallelism().map_or(1, NonZero::get);
        self.jobs.map_or_else(all, usize::from)
    }
}

pub struct FinishedJob {
    pub id: u64,
    /// An error is the arena's fault, never a bot's.
    pub outcome: Result<PlayedMatch, String>,
}

/// Each job that is submitted comes back once. Dropping it calls off the rest.
pub struct Pool {
    cores: Cores,
    fleet: Option<Fleet>,
    done: Receiver<FinishedJob>,
    /// Each with its attempts so far.
    pending: HashMap<u64, (Arc<MatchJob>, u32)>,
    abroad: usize,
    stop: StopToken,
}

impl Pool {
    /// A fleet keeps what it has played for a pool that starts again with the same `identity`.
    pub fn start(resources: &Resources, identity: &str, stop: &StopToken) -> anyhow::Result<Self> {
        let (sender, done) = mpsc::channel();
        let fleet = Fleet::join(&resources.nats, identity, sender.clone())?;
        let cores = Cores::start(resources.cores(), stop, &sender);
        Ok(Self { cores, fleet, done, pending: HashMap::new(), abroad: 0, stop: stop.clone() })
    }

    /// How many jobs keep it busy.
    pub fn width(&self) -> usize {
        self.fleet.as_ref().map_or(self.cores.count() + 1, Fleet::window)
    }

    fn has_room(&self) -> bool {
        !self.cores.is_full(self.pending.len() - self.abroad)
            && self.fleet.as_ref().is_none_or(|it| self.abroad < it.window())
    }

    pub fn submit(&mut self, job: MatchJob) {
        self.dispatch(Arc::new(job), 1);
    }

    /// `None` if no job ends within a moment.
    pub fn poll(&mut self) -> Result<Option<FinishedJob>, Interrupted> {
        let done = self.done.recv_timeout(Duration::from_millis(100));
        if self.stop.is_cancelled() {
            return Err(Interrupted);
        }
        let Ok(done) = done else { return Ok(None) };
        let (job, attempts) = self.pending.remove(&done.id).expect("a job comes back once");
        self.abroad -= usize::from(self.fleet_for(&job).is_some());
        match &done.outcome {
            Err(cause) if attempts < ATTEMPTS => {
                tracing::warn!("playing match {} again: {}", job.id, printable(cause));
                self.dispatch(job, attempts + 1);
                Ok(None)
            }
            Err(cause) => {
                tracing::error!("match {} could not be played: {}", job.id, printable(cause));
                Ok(Some(done))
            }
            Ok(_) => Ok(Some(done)),
        }
    }

    /// Plays the jobs as there is room for them, until `take` has had them all or says `false`.
    pub(crate) fn play_all(
        &mut self,
        mut jobs: impl Iterator<Item = MatchJob>,
        mut take: impl FnMut(u64, Option<PlayedMatch>) -> anyhow::Result<bool>,
    ) -> anyhow::Result<()> {
        const MOST_UNPLAYED: usize = 10;
        let mut unplayed = 0;
        loop {
            while let Some(job) = self.has_room().then(|| jobs.next()).flatten() {
                self.submit(job);
            }
            if self.pending.is_empty() {
                return Ok(());
            }
            let Some(FinishedJob { id, outcome }) = self.poll()? else { continue };
            unplayed = if outcome.is_ok() { 0 } else { unplayed + 1 };
            anyhow::ensure!(
                unplayed < MOST_UNPLAYED,
                "{unplayed} matches in a row could not be played"
            );
            if !take(id, outcome.ok())? {
                return Ok(());
            }
        }
    }

    pub(crate) fn explain_homebodies<'a>(&self, bots: impl IntoIterator<Item = &'a Bot>) {
        for bot in bots.into_iter().filter(|bot| self.fleet.is_some() && !bot.is_portable()) {
            tracing::info!("workers take no command or URL, so {} plays here", bot.label());
        }
    }

    fn fleet_for(&self, job: &MatchJob) -> Option<&Fleet> {
        self.fleet.as_ref().filter(|_| job.spec.bots.iter().all(Bot::is_portable))
    }

    fn dispatch(&mut self, job: Arc<MatchJob>, attempt: u32) {
        self.pending.insert(job.id, (job.clone(), attempt));
        match self.fleet_for(&job) {
            Some(fleet) => {
                fleet.submit(job);
                self.abroad += 1;
            }
            None => self.cores.submit(job),
        }
    }
}
