//! Deciding which versions are built and checked now, and running that on threads.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use botyard_bots::Bot;
use botyard_referee::StopToken;

use super::lane::{Lane, RunningJob};
use super::verdict::record;
use super::work::{self, Progress};
use crate::background::sleep::POLL_INTERVAL;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::{CheckStatus, Version};

/// How soon the end of an attempt is noticed.
const TICK: Duration = Duration::from_millis(10);

/// The queue of the versions that are to be built or checked.
pub struct Checker {
    /// The jobs that wait or run, by the id of their version.
    jobs: HashMap<u64, Job>,
    /// Each lane with its number of places.
    lanes: [(Lane, usize); 2],
}

/// A version on its way through the lanes.
struct Job {
    version: Version,
    lane: Lane,
    /// The bot, once it has been through the lane for builds.
    built: Option<Bot>,
    /// For how long it has run in this lane at most, before it had to give way.
    longest_try: Duration,
    attempt: Option<Attempt>,
}

/// A thread that works on a job.
struct Attempt {
    began: Instant,
    stop: StopToken,
    thread: JoinHandle<Result<Progress>>,
}

impl Checker {
    pub fn new() -> Self {
        let lanes = [Lane::Builds, Lane::Checks].map(|lane| (lane, lane.places()));
        Self { jobs: HashMap::new(), lanes }
    }

    /// Starts and stops what is due, waits a moment for attempts to end, and records those.
    pub fn step(&mut self, contest: &Arc<Contest>) -> Result<()> {
        let mut wanted = versions_to_check(contest)?;
        wanted.extend(contest.rebuilds.pending());
        self.keep_only(wanted);
        if !contest.intake.is_rushed() {
            for (lane, places) in self.lanes {
                self.fill(contest, lane, places);
            }
        }
        for id in self.wait_for_ends() {
            self.finish_attempt(contest, id)?;
        }
        Ok(())
    }

    /// Gives each of these versions a job, and calls off all other jobs.
    fn keep_only(&mut self, wanted: Vec<Version>) {
        let ids: HashSet<u64> = wanted.iter().map(|version| version.id).collect();
        self.jobs.retain(|id, job| ids.contains(id) || job.attempt.is_some());
        for job in self.jobs.values().filter(|job| !ids.contains(&job.version.id)) {
            job.stop();
        }
        for version in wanted {
            self.jobs.entry(version.id).or_insert_with(|| Job::new(version));
        }
    }

    /// Gives a lane's free places to jobs that wait, and frees one more if a slow job has it.
    fn fill(&mut self, contest: &Arc<Contest>, lane: Lane, places: usize) {
        while let Some(next) = self.next_in(lane) {
            if self.running_in(lane).count() >= places {
                self.make_way(lane, next.longest_try);
                return;
            }
            let id = next.version.id;
            self.jobs.get_mut(&id).expect("it was just found").start(contest);
        }
    }

    fn running_in(&self, lane: Lane) -> impl Iterator<Item = &Job> {
        self.jobs.values().filter(move |job| job.lane == lane && job.attempt.is_some())
    }

    /// Among equals the latest goes first, so that it does not wait for a crowd of slow ones.
    fn next_in(&self, lane: Lane) -> Option<&Job> {
        // A second build of the same code would only wait for the first, and take up a place.
        let being_built = Vec::from_iter(self.running_in(Lane::Builds).map(Job::source));
        let waiting = self.jobs.values().filter(|job| job.lane == lane && job.attempt.is_none());
        let startable = waiting.filter(|job| !being_built.contains(&job.source()));
        startable.min_by_key(|job| (job.longest_try, Reverse(job.version.id)))
    }

    fn make_way(&self, lane: Lane, longest_try_of_next: Duration) {
        let mut running = Vec::new();
        for job in self.running_in(lane) {
            let attempt = job.attempt.as_ref().expect("it is running");
            if attempt.stop.is_cancelled() {
                // Its place is about to be free.
                return;
            }
            let running_for = attempt.began.elapsed();
            let longest_try = job.longest_try.max(running_for);
            running.push(RunningJob { id: job.version.id, running_for, longest_try });
        }
        if let Some(id) = lane.job_to_stop(running, longest_try_of_next) {
            tracing::info!(version = id, "it is slow, so it gives way and starts again later");
            self.jobs[&id].stop();
        }
    }

    /// The jobs whose attempts have ended, as soon as there are any or after a moment.
    fn wait_for_ends(&self) -> Vec<u64> {
        let began = Instant::now();
        let pause = if self.jobs.is_empty() { POLL_INTERVAL } else { TICK };
        loop {
            thread::sleep(pause);
            let ended = self.jobs.values().filter(|job| job.has_attempt_ended());
            let ids = Vec::from_iter(ended.map(|job| job.version.id));
            if !ids.is_empty() || began.elapsed() >= POLL_INTERVAL {
                return ids;
            }
        }
    }

    /// Records the end of a job, or has it wait for its next attempt.
    fn finish_attempt(&mut self, contest: &Contest, id: u64) -> Result<()> {
        let mut job = self.jobs.remove(&id).expect("its attempt has ended");
        let Attempt { began, stop, thread } = job.attempt.take().expect("it has one");
        match thread.join().unwrap_or_else(|panic| resume_unwind(panic)) {
            Err(_) if stop.is_cancelled() => job.longest_try = job.longest_try.max(began.elapsed()),
            outcome if is_rebuild(&job.version) => {
                contest.rebuilds.finish(id, outcome.err());
                return Ok(());
            }
            Ok(Progress::NeedsBuild) => job.move_to(Lane::Builds, None),
            Ok(Progress::Built(bot)) => job.move_to(Lane::Checks, Some(*bot)),
            Ok(Progress::Checked(checked)) => return record(contest, &job.version, Ok(checked)),
            Err(error) => return record(contest, &job.version, Err(error)),
        }
        self.jobs.insert(id, job);
        Ok(())
    }
}

impl Job {
    fn new(version: Version) -> Self {
        // The lane for checks finds out whether a new version needs a build.
        let lane = if is_rebuild(&version) { Lane::Builds } else { Lane::Checks };
        Self { version, lane, built: None, longest_try: Duration::ZERO, attempt: None }
    }

    fn source(&self) -> &str {
        &self.version.source
    }

    fn move_to(&mut self, lane: Lane, built: Option<Bot>) {
        self.lane = lane;
        self.built = built;
        self.longest_try = Duration::ZERO;
    }

    fn start(&mut self, contest: &Arc<Contest>) {
        let stop = contest.stop.child_token();
        let contest = contest.clone();
        let version = self.version.clone();
        let lane = self.lane;
        let built = self.built.clone();
        let its_stop = stop.clone();
        let work = move || work::attempt(&contest, &version, lane, built, &its_stop);
        self.attempt = Some(Attempt { began: Instant::now(), stop, thread: thread::spawn(work) });
    }

    fn stop(&self) {
        if let Some(attempt) = &self.attempt {
            attempt.stop.cancel();
        }
    }

    fn has_attempt_ended(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| attempt.thread.is_finished())
    }
}

/// A version that has passed is in the queue only because a match needs its build.
fn is_rebuild(version: &Version) -> bool {
    version.status == CheckStatus::Ready
}

/// Each team's latest unchecked version for each game. The one before it gets its turn once that
/// has failed, or while this server cannot check it.
fn versions_to_check(contest: &Contest) -> Result<Vec<Version>> {
    let unchecked = contest.store.read(|db| db.unchecked_versions())?;
    let mut have_had_turn = HashSet::new();
    let mut wanted = Vec::new();
    let mut stalled = Vec::new();
    for version in unchecked {
        let entrant = (version.team, version.game.clone());
        if have_had_turn.contains(&entrant) {
            continue;
        }
        if contest.stalled_checks.contains(version.id) {
            stalled.push(version.id);
        } else {
            have_had_turn.insert(entrant);
        }
        if contest.stalled_checks.is_due(version.id) {
            wanted.push(version);
        }
    }
    contest.stalled_checks.keep_only(&stalled);
    Ok(wanted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestContest;

    fn ids_to_check(test: &TestContest) -> Vec<u64> {
        versions_to_check(&test.contest).unwrap().iter().map(|version| version.id).collect()
    }

    #[test]
    fn an_earlier_upload_gets_its_turn_only_if_the_later_ones_do_not_pass() {
        let test = TestContest::new("[games.ants]");
        let ada = test.add_team("Ada");
        let [_, second, third, latest] =
            [(); 4].map(|()| test.add_version(ada.id, CheckStatus::Checking));
        assert_eq!(ids_to_check(&test), [latest]);

        test.write(|db| db.record_check(latest, CheckStatus::Failed, ""));
        assert_eq!(ids_to_check(&test), [third]);
        test.contest.stalled_checks.note_failure(third);
        assert!(ids_to_check(&test).contains(&second));
        test.write(|db| db.record_check(second, CheckStatus::Ready, ""));
        assert!(ids_to_check(&test).iter().all(|&id| id == third));
    }
}
