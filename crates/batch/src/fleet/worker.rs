//! `botyard worker`: takes an order for each core, plays it and reports.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use async_nats::Subscriber;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::{AckKind, Context, Message};
use botyard_core::text::{counted, printable};
use botyard_core::{InputError, Rng};
use botyard_link::sandbox;
use botyard_link::thread_pool::ThreadPool;
use botyard_referee::{Registry, StopToken, fresh_seed};
use futures_util::StreamExt;
use futures_util::future::join_all;
use tokio::runtime::Handle;
use tokio::time::{sleep, timeout};

use super::FleetError;
use super::connection::NatsConnection;
use super::order_player::OrderPlayer;
use super::run::FleetRun;
use super::wire::{ACK_WAIT, JobOrder, JobOutcome, JobReport, ROLL_CALL_SUBJECT, open_queue};
use crate::error::with_causes;
use crate::{BatchError, Resources};

/// An object takes a dozen round trips to store, fetch and delete, so only larger replays are one.
const MOST_INLINE_BYTES: usize = 256 << 10;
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

/// Works until it is stopped. The matches in play then go back to the queue.
pub fn work(resources: &Resources, games: Registry, stop: &StopToken) -> Result<(), BatchError> {
    let servers = resources.nats.servers()?.ok_or(InputError::new("--nats URL is missing"))?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let NatsConnection { jetstream: nats, address } =
        runtime.block_on(resources.nats.connect(servers))?;
    runtime.block_on(open_queue(&nats)).map_err(|error| error.on_first_use(&address))?;
    if let Err(unavailable) = sandbox::check_available() {
        tracing::warn!("{unavailable}\nThis worker plays only built-in bots and Lua files.");
    }
    let machine = rustix::system::uname().nodename().to_string_lossy().into_owned();
    let worker = Worker {
        name: format!("{machine}-{}", std::process::id()),
        nats,
        player: Arc::new(OrderPlayer::new(games, stop.clone())),
        threads: ThreadPool::start(resources.cores()),
        stop: stop.clone(),
    };
    Ok(runtime.block_on(worker.serve(&address))?)
}

impl Worker {
    async fn serve(&self, address: &str) -> Result<(), FleetError> {
        let client = self.nats.client();
        let roll_calls = client.subscribe(ROLL_CALL_SUBJECT).await?;
        let cores = self.threads.size();
        let name = &self.name;
        tracing::info!("worker {name} is ready at {address}, with {}", counted(cores, "core"));
        let answering = self.stop.run_until_cancelled(self.answer_roll_calls(roll_calls));
        let playing = join_all((0..cores).map(|_| self.keep_a_core_busy()));
        tokio::join!(answering, playing);
        // Without this, the jobs that were handed back would wait for their deadlines.
        let _ = timeout(Duration::from_secs(1), client.flush()).await;
        Ok(())
    }

    async fn answer_roll_calls(&self, mut roll_calls: Subscriber) {
        let client = self.nats.client();
        while let Some(roll_call) = roll_calls.next().await {
            if let Some(caller) = roll_call.reply {
                // A caller who gets no answer calls again.
                let _ = client.publish(caller, self.name.clone().into()).await;
            }
        }
    }

    async fn keep_a_core_busy(&self) {
        while !self.stop.is_cancelled() {
            if let Err(problem) = self.take_orders().await {
                tracing::warn!("{}", printable(&problem.to_string()));
                // Two failing workers that paused in step would get the same jobs back for ever.
                let chance = Rng::new(fresh_seed(), "pause").fraction();
                sleep(PAUSE.mul_f64(0.25 + 1.5 * chance)).await;
            }
        }
    }

    /// Takes orders until none comes for a while, there is a problem, or the worker is stopped.
    async fn take_orders(&self) -> Result<(), WorkerProblem> {
        let Some(queue) = self.stop.run_until_cancelled(open_queue(&self.nats)).await else {
            return Ok(());
        };
        let consumer = queue?.consumer;
        while let Some(message) = self.stop.run_until_cancelled(next_message(&consumer)).await {
            let Some(message) = message? else { break };
            let handled = tokio::select! {
                handled = self.handle(&message) => handled,
                never = keep_alive(&message) => match never {},
            };
            let could_not_report = matches!(handled, Err(WorkerProblem::Fleet(_)));
            let goes_back = could_not_report || self.stop.is_cancelled();
            let answer = if goes_back { AckKind::Nak(None) } else { AckKind::Ack };
            message.ack_with(answer).await.map_err(FleetError::from)?;
            handled?;
        }
        Ok(())
    }

    /// Plays an order and reports the outcome, which may be a problem for the worker's own log too.
    async fn handle(&self, message: &Message) -> Result<(), WorkerProblem> {
        let order: JobOrder =
            serde_json::from_slice(&message.payload).map_err(|_| WorkerProblem::NoOrder)?;
        let id = order.id;
        let key = order.key();
        let run_name = order.run.clone();
        let deliveries = message.info().map_or(1, |info| info.delivered);
        let outcome = self.outcome_of(order, deliveries).await;
        if self.stop.is_cancelled() {
            return Ok(());
        }
        let handled = match &outcome {
            JobOutcome::Played(_) => Ok(()),
            JobOutcome::Failed(cause) | JobOutcome::GameFailed(cause) => {
                Err(WorkerProblem::Failed { id, cause: cause.clone() })
            }
            JobOutcome::Refused(cause) => Err(WorkerProblem::Refused { id, cause: cause.clone() }),
        };
        let report = JobReport { id, key, worker: self.name.clone(), outcome, replay_object: None };
        send_report(&FleetRun { nats: &self.nats, name: &run_name }, report).await?;
        handled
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
        let runtime = Handle::current();
        let outcome = self.threads.run(move |thread| {
            let run = FleetRun { nats: &nats, name: &order.run };
            let fetch =
                |hash: &str| runtime.block_on(run.get(hash)).map_err(|error| with_causes(&error));
            player.play(&order, &fetch, thread)
        });
        outcome.await.unwrap_or_else(|lost| JobOutcome::Failed(lost.to_string()))
    }
}

/// Pulls only one order, so that none waits behind a long match while another worker is idle.
async fn next_message(consumer: &PullConsumer) -> Result<Option<Message>, FleetError> {
    let batch = consumer.batch().max_messages(1).expires(Duration::from_secs(2));
    let mut messages = batch.messages().await?;
    Ok(messages.next().await.transpose()?)
}

/// Keeps telling NATS that the order is being played.
async fn keep_alive(message: &Message) -> Infallible {
    loop {
        sleep(ACK_WAIT / 4).await;
        // If NATS does not hear it, the match is played twice and counted once.
        let _ = message.ack_with(AckKind::Progress).await;
    }
}

async fn send_report(run: &FleetRun<'_>, mut report: JobReport) -> Result<(), FleetError> {
    let most_inline = MOST_INLINE_BYTES.min(run.nats.client().max_payload() / 2);
    if let JobOutcome::Played(played) = &mut report.outcome
        && played.replay.len() > most_inline
    {
        let object = format!("replay-{}-{}", report.id, fresh_seed().0);
        let replay = std::mem::take(&mut played.replay);
        match run.put(&object, &replay).await {
            Ok(()) => report.replay_object = Some(object),
            Err(error) => {
                report.outcome = JobOutcome::Failed(format!("cannot store its replay: {error}"));
            }
        }
    }
    let receipt = run.nats.publish(run.results_subject(), report.to_bytes().into()).await?;
    match receipt.await {
        Ok(_) => Ok(()),
        // The run is over.
        Err(error) if error.kind() == PublishErrorKind::StreamNotFound => Ok(()),
        Err(error) => Err(error.into()),
    }
}
