//! What a host keeps of its matches: their numbers, seeds, replays and standings.

use std::path::{Path, PathBuf};

use botyard_core::{Replay, Seed};
use botyard_referee::Addresses;

use super::out_folder::OutFolder;
use super::{HostPlan, Keep, Record, Standings};
use crate::{HostEvent, RunContext, files, fresh_seed};

pub struct Ledger<'a> {
    plan: &'a HostPlan,
    context: &'a RunContext,
    out: Option<OutFolder>,
    last_number: u64,
    pub played: u64,
    pub standings: Standings,
}

/// A match that has been given its number.
pub struct Booking {
    pub number: u64,
    pub seed: Seed,
    replay_path: Option<PathBuf>,
}

/// A replay that could not be saved does not cost the result too.
pub struct Outcome {
    record: Record,
    saved: anyhow::Result<()>,
}

impl<'a> Ledger<'a> {
    /// Shows `earlier` each match of an earlier run.
    pub fn open(
        plan: &'a HostPlan,
        context: &'a RunContext,
        mut earlier: impl FnMut(&Record),
    ) -> anyhow::Result<Self> {
        let (mut standings, mut last_number) = (Standings::default(), 0);
        let remember = |record: Record| {
            standings.add(&record.result);
            earlier(&record);
            last_number = record.number.max(last_number);
        };
        let out = match &plan.keep {
            Keep::Folder(path) => Some(OutFolder::open(path, &plan.spec.game, remember)?),
            _ => None,
        };
        if let Some(out) = &out {
            out.write_standings(&standings)?;
        }
        Ok(Self { plan, context, out, last_number, played: 0, standings })
    }

    pub fn book(&mut self) -> Booking {
        self.last_number += 1;
        let replay_path = match (&self.out, &self.plan.keep) {
            (Some(out), _) => Some(out.replay_path_from(&mut self.last_number)),
            (None, Keep::Replay(path)) => Some(path.clone()),
            (None, _) => None,
        };
        // Results show seeds, so the next one must not follow from the last unless that was asked.
        let counted = Seed(self.plan.spec.seed.0.wrapping_add(self.last_number - 1));
        let seed = if self.plan.seeded { counted } else { fresh_seed() };
        Booking { number: self.last_number, seed, replay_path }
    }

    pub fn add(
        &mut self,
        outcome: Outcome,
        finished: &mut dyn FnMut(&Record),
    ) -> anyhow::Result<()> {
        let Outcome { record, saved } = outcome;
        self.played += 1;
        self.standings.add(&record.result);
        let recorded = self.out.as_mut().map_or(Ok(()), |out| out.add(&record, &self.standings));
        finished(&record);
        self.context.publish(|| HostEvent::Finished(record, self.standings.rows()));
        saved.and(recorded)
    }
}

impl Booking {
    pub fn save(self, replay: Replay, addresses: Addresses) -> Outcome {
        let path = self.replay_path.as_deref();
        let saved = path.map_or(Ok(()), |path| files::write_replay(path, &replay));
        let shown = path.filter(|_| saved.is_ok()).map(Path::display).map(|path| path.to_string());
        let record =
            Record { result: replay.result, replay: shown, number: self.number, addresses };
        Outcome { record, saved }
    }
}
