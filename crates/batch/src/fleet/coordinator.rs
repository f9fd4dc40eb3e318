//! Sending a run's jobs out and taking its results in. NATS delivers each at least once, and the
//! list of pending jobs makes that exactly once.

use std::collections::{HashMap, HashSet, VecDeque};
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use botyard_referee::StopToken;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::FleetError;
use super::census::{Census, Shortage};
use super::connection::NatsConnection;
use super::order_writer::{OrderWriter, WriteOrderError};
use super::queue::OrderQueue;
use super::remote_job::{RemoteJob, RemoteJobs};
use super::retry::{RETRY_AFTER, patiently};
use super::run::{FleetRun, tidy_up};
use super::warnings::RecentWarnings;
use super::wire::{JobOutcome, JobReport, ROLL_CALL_SUBJECT};
use crate::{FinishedJob, JobFailure, MatchJob, PlayedMatch};

/// One attempt at a job goes to this many workers at most.
const MOST_WORKERS_TRIED: usize = 3;
/// The time that workers get to answer the first roll call.
const FIRST_ANSWERS_WITHIN: Duration = Duration::from_millis(500);
/// async-nats waits for ever to publish while 5,000 receipts have not been taken.
const MOST_OPEN_RECEIPTS: usize = 256;
/// After this long without a report, the coordinator looks whether NATS still has its jobs.
const LOOK_FOR_JOBS_AFTER: Duration = Duration::from_secs(10);

/// The end of a fleet that has the jobs of one run.
pub struct Coordinator {
    pub census: Census,
    nats: NatsConnection,
    run_name: String,
    incoming: UnboundedReceiver<Arc<MatchJob>>,
    finished: Sender<FinishedJob>,
    pending: RemoteJobs,
    /// The ids of the pending jobs whose orders are still to be sent.
    unsent: VecDeque<u64>,
    /// What was played for this run while it had no coordinator, by the orders' keys.
    earlier_reports: HashMap<String, JobReport>,
    orders: OrderWriter,
    /// When NATS last showed that it has jobs of this run.
    last_sign_of_jobs: Instant,
    warnings: RecentWarnings,
}

impl Coordinator {
    pub async fn start(
        nats: NatsConnection,
        identity: &str,
        incoming: UnboundedReceiver<Arc<MatchJob>>,
        finished: Sender<FinishedJob>,
    ) -> Result<Self, FleetError> {
        let run_name = blake3::hash(identity.as_bytes()).to_hex()[..20].to_owned();
        let run = FleetRun { nats: &nats.jetstream, name: &run_name };
        let earlier_reports = nats.set_up(|| run.begin()).await?;
        tidy_up(&nats).await;
        Ok(Self {
            census: Census::new(),
            orders: OrderWriter::new(nats.jetstream.client().new_inbox()),
            nats,
            run_name,
            incoming,
            finished,
            pending: RemoteJobs::new(),
            unsent: VecDeque::new(),
            earlier_reports,
            last_sign_of_jobs: Instant::now(),
            warnings: RecentWarnings::default(),
        })
    }

    /// Serves the run until `closing` is cancelled, and then removes it from NATS.
    pub async fn serve(mut self, closing: StopToken) {
        let nats = self.nats.clone();
        let serve = async {
            loop {
                let Err(error) = nats.unless_refused(self.serve_until_error()).await;
                if error.is_refusal() {
                    self.fail_all(&error);
                }
                let address = &nats.address;
                self.warnings.warn(format!("starting afresh with NATS at {address}: {error}"));
                sleep(RETRY_AFTER).await;
            }
        };
        closing.run_until_cancelled(serve).await;
        let removed = timeout(Duration::from_secs(4), self.run().remove()).await;
        if !matches!(removed, Ok(Ok(()))) {
            tracing::warn!("cannot remove this run from NATS; a run that starts after a day will");
        }
    }

    fn run(&self) -> FleetRun<'_> {
        FleetRun { nats: &self.nats.jetstream, name: &self.run_name }
    }

    /// NATS may have lost anything since the last error, so all that is pending is sent again.
    async fn serve_until_error(&mut self) -> Result<Infallible, FleetError> {
        let client = self.nats.jetstream.client();
        let statistics = client.statistics();
        let connects_so_far = statistics.connects.load(Ordering::Relaxed);
        let queue = OrderQueue::open(&self.nats.jetstream).await?;
        let mut reports = self.run().follow_reports().await?;
        let mut unstored_reports = client.subscribe(self.orders.inbox.clone()).await?;
        self.run().withdraw_jobs().await?;
        self.orders.forget_uploads();
        self.unsent = self.pending.keys().copied().collect();

        let began = Instant::now();
        let inbox = client.new_inbox();
        let mut roll_call_answers = client.subscribe(inbox.clone()).await?;
        let mut receipts = FuturesUnordered::new();
        let mut ticks = interval(Duration::from_secs(1));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            while receipts.len() < MOST_OPEN_RECEIPTS
                && let Some(id) = self.unsent.pop_front()
            {
                if let Some(order) = self.order_for(id).await? {
                    let subject = self.run().jobs_subject();
                    let receipt = self.nats.jetstream.publish(subject, order.into()).await?;
                    receipts.push(async move { (id, receipt.await) });
                }
            }
            tokio::select! {
                Some(job) = self.incoming.recv() => self.add_job(job),
                Some((id, receipt)) = receipts.next() => {
                    self.take_receipt(id, receipt.map(drop).map_err(FleetError::from))?;
                }
                message = reports.next() => {
                    let message = message.ok_or(FleetError::ResultsEnded)??;
                    self.take_message(&message.payload).await;
                    message.ack().await.map_err(FleetError::Request)?;
                }
                Some(message) = unstored_reports.next() => {
                    self.take_message(&message.payload).await;
                    if let Some(worker) = message.reply {
                        client.publish(worker, "".into()).await?;
                    }
                }
                Some(answer) = roll_call_answers.next() => self.census.note_worker(&answer),
                _ = ticks.tick() => {
                    if statistics.connects.load(Ordering::Relaxed) != connects_so_far {
                        return Err(FleetError::Reconnected);
                    }
                    client.publish_with_reply(ROLL_CALL_SUBJECT, inbox.clone(), "".into()).await?;
                    self.measure_fleet(&queue, began).await?;
                    if receipts.is_empty() {
                        self.check_for_lost_jobs(&queue).await?;
                    }
                }
            }
        }
    }

    fn add_job(&mut self, job: Arc<MatchJob>) {
        self.unsent.push_back(job.id);
        self.pending.insert(job.id, RemoteJob { job, key: None, failed_on: HashSet::new() });
    }

    /// The bytes of a job's order, or `None` if the job is finished without one.
    async fn order_for(&mut self, id: u64) -> Result<Option<Vec<u8>>, FleetError> {
        let Some(remote) = self.pending.get(&id) else { return Ok(None) };
        let run = FleetRun { nats: &self.nats.jetstream, name: &self.run_name };
        let order = match self.orders.write(&run, &remote.job, &self.pending).await {
            Ok(order) => order,
            Err(WriteOrderError::Fleet(error)) => return Err(error),
            Err(WriteOrderError::Job(failure)) => {
                self.finish(id, Err(failure));
                return Ok(None);
            }
        };
        self.pending.get_mut(&id).expect("it was just found").key = Some(order.key.clone());
        if let Some(report) = self.earlier_reports.remove(&order.key) {
            self.take_report(report).await;
            return Ok(None);
        }
        Ok(Some(order.bytes))
    }

    fn take_receipt(&mut self, id: u64, receipt: Result<(), FleetError>) -> Result<(), FleetError> {
        self.last_sign_of_jobs = Instant::now();
        match receipt {
            Err(error) if error.is_refusal() => {
                self.finish(id, Err(JobFailure::Machine(format!("NATS cannot store it: {error}"))));
                Ok(())
            }
            other => other,
        }
    }

    async fn take_message(&mut self, payload: &[u8]) {
        self.last_sign_of_jobs = Instant::now();
        if let Ok(report) = JobReport::from_bytes(payload) {
            self.take_report(report).await;
        }
    }

    async fn take_report(&mut self, report: JobReport) {
        let JobReport { id, key, worker, mut outcome, replay_object } = report;
        let is_awaited = self.pending.get(&id).is_some_and(|pending| pending.key == Some(key));
        if let Some(object) = replay_object {
            let bucket = self.run().bucket();
            if is_awaited && let JobOutcome::Played(played) = &mut outcome {
                match patiently(|| bucket.get(&object)).await {
                    Ok(replay) => played.replay = replay,
                    Err(error) => {
                        outcome = JobOutcome::Failed(format!("cannot fetch its replay: {error}"));
                    }
                }
            }
            // What stays goes with the run.
            let _ = bucket.remove(&object).await;
        }
        if !is_awaited {
            return;
        }
        match outcome {
            JobOutcome::Played(played) => self.finish(id, Ok(played)),
            JobOutcome::Failed(cause) => self.take_failure(id, &worker, &cause),
            JobOutcome::GameFailed(cause) => self.finish(id, Err(JobFailure::Game(cause))),
            JobOutcome::Refused(cause) => {
                self.warnings.warn(format!("worker {worker} refuses this run's matches: {cause}"));
                self.unsent.push_back(id);
            }
        }
    }

    /// Other workers are tried within the same attempt. A worker that lacks a toolchain is always
    /// idle, and would otherwise use up all of a job's attempts.
    fn take_failure(&mut self, id: u64, worker: &str, cause: &str) {
        let failed_on = &mut self.pending.get_mut(&id).expect("the job is awaited").failed_on;
        failed_on.insert(worker.to_owned());
        if self.census.has_worker_besides(failed_on) && failed_on.len() < MOST_WORKERS_TRIED {
            self.warnings.warn(format!("worker {worker} fails, so others are tried: {cause}"));
            self.unsent.push_back(id);
        } else {
            self.finish(id, Err(JobFailure::Machine(format!("worker {worker}: {cause}"))));
        }
    }

    /// Fails every job, as NATS refuses something that all of them need.
    fn fail_all(&mut self, refusal: &FleetError) {
        while let Ok(job) = self.incoming.try_recv() {
            self.add_job(job);
        }
        for id in Vec::from_iter(self.pending.keys().copied()) {
            self.finish(id, Err(JobFailure::Machine(refusal.to_string())));
        }
    }

    fn finish(&mut self, id: u64, outcome: Result<PlayedMatch, JobFailure>) {
        if self.pending.remove(&id).is_some() {
            // Nobody listens once the pool is being dropped.
            let _ = self.finished.send(FinishedJob { id, outcome });
        }
    }

    /// Fits the window to the fleet's cores, and warns if jobs wait longer than they need to.
    async fn measure_fleet(
        &mut self,
        queue: &OrderQueue,
        began: Instant,
    ) -> Result<(), FleetError> {
        let could_answer = began.elapsed() > FIRST_ANSWERS_WITHIN;
        let shortage = self.census.update(&queue.consumer.get_info().await?);
        let address = &self.nats.address;
        let warning = match shortage {
            Some(Shortage::NoWorker) if could_answer && !self.pending.is_empty() => {
                format!("no worker is connected; waiting for `botyard worker --nats {address}`")
            }
            Some(Shortage::AckLimit(most)) => {
                format!("NATS's max_ack_pending lets the fleet play only {most} at once")
            }
            _ => return Ok(()),
        };
        self.warnings.warn(warning);
        Ok(())
    }

    /// NATS can lose a job without any error, as when a node fails or somebody purges the queue.
    async fn check_for_lost_jobs(&mut self, queue: &OrderQueue) -> Result<(), FleetError> {
        if self.pending.is_empty() || self.last_sign_of_jobs.elapsed() < LOOK_FOR_JOBS_AFTER {
            return Ok(());
        }
        self.last_sign_of_jobs = Instant::now();
        let has_orders = queue.has_orders(&self.run().jobs_subject()).await?;
        if has_orders { Ok(()) } else { Err(FleetError::JobsLost) }
    }
}
