//! `botyard worker`: takes an order for each core, plays it and reports.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Context, Message};
use botyard_core::text::{counted, printable};
use botyard_core::{InputError, Rng};
use botyard_link::thread_pool::ThreadPool;
use botyard_link::{failure_stands_at, sandbox};
use botyard_referee::{Registry, StopToken, fresh_seed};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use tokio::runtime::Handle;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{sleep, sleep_until, timeout};

use super::FleetError;
use super::connection::NatsConnection;
use super::order_player::OrderPlayer;
use super::queue::OrderQueue;
use super::reporting::send_report;
use super::retry::patiently;
use super::run::FleetRun;
use super::wire::{ACK_WAIT, JobOrder, JobOutcome, JobReport, ROLL_CALL_SUBJECT};
use crate::{BatchError, Resources};

/// A match that takes its worker down must not do so for ever.
const MOST_DELIVERIES: i64 = 3;
/// The mean wait after a problem. It keeps a broken worker from draining the queue.
const PAUSE: Duration = Duration::from_secs(1);

/// The end of a fleet that plays the matches.
struct Worker {
    name: String,
    nats: Context,
    player: Arc<OrderPlayer>,
    threads: ThreadPool,
    stop: StopToken,
}

/// An order that a worker has dealt with, and has not reported yet.
struct FinishedOrder {
    message: Message,
    run_name: String,
    inbox: Option<String>,
    report: JobReport,
}

/// Something that a worker logs, and after which it pauses.
#[derive(Debug, thiserror::Error)]
enum WorkerProblem {
    #[error(transparent)]
    Fleet(#[from] FleetError),
    #[error("dropped a message that is no job")]
    NoOrder,
    #[error("match {id} failed: {cause}")]
    Failed { id: u64, cause: String },
    #[error("refused match {id}: {cause}")]
    Refused { id: u64, cause: String },
}

impl WorkerProblem {
    fn of(report: &JobReport) -> Option<Self> {
        let id = report.id;
        match &report.outcome {
            JobOutcome::Played(_) => None,
            JobOutcome::Failed(cause) | JobOutcome::GameFailed(cause) => {
                Some(Self::Failed { id, cause: cause.clone() })
            }
            JobOutcome::Refused(cause) => Some(Self::Refused { id, cause: cause.clone() }),
        }
    }

    fn log(&self) {
        tracing::warn!("{}", printable(&self.to_string()));
    }
}

/// Works until it is stopped, or NATS refuses it something. The matches in play then go back to
/// the queue.
pub fn work(resources: &Resources, games: Registry, stop: &StopToken) -> Result<(), BatchError> {
    let servers = resources.nats.servers()?.ok_or(InputError::new("--nats URL is missing"))?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let nats = runtime.block_on(NatsConnection::open(&resources.nats, servers))?;
    runtime.block_on(nats.set_up(|| OrderQueue::open(&nats.jetstream)))?;
    let stop = stop.child_token();
    if let Err(unavailable) = sandbox::check_available() {
        tracing::warn!("{unavailable}\nThis worker plays only built-in bots and Lua files.");
    }
    let machine = botyard_link::system::machine_name();
    let worker = Worker {
        name: format!("{machine}-{}", std::process::id()),
        nats: nats.jetstream.clone(),
        player: Arc::new(OrderPlayer::new(games, stop.clone())),
        threads: ThreadPool::start(resources.cores()),
        stop,
    };
    Ok(runtime.block_on(worker.serve(&nats))?)
}

impl Worker {
    async fn serve(&self, nats: &NatsConnection) -> Result<(), FleetError> {
        let address = &nats.address;
        let answering = async {
            let answering = nats.unless_refused(self.answer_roll_calls(address));
            let answered = self.stop.run_until_cancelled(answering).await;
            self.stop.cancel();
            answered.unwrap_or(Ok(()))
        };
        let (answered, ()) = tokio::join!(answering, self.play_on_all_cores());
        // Without this, the jobs that were handed back would wait for their deadlines.
        let _ = timeout(Duration::from_secs(1), self.nats.client().flush()).await;
        answered
            .map_err(|error| FleetError::Unusable { address: address.clone(), cause: error.into() })
    }

    async fn answer_roll_calls(&self, address: &str) -> Result<(), FleetError> {
        let client = self.nats.client();
        let mut roll_calls = client.subscribe(ROLL_CALL_SUBJECT).await?;
        let cores = counted(self.threads.size(), "core");
        tracing::info!("worker {} is ready at {address}, with {cores}", self.name);
        while let Some(roll_call) = roll_calls.next().await {
            if let Some(caller) = roll_call.reply {
                // A caller who gets no answer calls again.
                let _ = client.publish(caller, self.name.clone().into()).await;
            }
        }
        Ok(())
    }

    /// A match in which a bot has failed waits for its report while its core plays on.
    async fn play_on_all_cores(&self) {
        let (hold, mut held) = unbounded_channel();
        let cores = (0..self.threads.size()).map(|_| self.keep_a_core_busy(hold.clone()));
        let playing = join_all(cores);
        drop(hold);
        let held = stream::poll_fn(|context| held.poll_recv(context));
        let reporting = held.for_each_concurrent(None, |finished| async {
            if let Err(problem) = self.report(finished).await {
                problem.log();
            }
        });
        tokio::join!(playing, reporting);
    }

    async fn keep_a_core_busy(&self, hold: UnboundedSender<FinishedOrder>) {
        while !self.stop.is_cancelled() {
            if let Err(problem) = self.take_orders(&hold).await {
                problem.log();
                // Two failing workers that paused in step would get the same jobs back for ever.
                let chance = Rng::new(fresh_seed(), "pause").fraction();
                self.stop.run_until_cancelled(sleep(PAUSE.mul_f64(0.25 + 1.5 * chance))).await;
            }
        }
    }

    /// Takes orders until none comes for a while, there is a problem, or the worker is stopped.
    async fn take_orders(
        &self,
        hold: &UnboundedSender<FinishedOrder>,
    ) -> Result<(), WorkerProblem> {
        let Some(queue) = self.stop.run_until_cancelled(OrderQueue::open(&self.nats)).await else {
            return Ok(());
        };
        let consumer = queue?.consumer;
        while let Some(message) = self.stop.run_until_cancelled(next_message(&consumer)).await {
            let Some(message) = message? else { break };
            let finished = self.play(message).await?;
            if matches!(&finished.report.outcome, JobOutcome::Played(played) if played.has_fault())
            {
                hold.send(finished).expect("held orders are taken until every core has stopped");
            } else {
                self.report(finished).await?;
            }
        }
        Ok(())
    }

    async fn play(&self, message: Message) -> Result<FinishedOrder, WorkerProblem> {
        let Ok(order) = serde_json::from_slice::<JobOrder>(&message.payload) else {
            message.ack().await.map_err(FleetError::Request)?;
            return Err(WorkerProblem::NoOrder);
        };
        let id = order.id;
        let key = order.key();
        let run_name = order.run.clone();
        let inbox = order.inbox.clone();
        let deliveries = message.info().map_or(1, |info| info.delivered);
        let outcome = keeping_alive(&message, self.outcome_of(order, deliveries)).await;
        let report = JobReport { id, key, worker: self.name.clone(), outcome, replay_object: None };
        Ok(FinishedOrder { message, run_name, inbox, report })
    }

    /// Reports an outcome, which may be a problem for the worker's own log too. If the worker is
    /// stopped first, the order goes back to the queue.
    async fn report(&self, finished: FinishedOrder) -> Result<(), WorkerProblem> {
        let FinishedOrder { message, run_name, inbox, report } = finished;
        let problem = WorkerProblem::of(&report);
        let sending = async {
            if report.outcome.may_be_due_to_a_stop() {
                sleep_until(failure_stands_at().into()).await;
            }
            send_report(&FleetRun { nats: &self.nats, name: &run_name }, report, inbox).await
        };
        let sent = self.stop.run_until_cancelled(keeping_alive(&message, sending)).await;
        let answer = if let Some(Ok(())) = sent { AckKind::Ack } else { AckKind::Nak(None) };
        message.ack_with(answer).await.map_err(FleetError::Request)?;
        let Some(sent) = sent else { return Ok(()) };
        sent?;
        problem.map_or(Ok(()), Err)
    }

    async fn outcome_of(&self, order: JobOrder, deliveries: i64) -> JobOutcome {
        if let Err(mismatch) = self.player.check_protocol(&order) {
            return JobOutcome::Refused(mismatch.to_string());
        }
        if deliveries > MOST_DELIVERIES {
            let cause = format!("{MOST_DELIVERIES} workers stopped while playing it");
            return JobOutcome::Failed(cause);
        }
        let player = self.player.clone();
        let nats = self.nats.clone();
        let stop = self.stop.clone();
        let runtime = Handle::current();
        let outcome = self.threads.run(move |thread| {
            let bucket = FleetRun { nats: &nats, name: &order.run }.bucket();
            let fetch = |hash: &str| {
                let download = stop.run_until_cancelled(patiently(|| bucket.get(hash)));
                let downloaded = runtime.block_on(download).ok_or("the worker is stopping")?;
                downloaded.map_err(|error| error.to_string())
            };
            player.play(&order, &fetch, thread)
        });
        outcome.await.unwrap_or_else(|lost| JobOutcome::Failed(lost.to_string()))
    }
}

/// Pulls only one order, so that none waits behind a long match while another worker is idle.
async fn next_message(consumer: &PullConsumer) -> Result<Option<Message>, FleetError> {
    let batch = consumer.batch().max_messages(1).expires(Duration::from_secs(2));
    let mut messages = batch.messages().await?;
    messages.next().await.transpose().map_err(FleetError::Request)
}

/// Does `work`, and meanwhile keeps telling NATS that the order is in hand.
async fn keeping_alive<T>(message: &Message, work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Ok(done) = timeout(ACK_WAIT / 4, &mut work).await {
            return done;
        }
        // If NATS does not hear it, the match is played twice and counted once.
        let _ = message.ack_with(AckKind::Progress).await;
    }
}
