//! The submissions of this run: entering them among those of earlier runs, and getting their bots.

use std::collections::{HashMap, HashSet};

use botyard_bots::class::Submission;
use botyard_bots::{Bot, PrepareOptions};
use botyard_core::InputError;
use botyard_link::thread_pool::map_on_threads;
use botyard_referee::{MatchError, MatchSpec, RunContext, StopToken};

use super::entry::{Entry, Review};
use super::manifest::GradingManifest;
use super::review::Reviewer;
use super::selection::{Selection, select};
use super::starter_kit::StarterKits;
use crate::entrants::try_twice;
use crate::{BatchError, wait_until_failure_stands, with_causes};

/// The submissions that the user has named this time. An earlier run's other entries have no files.
pub struct Entrants {
    /// What all matches share. It has no bots.
    pub spec: MatchSpec,
    options: PrepareOptions,
    /// The submission of each of the manifest's first entries, once they have been entered.
    submissions: Vec<Submission>,
    /// The bots that are ready, by their hashes.
    pub bots: HashMap<String, Bot>,
    threads: usize,
    pub stop: StopToken,
}

impl Entrants {
    pub fn new(
        spec: MatchSpec,
        options: PrepareOptions,
        submissions: Vec<Submission>,
        threads: usize,
        stop: &StopToken,
    ) -> Self {
        Self { spec, options, submissions, bots: HashMap::new(), threads, stop: stop.clone() }
    }

    fn reviewer(&self) -> Reviewer<'_> {
        let context = RunContext::unwatched(self.stop.clone());
        Reviewer { spec: &self.spec, options: &self.options, context }
    }

    /// Enters this run's submissions into the manifest, ahead of those that stay from earlier runs.
    /// `rechecks` is whether one that could not play is built and checked again.
    pub fn enter(
        &mut self,
        manifest: &mut GradingManifest,
        without: &[String],
        rechecks: bool,
    ) -> Result<(), InputError> {
        let reviewer = self.reviewer();
        let survey = |submission: &Submission| reviewer.survey(submission);
        let mut entries = map_on_threads(self.threads, &self.submissions, survey);

        let reviewed = manifest.entries.iter().filter(|entry| entry.hash.is_some());
        let reusable = reviewed.filter(|entry| !rechecks || entry.playing_hash().is_some());
        let earlier = HashMap::<_, _>::from_iter(reusable.map(|entry| (identity(entry), entry)));
        for entry in &mut entries {
            if let Some(same) = earlier.get(&identity(entry)) {
                entry.review.clone_from(&same.review);
            }
        }

        let Selection { mut entries, counts, set_aside } = select(entries, manifest, without)?;
        let kits = StarterKits::new(self.spec.game, manifest.starter_kit.clone());
        for entry in &mut entries {
            entry.is_starter_kit = kits.include(&entry.code);
        }
        manifest.entries = entries;
        manifest.set_aside = set_aside;
        let mut counts = counts.into_iter();
        self.submissions.retain(|_| counts.next() == Some(true));
        Ok(())
    }

    /// The indices of this run's entries that are still to be built and checked.
    pub fn unreviewed(&self, entries: &[Entry]) -> Vec<usize> {
        let is_new =
            |&index: &usize| entries[index].review.is_none() && entries[index].hash.is_some();
        (0..self.submissions.len()).filter(is_new).collect()
    }

    /// Builds and checks these entries, and gives `keep` each review as soon as it is made.
    pub fn review(
        &mut self,
        entries: &mut [Entry],
        indices: &[usize],
        keep: &(dyn Fn(usize, &Review) + Sync),
    ) -> Result<(), BatchError> {
        let reviewer = self.reviewer();
        let outcomes = self.for_entries(indices, |index| {
            let (review, bot) = reviewer.review(&self.submissions[index], &entries[index])?;
            keep(index, &review);
            Ok((review, bot))
        })?;
        if outcomes.iter().flatten().any(|(review, _)| review.has_failed_a_step()) {
            wait_until_failure_stands(&self.stop).map_err(|_| BatchError::Interrupted)?;
        }
        for (&index, outcome) in indices.iter().zip(outcomes) {
            let entry = &mut entries[index];
            match outcome {
                Ok((review, bot)) => {
                    entry.review = Some(review);
                    self.bots.extend(entry.hash.clone().zip(bot));
                }
                Err(error) => entry.machine_fault = Some(with_causes(&error)),
            }
        }
        Ok(())
    }

    /// Gets the bots with these hashes ready, as far as this run has their files.
    pub fn prepare(
        &mut self,
        entries: &mut [Entry],
        hashes: &HashSet<&String>,
    ) -> Result<(), BatchError> {
        let is_needed = |&index: &usize| {
            let entry = &entries[index];
            let is_missing = |hash| hashes.contains(hash) && !self.bots.contains_key(hash);
            entry.machine_fault.is_none() && entry.playing_hash().is_some_and(is_missing)
        };
        let needed = Vec::from_iter((0..self.submissions.len()).filter(is_needed));
        let reviewer = self.reviewer();
        // It has been built before, so a failure now is the machine's.
        let outcomes = self.for_entries(&needed, |index| {
            Ok(reviewer.prepare(&self.submissions[index], &entries[index])?)
        })?;
        for (index, outcome) in needed.into_iter().zip(outcomes) {
            let entry = &mut entries[index];
            match outcome {
                Ok(bot) => self.bots.extend(entry.hash.clone().zip(Some(bot))),
                Err(error) => entry.machine_fault = Some(with_causes(&error)),
            }
        }
        Ok(())
    }

    /// Does `work` for the entries with these indices. Nothing counts once Botyard is stopped.
    fn for_entries<Output: Send>(
        &self,
        indices: &[usize],
        work: impl Fn(usize) -> Result<Output, MatchError> + Sync,
    ) -> Result<Vec<Result<Output, MatchError>>, BatchError> {
        let outcomes = try_twice(indices, self.threads, &self.stop, |&index| work(index));
        if self.stop.is_cancelled() {
            return Err(BatchError::Interrupted);
        }
        outcomes
    }
}

/// A review quotes its submission's name, so it holds only under that name.
fn identity(entry: &Entry) -> (Option<String>, String) {
    (entry.hash.clone(), entry.label.clone())
}
