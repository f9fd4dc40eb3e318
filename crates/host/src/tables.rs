//! Bots that others start queue up, and are seated at parallel tables.

use std::pin::pin;
use std::time::Duration;

use botyard_link::thread_pool::{TaskLost, ThreadPool};
use botyard_referee::{
    HostEvent, MatchError, MatchSpec, RemoteBot, RunContext, ServeLobby, play_with_remote_bots,
    run_on_this_thread,
};
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::net::TcpListener;

use crate::queue::WaitingQueue;
use crate::result_store::{MatchSlot, ResultStore, SavedMatch};
use crate::{HostError, HostPlan};

/// Seats the bots that register through `listener`, until the plan is done or the host is stopped.
pub async fn run_tables(
    plan: &HostPlan,
    store: &mut ResultStore<'_>,
    context: &RunContext,
    listener: TcpListener,
    serve_lobby: ServeLobby,
) -> Result<(), HostError> {
    let queue = WaitingQueue::new(plan.spec.names(), plan.players - plan.spec.bots.len());
    queue.remember_names(&store.earlier_addresses);
    let context = RunContext { stop: context.stop.child_token(), ..context.clone() };
    let has_url = plan.spec.bots.iter().any(|bot| bot.url().is_some());
    let threads = ThreadPool::start(if has_url { 1 } else { plan.tables });
    let running = FuturesUnordered::new();
    let mut tables = Tables { plan, queue: &queue, context, store, threads, running };
    let outcome = tokio::select! {
        outcome = tables.run() => outcome,
        never = serve_lobby(listener, &queue) => match never {},
    };
    // The lobby is closed by now, so a bot that rejoins on its final message finds out at once.
    tables.context.stop.cancel();
    let (finished, ()) = tokio::join!(tables.finish(), dismiss_waiting_bots(plan, &queue));
    outcome.and(finished)
}

/// The matches that a host is playing.
struct Tables<'a, 'b> {
    plan: &'a HostPlan,
    queue: &'a WaitingQueue,
    context: RunContext,
    store: &'a mut ResultStore<'b>,
    /// One thread for each table.
    threads: ThreadPool,
    /// The matches in play.
    running: FuturesUnordered<BoxFuture<'static, Result<TableOutcome, TaskLost>>>,
}

/// What came of a match at a table.
enum TableOutcome {
    Finished(SavedMatch),
    /// The match of this number counts for nobody.
    CalledOff(u64, MatchError),
}

impl Tables<'_, '_> {
    async fn run(&mut self) -> Result<(), HostError> {
        let stop = self.context.stop.clone();
        let mut stopped = pin!(stop.cancelled());
        while self.store.matches_left() > 0 {
            while self.has_free_table()
                && let Some(bots) = self.queue.take_table()
            {
                self.start_match(bots);
            }
            self.queue.announce_waiting();
            self.context.publish(|| HostEvent::Waiting(self.queue.waiting_names()));
            tokio::select! {
                () = self.queue.changed() => {}
                Some(outcome) = self.running.next() => {
                    self.record(outcome.map_err(MatchError::game)?)?;
                }
                () = &mut stopped => break,
            }
        }
        Ok(())
    }

    fn has_free_table(&self) -> bool {
        let in_play = self.running.len();
        in_play < self.threads.size() && (in_play as u64) < self.store.matches_left()
    }

    fn start_match(&mut self, bots: Vec<RemoteBot>) {
        let slot = self.store.next_slot();
        let spec = MatchSpec { seed: slot.seed, ..self.plan.spec.clone() };
        let mut names = spec.names();
        names.extend(bots.iter().map(|bot| bot.name.clone()));
        tracing::info!("match {} starts: {}", slot.number, names.join(", "));
        let context = self.context.clone();
        let outcome = self.threads.run(move |_| play_at_table(slot, &spec, bots, &context));
        self.running.push(outcome.boxed());
    }

    fn record(&mut self, outcome: TableOutcome) -> Result<(), HostError> {
        match outcome {
            TableOutcome::Finished(saved) => self.store.add(saved)?,
            TableOutcome::CalledOff(_, MatchError::Interrupted) => {}
            TableOutcome::CalledOff(number, error) => {
                tracing::warn!("match {number} was called off and does not count: {error}");
            }
        }
        Ok(())
    }

    /// Waits for the matches in play. One that ended just as the host was stopped still counts.
    async fn finish(&mut self) -> Result<(), HostError> {
        let mut recorded = Ok(());
        while let Some(outcome) = self.running.next().await {
            recorded = recorded.and(self.record(outcome.map_err(MatchError::game)?));
        }
        recorded
    }
}

fn play_at_table(
    slot: MatchSlot,
    spec: &MatchSpec,
    bots: Vec<RemoteBot>,
    context: &RunContext,
) -> TableOutcome {
    let mut addresses = vec![None; spec.bots.len()];
    addresses.extend(bots.iter().map(|bot| Some(bot.address)));
    match run_on_this_thread(play_with_remote_bots(spec, bots, context)) {
        Ok(replay) => TableOutcome::Finished(slot.save(replay, addresses)),
        Err(error) => TableOutcome::CalledOff(slot.number, error),
    }
}

/// Sends the game's final message to the bots that never got a seat.
async fn dismiss_waiting_bots(plan: &HostPlan, queue: &WaitingQueue) {
    const AT_ONCE: usize = 128;
    let Some(message) = plan.spec.game.wire.final_message else { return };
    let request = &message.request("the host has closed");
    let waiting = futures_util::stream::iter(queue.take_all());
    let all_sent = waiting.for_each_concurrent(AT_ONCE, async |mut bot| {
        // It may be gone already.
        let _ = bot.transport.exchange(request).await;
    });
    // Whoever has not taken it by then finds the host gone.
    let _ = tokio::time::timeout(Duration::from_secs(1), all_sent).await;
}
