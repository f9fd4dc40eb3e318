//! The submissions of this run: entering them among those of earlier runs, and getting their bots.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use botyard_bots::class::Submission;
use botyard_bots::{Bot, PrepareOptions};
use botyard_core::text::{counted, printable};
use botyard_link::thread_pool::map_on_threads;
use botyard_referee::{MatchError, MatchSpec, RunContext, StopToken};
use itertools::Itertools;

use super::entry::Entry;
use super::manifest::GradingManifest;
use super::people::people;
use super::review::Reviewer;
use super::starter_kit::StarterKits;
use crate::entrants::RETRY_AFTER;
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
    stop: StopToken,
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

    /// Gives the grading's entries: this run's, and those of the students who are not in it.
    /// `rechecks` is whether one that could not play is built and checked again.
    pub fn enter(
        &mut self,
        manifest: &GradingManifest,
        without: &[String],
        rechecks: bool,
    ) -> Vec<Entry> {
        let kits = StarterKits::new(self.spec.game, manifest.starter_kit.clone());
        let reviewer = self.reviewer();
        let survey = |submission: &Submission| reviewer.survey(submission, &kits);
        let mut entries = map_on_threads(self.threads, &self.submissions, survey);

        let reviewed = manifest.entries.iter().filter(|entry| entry.hash.is_some());
        let reusable = reviewed.filter(|entry| !rechecks || entry.playing_hash().is_some());
        let earlier = HashMap::<_, _>::from_iter(reusable.map(|entry| (identity(entry), entry)));
        for entry in &mut entries {
            if let Some(same) = earlier.get(&identity(entry)) {
                entry.review.clone_from(&same.review);
            }
        }

        let named = entries.len();
        entries.extend(manifest.entries.iter().cloned());
        let wanted = wanted_entries(&entries, named, manifest, without);
        let kept = Vec::from_iter(wanted.iter().filter(|&&index| index >= named));
        if !kept.is_empty() {
            tracing::info!("keeping {} of earlier runs", counted(kept.len(), "other submission"));
        }
        self.submissions = select(std::mem::take(&mut self.submissions), &wanted);
        select(entries, &wanted)
    }

    /// Builds and checks each entry that has no review yet. `progress` gets the number of those
    /// that are done, and of all.
    pub fn review(
        &mut self,
        entries: &mut [Entry],
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<(), BatchError> {
        let is_new =
            |&index: &usize| entries[index].review.is_none() && entries[index].hash.is_some();
        let new = Vec::from_iter((0..self.submissions.len()).filter(is_new));
        let reviewer = self.reviewer();
        let done = AtomicUsize::new(0);
        let outcomes = self.try_twice(&new, |index| {
            let outcome = reviewer.review(&self.submissions[index], &entries[index])?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, new.len());
            Ok(outcome)
        })?;
        let has_failures = outcomes.iter().flatten().any(|(review, _)| review.has_failed_a_step());
        if has_failures {
            wait_until_failure_stands(&self.stop).map_err(|_| BatchError::Interrupted)?;
        }
        for (index, outcome) in new.into_iter().zip(outcomes) {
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
        let outcomes = self.try_twice(&needed, |index| {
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

    /// Second tries go one at a time, as the machine may have been short of memory.
    fn try_twice<Output: Send>(
        &self,
        indices: &[usize],
        work: impl Fn(usize) -> Result<Output, MatchError> + Sync,
    ) -> Result<Vec<Result<Output, MatchError>>, BatchError> {
        let first_tries = map_on_threads(self.threads, indices, |&index| work(index));
        if first_tries.iter().any(Result::is_err) && !self.stop.is_cancelled() {
            std::thread::sleep(RETRY_AFTER);
        }
        let mut outcomes = Vec::new();
        for (&index, first_try) in indices.iter().zip(first_tries) {
            match first_try.or_else(|_| work(index)) {
                _ if self.stop.is_cancelled() => return Err(BatchError::Interrupted),
                Err(error) if error.is_the_games_fault() => return Err(BatchError::Game(error)),
                outcome => outcomes.push(outcome),
            }
        }
        Ok(outcomes)
    }
}

/// A review quotes its submission's name, so it holds only under that name.
fn identity(entry: &Entry) -> (Option<String>, String) {
    (entry.hash.clone(), entry.label.clone())
}

/// The indices of the entries that count, of which the first `named` are this run's.
///
/// What a student has in this run replaces what that student had before.
fn wanted_entries(
    entries: &[Entry],
    named: usize,
    manifest: &GradingManifest,
    without: &[String],
) -> HashSet<usize> {
    let mut wanted = HashSet::new();
    let mut unused = Vec::from_iter(without);
    for person in people(entries, manifest.roster.as_ref()) {
        let mut own = person.entries;
        own.retain(|&index| {
            let Entry { path, label, student, .. } = &entries[index];
            let names = [path, label, &student.name, &person.name];
            let means_it =
                |word: &&String| names.iter().any(|name| Path::new(name) == Path::new(word));
            unused.retain(|word| !means_it(word));
            !without.iter().any(|word| means_it(&word))
        });
        if own.iter().any(|&index| index < named) {
            own.retain(|&index| index < named);
        }
        // The same files in two downloads are one submission.
        let contents =
            |&index: &usize| entries[index].hash.as_ref().unwrap_or(&entries[index].label);
        wanted.extend(own.into_iter().unique_by(contents));
    }
    for word in unused {
        tracing::warn!("--without: no student and no submission is called `{}`", printable(word));
    }
    wanted
}

fn select<T>(items: Vec<T>, wanted: &HashSet<usize>) -> Vec<T> {
    let numbered = items.into_iter().enumerate();
    numbered.filter(|(index, _)| wanted.contains(index)).map(|(_, item)| item).collect()
}
