//! `botyard worker`: takes a job for each core, plays it and reports.

use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Context as _;
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::{AckKind, Context, Message};
use botyard_bots::bundle::{BotCache, BotRef};
use botyard_bots::{MachineFault, PrepareError};
use botyard_core::Rng;
use botyard_core::text::{counted, printable};
use botyard_link::OwnCore;
use botyard_link::sandbox;
use botyard_runner::{GAMES, RunContext, SmokeTest, StopToken, fresh_seed, smoke_test};
use futures_util::StreamExt;
use futures_util::future::join_all;
use tokio::runtime::Handle;
use tokio::time::sleep;

use super::run::Run;
use super::wire::{ACK_WAIT, Order, Outcome, ROLL_CALL, Report, open_queue, rules_of};
use crate::{MatchJob, PlayedMatch, Resources, lock};

/// An object takes a dozen round trips to store, fetch and delete, so only larger replays are one.
const MOST_INLINE_BYTES: usize = 256 << 10;
/// A match that takes its worker down must not do so for ever.
const MOST_DELIVERIES: i64 = 3;
/// After trouble. It keeps a broken worker from draining the queue.
const PAUSE: Duration = Duration::from_secs(1);

struct Worker {
    name: String,
    cores: usize,
    nats: Context,
    rules: BTreeMap<&'static str, String>,
    bots: BotCache,
    /// The bundles whose bots have been seen to start on this machine.
    proven: Mutex<HashSet<String>>,
    stop: StopToken,
}

/// Returns when it is stopped. The matches in play go back to the queue.
pub fn work(resources: &Resources, stop: &StopToken) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (nats, address) = runtime.block_on(resources.nats.connect())?;
    (runtime.block_on(open_queue(&nats)))
        .with_context(|| format!("cannot use JetStream at {address}; is NATS run with -js?"))?;
    if let Err(unavailable) = sandbox::check_available() {
        tracing::warn!("{unavailable}\nThis worker plays only built-in bots and Lua files.");
    }
    let rules = GAMES.iter().map(|&game| anyhow::Ok((game.info().name, rules_of(game)?)));
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    let worker = Arc::new(Worker {
        name: format!("{host}-{}", std::process::id()),
        cores: resources.cores(),
        nats,
        rules: rules.collect::<Result<_, _>>()?,
        bots: BotCache::default(),
        proven: Mutex::default(),
        stop: stop.clone(),
    });
    runtime.block_on(async {
        let client = worker.nats.client();
        let calls = client.subscribe(ROLL_CALL).await?;
        let cores = worker.cores;
        tracing::info!(
            "worker {} is ready at {address}, with {}",
            worker.name,
            counted(cores, "core")
        );
        // A caller who gets no answer calls again.
        let answer = async |caller| drop(client.publish(caller, worker.name.clone().into()).await);
        let answers = calls.filter_map(async |call| call.reply).for_each(answer);
        let cores = join_all((0..cores).map(|core| worker.keep_busy(core)));
        tokio::join!(stop.run_until_cancelled(answers), cores);
        // Without this, the jobs that were handed back would wait for their deadlines.
        let _ = tokio::time::timeout(PAUSE, client.flush()).await;
        Ok(())
    })
}

impl Worker {
    async fn keep_busy(self: &Arc<Self>, core: usize) {
        while !self.stop.is_cancelled() {
            if let Err(error) = self.take_jobs(core).await {
                tracing::warn!("{}", printable(&error.to_string()));
                // Two failing workers that paused in step would each get the same job back for ever.
                sleep(PAUSE.mul_f64(0.25 + 1.5 * Rng::new(fresh_seed(), "pause").fraction())).await;
            }
        }
    }

    async fn take_jobs(self: &Arc<Self>, core: usize) -> anyhow::Result<()> {
        let Some(opened) = self.stop.run_until_cancelled(open_queue(&self.nats)).await else {
            return Ok(());
        };
        let (_, queue) = opened?;
        // One at a time, so that no job waits behind a long match while another worker is idle.
        let next = async || {
            let batch = queue.batch().max_messages(1).expires(Duration::from_secs(2));
            batch.messages().await?.next().await.transpose().map_err(anyhow::Error::from_boxed)
        };
        while let Some(message) = self.stop.run_until_cancelled(next()).await {
            let Some(message) = message? else { return Ok(()) };
            let handled = tokio::select! {
                handled = self.handle(&message, core) => handled,
                never = keep_alive(&message) => match never {},
            };
            let is_done = handled.is_ok() && !self.stop.is_cancelled();
            let answer = if is_done { AckKind::Ack } else { AckKind::Nak(None) };
            message.ack_with(answer).await.map_err(anyhow::Error::from_boxed)?;
            if let Some(trouble) = handled? {
                anyhow::bail!(trouble);
            }
        }
        Ok(())
    }

    /// Gives the trouble that it has reported, if any. An error means that it could not report.
    async fn handle(
        self: &Arc<Self>,
        message: &Message,
        core: usize,
    ) -> anyhow::Result<Option<String>> {
        let Ok(order) = serde_json::from_slice::<Order>(&message.payload) else {
            return Ok(Some("dropped a message that is no job".to_owned()));
        };
        let (name, id, key) = (order.run.clone(), order.id, order.key());
        let deliveries = message.info().map_or(1, |info| info.delivered);
        let outcome = self.decide(order, deliveries, core).await;
        if self.stop.is_cancelled() {
            return Ok(None);
        }
        let trouble = match &outcome {
            Outcome::Played(_) => None,
            Outcome::Failed(cause) => Some(format!("match {id} failed: {cause}")),
            Outcome::Refused(cause) => Some(format!("refused match {id}: {cause}")),
        };
        let report = Report { id, key, worker: self.name.clone(), outcome, stored: None };
        self.send(&Run { nats: &self.nats, name: &name }, report).await.map(|()| trouble)
    }

    async fn decide(self: &Arc<Self>, order: Order, deliveries: i64, core: usize) -> Outcome {
        let own = self.rules.get(&*order.game).map_or("none", String::as_str);
        if own != order.rules {
            let Order { game, rules, .. } = order;
            return Outcome::Refused(format!(
                "it has other rules for {game} ({own}, not {rules}); run the same Botyard everywhere"
            ));
        }
        if deliveries > MOST_DELIVERIES {
            return Outcome::Failed(format!("{MOST_DELIVERIES} workers stopped while playing it"));
        }
        let (worker, runtime) = (self.clone(), Handle::current());
        let played = tokio::task::spawn_blocking(move || worker.play(&order, core, &runtime)).await;
        match played.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(played) => Outcome::Played(played),
            Err(error) if lacks_sandbox(&error) => Outcome::Refused(error.to_string()),
            Err(error) => Outcome::Failed(format!("{error:#}")),
        }
    }

    fn play(&self, order: &Order, core: usize, runtime: &Handle) -> anyhow::Result<PlayedMatch> {
        let MatchJob::<BotRef> { id, spec, wants_replay } = serde_json::from_str(order.job.get())?;
        let (game, run) =
            (botyard_runner::game(&spec.game)?, Run { nats: &self.nats, name: &order.run });
        let fetch =
            |hash: &str| runtime.block_on(run.get(hash)).map_err(|error| format!("{error:#}"));
        let bots = spec.bots.iter().map(|reference| self.bots.bot(reference, game, &fetch));
        let job =
            MatchJob { id, spec: spec.with_bots(bots.collect::<Result<_, _>>()?), wants_replay };
        // The coordinator has seen each bot start, so one that does not lacks something here.
        let context = RunContext { stop: self.stop.clone(), events: None };
        for (reference, bot) in spec.bots.iter().zip(&job.spec.bots) {
            if let Some(bundle) = reference.bundle().filter(|it| !lock(&self.proven).contains(*it))
            {
                if let SmokeTest::Failed { reason } = smoke_test(game, &job.spec, bot, &context)? {
                    anyhow::bail!("{} does not start there: {reason}", bot.label());
                }
                lock(&self.proven).insert(bundle.to_owned());
            }
        }
        let _core = OwnCore::for_job(core, self.cores);
        job.play(&self.stop)
    }

    async fn send(&self, run: &Run<'_>, mut report: Report) -> anyhow::Result<()> {
        let most_inline = MOST_INLINE_BYTES.min(self.nats.client().max_payload() / 2);
        if let Outcome::Played(played) = &mut report.outcome
            && played.replay.len() > most_inline
        {
            let object = format!("replay-{}-{}", report.id, fresh_seed().0);
            match run.put(&object, &std::mem::take(&mut played.replay)).await {
                Ok(()) => report.stored = Some(object),
                Err(error) => {
                    report.outcome = Outcome::Failed(format!("cannot store its replay: {error}"));
                }
            }
        }
        match self.nats.publish(run.results_subject(), report.to_bytes().into()).await?.await {
            // The run is over.
            Err(error) if error.kind() == PublishErrorKind::StreamNotFound => Ok(()),
            receipt => Ok(receipt.map(drop)?),
        }
    }
}

fn lacks_sandbox(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(PrepareError::Machine(MachineFault::NoSandbox(_))))
}

async fn keep_alive(message: &Message) -> Infallible {
    loop {
        sleep(ACK_WAIT / 4).await;
        // If NATS does not hear it, the match is played twice and counted once.
        let _ = message.ack_with(AckKind::Progress).await;
    }
}
