//! Sending a run's jobs out and taking its results in. NATS delivers each at least once, and the
//! list of pending jobs makes that exactly once.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::{Context as _, ensure};
use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::PullConsumer;
use botyard_bots::bundle::BotRef;
use botyard_core::text::printable;
use botyard_runner::{Bot, StopToken};
use futures_util::stream::FuturesUnordered;
use futures_util::{StreamExt, TryStreamExt};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::spawn_blocking;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::NatsFlags;
use super::run::{Run, sweep};
use super::wire::{Order, Outcome, ROLL_CALL, Report, open_queue, rules_of};
use crate::{FinishedJob, MatchJob};

const SMALLEST_WINDOW: usize = 4;
const MOST_WORKERS_TRIED: usize = 3;
const GONE_AFTER: Duration = Duration::from_secs(3);
const REMIND_AFTER: Duration = Duration::from_secs(60);

pub struct Coordinator {
    pub window: Arc<AtomicUsize>,
    nats: Context,
    address: String,
    name: String,
    incoming: UnboundedReceiver<Arc<MatchJob>>,
    done: Sender<FinishedJob>,
    pending: BTreeMap<u64, Pending>,
    unsent: Vec<u64>,
    /// What was played for this run while it had no coordinator, by key.
    waiting_reports: HashMap<String, Report>,
    /// Of the bots whose bundles are in the bucket.
    references: HashMap<(String, Option<String>, Option<String>), BotRef>,
    rules: HashMap<&'static str, String>,
    /// When each last answered the roll call.
    workers: HashMap<String, Instant>,
    warned: HashMap<String, Instant>,
}

struct Pending {
    job: Arc<MatchJob>,
    /// Its order's, once that has been sent.
    key: Option<String>,
    /// The workers on which it has failed.
    failed_on: HashSet<String>,
}

impl Coordinator {
    pub async fn start(
        flags: &NatsFlags,
        identity: &str,
        incoming: UnboundedReceiver<Arc<MatchJob>>,
        done: Sender<FinishedJob>,
    ) -> anyhow::Result<Self> {
        let (nats, address) = flags.connect().await?;
        let name = blake3::hash(identity.as_bytes()).to_hex()[..20].to_owned();
        let prepare = async { read_waiting(&Run { nats: &nats, name: &name }.open().await?).await };
        let waiting_reports = (prepare.await)
            .with_context(|| format!("cannot use JetStream at {address}; is NATS run with -js?"))?;
        if let Err(error) = sweep(&nats).await {
            tracing::warn!("cannot remove abandoned runs: {error}");
        }
        let window = Arc::new(SMALLEST_WINDOW.into());
        let (pending, unsent, references, rules, workers, warned) = Default::default();
        Ok(Self {
            window,
            nats,
            address,
            name,
            incoming,
            done,
            pending,
            unsent,
            waiting_reports,
            references,
            rules,
            workers,
            warned,
        })
    }

    pub async fn serve(mut self, closing: StopToken) {
        let serve = async {
            loop {
                let Err(error) = self.session().await;
                self.warn(format!("starting afresh with NATS at {}: {error}", self.address));
                sleep(Duration::from_millis(500)).await;
            }
        };
        closing.run_until_cancelled(serve).await;
        if !matches!(timeout(Duration::from_secs(4), self.run().remove()).await, Ok(Ok(()))) {
            tracing::warn!("cannot remove this run from NATS; a run that starts after a day will");
        }
    }

    fn run(&self) -> Run<'_> {
        Run { nats: &self.nats, name: &self.name }
    }

    /// NATS may have lost anything since the last one, so all that is pending is sent again.
    async fn session(&mut self) -> anyhow::Result<Infallible> {
        let statistics = self.nats.client().statistics();
        let connects = statistics.connects.load(Ordering::Relaxed);
        let (_, queue) = open_queue(&self.nats).await?;
        let mut reports = self.run().open().await?.messages().await?;
        self.run().withdraw_jobs().await?;
        self.references.clear();
        self.unsent = self.pending.keys().copied().collect();

        let (client, began) = (self.nats.client(), Instant::now());
        let inbox = client.new_inbox();
        let mut answers = client.subscribe(inbox.clone()).await?;
        let (mut receipts, mut ticks) = (FuturesUnordered::new(), interval(Duration::from_secs(1)));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            for id in std::mem::take(&mut self.unsent) {
                if let Some(order) = self.order(id).await? {
                    let receipt =
                        self.nats.publish(self.run().jobs_subject(), order.into()).await?;
                    receipts.push(receipt.into_future());
                }
            }
            tokio::select! {
                Some(job) = self.incoming.recv() => {
                    self.unsent.push(job.id);
                    self.pending.insert(job.id, Pending { job, key: None, failed_on: HashSet::new() });
                }
                Some(receipt) = receipts.next() => drop(receipt?),
                message = reports.next() => {
                    let message = message.context("the results have ended")??;
                    if let Ok(report) = Report::from_bytes(&message.payload) {
                        self.take(report).await?;
                    }
                    message.ack().await.map_err(anyhow::Error::from_boxed)?;
                }
                // NATS itself answers, with a status, if no worker does.
                Some(answer) = answers.next() => if answer.status.is_none() {
                    self.workers.insert(String::from_utf8_lossy(&answer.payload).into(), Instant::now());
                },
                _ = ticks.tick() => {
                    ensure!(connects == statistics.connects.load(Ordering::Relaxed), "it is back");
                    client.publish_with_reply(ROLL_CALL, inbox.clone(), "".into()).await?;
                    self.look_at(&queue, began.elapsed() > Duration::from_millis(500)).await?;
                }
            }
        }
    }

    /// `None` if there is nothing to send for it.
    async fn order(&mut self, id: u64) -> anyhow::Result<Option<Vec<u8>>> {
        let Some(job) = self.pending.get(&id).map(|it| it.job.clone()) else { return Ok(None) };
        let mut references = Vec::new();
        for bot in &job.spec.bots {
            match self.reference(bot).await? {
                Ok(reference) => references.push(reference),
                Err(error) => {
                    self.fail(id, format!("cannot send a bot: {error:#}"));
                    return Ok(None);
                }
            }
        }
        let travelling =
            MatchJob { id, spec: job.spec.with_bots(references), wants_replay: job.wants_replay };
        let order = Order {
            run: self.name.clone(),
            id,
            game: job.spec.game.clone(),
            rules: self.rules(&job.spec.game).await?,
            job: serde_json::value::to_raw_value(&travelling)?,
        };
        let (key, bytes) = (order.key(), serde_json::to_vec(&order)?);
        if bytes.len() > self.nats.client().max_payload() {
            self.fail(id, "its map and settings are over NATS's max_payload".into());
            return Ok(None);
        }
        self.pending.entry(id).and_modify(|it| it.key = Some(key.clone()));
        match self.waiting_reports.remove(&key) {
            Some(report) => self.take(report).await.map(|()| None),
            None => Ok(Some(bytes)),
        }
    }

    async fn rules(&mut self, game: &str) -> anyhow::Result<String> {
        let game = botyard_runner::game(game)?;
        Ok(match self.rules.entry(game.info().name) {
            Entry::Occupied(known) => known.get().clone(),
            // It plays a match, which needs a thread to itself.
            Entry::Vacant(new) => new.insert(spawn_blocking(|| rules_of(game)).await??).clone(),
        })
    }

    /// The outer error is NATS's.
    async fn reference(&mut self, bot: &Bot) -> anyhow::Result<anyhow::Result<BotRef>> {
        let key = (bot.naming.spec.clone(), bot.naming.fixed(), bot.content_hash.clone());
        if let Some(reference) = self.references.get(&key) {
            return Ok(Ok(reference.clone()));
        }
        // It may have to build the bot again, which needs a thread to itself.
        let packing = bot.clone();
        let (reference, bundle) = match spawn_blocking(move || packing.pack()).await? {
            Ok(packed) => packed,
            Err(error) => return Ok(Err(error.into())),
        };
        if let Some(hash) = reference.bundle()
            && self.run().bucket().await?.info(hash).await.is_err()
        {
            self.run().put(hash, &bundle).await?;
        }
        self.references.insert(key, reference.clone());
        Ok(Ok(reference))
    }

    async fn take(&mut self, report: Report) -> anyhow::Result<()> {
        let Report { id, key, worker, mut outcome, stored } = report;
        let is_awaited = self.pending.get(&id).is_some_and(|it| it.key == Some(key));
        if let (Some(object), Outcome::Played(played)) = (stored, &mut outcome) {
            if is_awaited {
                played.replay = self.run().get(&object).await?;
            }
            // It is gone already if this report has come before.
            let _ = self.run().bucket().await?.delete(object).await;
        }
        match outcome {
            _ if !is_awaited => {}
            Outcome::Played(played) => self.finish(FinishedJob { id, outcome: Ok(played) }),
            Outcome::Failed(cause) if self.may_suit_another(id, &worker) => {
                self.warn(format!("worker {worker} fails, so others are tried: {cause}"));
                self.unsent.push(id);
            }
            Outcome::Failed(cause) => self.fail(id, format!("worker {worker}: {cause}")),
            Outcome::Refused(cause) => {
                self.warn(format!("worker {worker} refuses this run's matches: {cause}"));
                self.unsent.push(id);
            }
        }
        Ok(())
    }

    /// A worker that lacks a toolchain is always idle, and would use up all of a job's attempts.
    fn may_suit_another(&mut self, id: u64, failed_on: &str) -> bool {
        let tried = &mut self.pending.get_mut(&id).expect("it is awaited").failed_on;
        tried.insert(failed_on.to_owned());
        tried.len() < MOST_WORKERS_TRIED && self.workers.keys().any(|it| !tried.contains(it))
    }

    fn fail(&mut self, id: u64, cause: String) {
        self.finish(FinishedJob { id, outcome: Err(cause) });
    }

    fn finish(&mut self, done: FinishedJob) {
        self.pending.remove(&done.id);
        // Nobody listens once the pool is being dropped.
        let _ = self.done.send(done);
    }

    async fn look_at(&mut self, queue: &PullConsumer, has_called: bool) -> anyhow::Result<()> {
        let info = queue.get_info().await?;
        let cores = info.num_waiting + info.num_ack_pending;
        self.window.store(2 * cores + SMALLEST_WINDOW, Ordering::Relaxed);
        self.workers.retain(|_, answered| answered.elapsed() < GONE_AFTER);
        if has_called
            && self.workers.is_empty()
            && info.num_waiting == 0
            && !self.pending.is_empty()
        {
            let address = &self.address;
            self.warn(format!(
                "no worker is connected; waiting for `botyard worker --nats {address}`"
            ));
        }
        Ok(())
    }

    fn warn(&mut self, warning: String) {
        self.warned.retain(|_, when| when.elapsed() < REMIND_AFTER);
        self.warned.entry(warning).or_insert_with_key(|warning| {
            tracing::warn!("{}", printable(warning));
            Instant::now()
        });
    }
}

async fn read_waiting(results: &PullConsumer) -> anyhow::Result<HashMap<String, Report>> {
    let (mut reports, count) = (HashMap::new(), results.cached_info().num_pending as usize);
    if count == 0 {
        return Ok(reports);
    }
    let batch = results.batch().max_messages(count).expires(Duration::from_secs(2));
    let mut messages = batch.messages().await?.map_err(anyhow::Error::from_boxed);
    while let Some(message) = messages.try_next().await? {
        let report = Report::from_bytes(&message.payload).ok();
        let played = report.filter(|report| matches!(report.outcome, Outcome::Played(_)));
        reports.extend(played.map(|report| (report.key.clone(), report)));
        message.ack().await.map_err(anyhow::Error::from_boxed)?;
    }
    Ok(reports)
}
