//! Sending a run's jobs out and taking its results in. NATS delivers each at least once, and the
//! list of pending jobs makes that exactly once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{Context, Message};
use botyard_referee::StopToken;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::FleetError;
use super::connection::NatsConnection;
use super::order_writer::{OrderWriter, WriteOrderError};
use super::run::{FleetRun, remove_abandoned_runs};
use super::warnings::RecentWarnings;
use super::wire::{JobOutcome, JobReport, ROLL_CALL_SUBJECT, open_queue};
use crate::{FinishedJob, JobFailure, MatchJob, PlayedMatch};

/// A run may have this many jobs out, and two more for each core of the fleet.
const SMALLEST_WINDOW: usize = 4;
/// One attempt at a job goes to this many workers at most.
const MOST_WORKERS_TRIED: usize = 3;
/// A worker that has not answered a roll call for this long is gone.
const GONE_AFTER: Duration = Duration::from_secs(3);
/// The time that workers get to answer the first roll call.
const FIRST_ANSWERS_WITHIN: Duration = Duration::from_millis(500);

/// The end of a fleet that has the jobs of one run.
pub struct Coordinator {
    /// How many jobs the run may have out, which follows the size of the fleet.
    pub window: Arc<AtomicUsize>,
    nats: Context,
    address: String,
    run_name: String,
    incoming: UnboundedReceiver<Arc<MatchJob>>,
    finished: Sender<FinishedJob>,
    pending: BTreeMap<u64, RemoteJob>,
    /// The ids of the pending jobs whose orders are still to be sent.
    unsent: Vec<u64>,
    /// What was played for this run while it had no coordinator, by the orders' keys.
    earlier_reports: HashMap<String, JobReport>,
    orders: OrderWriter,
    /// When each worker last answered the roll call.
    workers: HashMap<String, Instant>,
    warnings: RecentWarnings,
}

/// A job for which no worker has reported a result yet.
struct RemoteJob {
    job: Arc<MatchJob>,
    /// The key of the job's order, once that has been written.
    key: Option<String>,
    /// The workers on which the job has failed.
    failed_on: HashSet<String>,
}

impl Coordinator {
    pub async fn start(
        connection: NatsConnection,
        identity: &str,
        incoming: UnboundedReceiver<Arc<MatchJob>>,
        finished: Sender<FinishedJob>,
    ) -> Result<Self, FleetError> {
        let NatsConnection { jetstream: nats, address } = connection;
        let run_name = blake3::hash(identity.as_bytes()).to_hex()[..20].to_owned();
        let run = FleetRun { nats: &nats, name: &run_name };
        let earlier_reports =
            run.take_earlier_reports().await.map_err(|error| error.on_first_use(&address))?;
        if let Err(error) = remove_abandoned_runs(&nats).await {
            tracing::warn!("cannot remove abandoned runs: {error}");
        }
        Ok(Self {
            window: Arc::new(SMALLEST_WINDOW.into()),
            nats,
            address,
            run_name,
            incoming,
            finished,
            pending: BTreeMap::new(),
            unsent: Vec::new(),
            earlier_reports,
            orders: OrderWriter::default(),
            workers: HashMap::new(),
            warnings: RecentWarnings::default(),
        })
    }

    /// Serves the run until `closing` is cancelled, and then removes it from NATS.
    pub async fn serve(mut self, closing: StopToken) {
        let serve = async {
            loop {
                let Err(error) = self.serve_until_error().await;
                let address = &self.address;
                self.warnings.warn(format!("starting afresh with NATS at {address}: {error}"));
                sleep(Duration::from_millis(500)).await;
            }
        };
        closing.run_until_cancelled(serve).await;
        let removed = timeout(Duration::from_secs(4), self.run().remove()).await;
        if !matches!(removed, Ok(Ok(()))) {
            tracing::warn!("cannot remove this run from NATS; a run that starts after a day will");
        }
    }

    fn run(&self) -> FleetRun<'_> {
        FleetRun { nats: &self.nats, name: &self.run_name }
    }

    /// NATS may have lost anything since the last error, so all that is pending is sent again.
    async fn serve_until_error(&mut self) -> Result<Infallible, FleetError> {
        let client = self.nats.client();
        let statistics = client.statistics();
        let connects_so_far = statistics.connects.load(Ordering::Relaxed);
        let queue = open_queue(&self.nats).await?;
        let mut reports = self.run().open().await?.messages().await?;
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
            for id in std::mem::take(&mut self.unsent) {
                if let Some(order) = self.order_for(id).await? {
                    let subject = self.run().jobs_subject();
                    let receipt = self.nats.publish(subject, order.into()).await?;
                    receipts.push(receipt.into_future());
                }
            }
            tokio::select! {
                Some(job) = self.incoming.recv() => self.add_job(job),
                Some(receipt) = receipts.next() => drop(receipt?),
                message = reports.next() => {
                    self.take_message(message.ok_or(FleetError::ResultsEnded)??).await?;
                }
                Some(answer) = roll_call_answers.next() => self.note_worker(&answer),
                _ = ticks.tick() => {
                    if statistics.connects.load(Ordering::Relaxed) != connects_so_far {
                        return Err(FleetError::Reconnected);
                    }
                    client.publish_with_reply(ROLL_CALL_SUBJECT, inbox.clone(), "".into()).await?;
                    self.measure_fleet(&queue.consumer, began).await?;
                }
            }
        }
    }

    fn add_job(&mut self, job: Arc<MatchJob>) {
        self.unsent.push(job.id);
        self.pending.insert(job.id, RemoteJob { job, key: None, failed_on: HashSet::new() });
    }

    /// The bytes of a job's order, or `None` if the job is finished without one.
    async fn order_for(&mut self, id: u64) -> Result<Option<Vec<u8>>, FleetError> {
        let Some(pending) = self.pending.get_mut(&id) else { return Ok(None) };
        let run = FleetRun { nats: &self.nats, name: &self.run_name };
        let order = match self.orders.write(&run, &pending.job).await {
            Ok(order) => order,
            Err(WriteOrderError::Fleet(error)) => return Err(error),
            Err(error) => {
                self.finish(id, Err(JobFailure::Machine(error.to_string())));
                return Ok(None);
            }
        };
        pending.key = Some(order.key.clone());
        if let Some(report) = self.earlier_reports.remove(&order.key) {
            self.take_report(report).await?;
            return Ok(None);
        }
        Ok(Some(order.bytes))
    }

    async fn take_message(&mut self, message: Message) -> Result<(), FleetError> {
        if let Ok(report) = JobReport::from_bytes(&message.payload) {
            self.take_report(report).await?;
        }
        Ok(message.ack().await?)
    }

    async fn take_report(&mut self, report: JobReport) -> Result<(), FleetError> {
        let JobReport { id, key, worker, mut outcome, replay_object } = report;
        let is_awaited = self.pending.get(&id).is_some_and(|pending| pending.key == Some(key));
        if let Some(object) = replay_object
            && let JobOutcome::Played(played) = &mut outcome
        {
            if is_awaited {
                played.replay = self.run().get(&object).await?;
            }
            // It is gone already if this report has come before.
            let _ = self.run().bucket().await?.delete(object).await;
        }
        if !is_awaited {
            return Ok(());
        }
        match outcome {
            JobOutcome::Played(played) => self.finish(id, Ok(played)),
            JobOutcome::Failed(cause) => self.take_failure(id, &worker, &cause),
            JobOutcome::GameFailed(cause) => self.finish(id, Err(JobFailure::Game(cause))),
            JobOutcome::Refused(cause) => {
                self.warnings.warn(format!("worker {worker} refuses this run's matches: {cause}"));
                self.unsent.push(id);
            }
        }
        Ok(())
    }

    /// Other workers are tried within the same attempt. A worker that lacks a toolchain is always
    /// idle, and would otherwise use up all of a job's attempts.
    fn take_failure(&mut self, id: u64, worker: &str, cause: &str) {
        let failed_on = &mut self.pending.get_mut(&id).expect("the job is awaited").failed_on;
        failed_on.insert(worker.to_owned());
        let has_untried_worker = self.workers.keys().any(|other| !failed_on.contains(other));
        if has_untried_worker && failed_on.len() < MOST_WORKERS_TRIED {
            self.warnings.warn(format!("worker {worker} fails, so others are tried: {cause}"));
            self.unsent.push(id);
        } else {
            self.finish(id, Err(JobFailure::Machine(format!("worker {worker}: {cause}"))));
        }
    }

    fn finish(&mut self, id: u64, outcome: Result<PlayedMatch, JobFailure>) {
        self.pending.remove(&id);
        // Nobody listens once the pool is being dropped.
        let _ = self.finished.send(FinishedJob { id, outcome });
    }

    fn note_worker(&mut self, answer: &async_nats::Message) {
        // NATS itself answers, with a status, if no worker does.
        if answer.status.is_none() {
            let name = String::from_utf8_lossy(&answer.payload).into_owned();
            self.workers.insert(name, Instant::now());
        }
    }

    /// Fits the window to the fleet's cores, and warns if jobs wait and there is no worker.
    async fn measure_fleet(
        &mut self,
        consumer: &PullConsumer,
        first_roll_call: Instant,
    ) -> Result<(), FleetError> {
        let could_answer = first_roll_call.elapsed() > FIRST_ANSWERS_WITHIN;
        let info = consumer.get_info().await?;
        let cores = info.num_waiting + info.num_ack_pending;
        self.window.store(2 * cores + SMALLEST_WINDOW, Ordering::Relaxed);
        self.workers.retain(|_, answered| answered.elapsed() < GONE_AFTER);
        let has_no_worker = self.workers.is_empty() && info.num_waiting == 0;
        if could_answer && has_no_worker && !self.pending.is_empty() {
            let address = &self.address;
            self.warnings.warn(format!(
                "no worker is connected; waiting for `botyard worker --nats {address}`"
            ));
        }
        Ok(())
    }
}
