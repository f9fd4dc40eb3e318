//! Bots that others start queue up, and are seated at parallel tables.

use std::pin::pin;
use std::time::Duration;

use botyard_link::thread_pool::{TaskLost, ThreadPool};
use botyard_referee::{
    Callers, HostEvent, Link, MatchError, MatchSpec, RemoteBot, RunContext, ServeLobby, Tunnel,
    TunnelCall, WaitingBot,
};
use futures_util::future::{BoxFuture, LocalBoxFuture};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::mpsc;

use crate::joiners::Arrival;
use crate::matchmaker::Matchmaker;
use crate::queue::{Ticket, WaitingQueue};
use crate::result_store::ResultStore;
use crate::table::{Table, TableOutcome};
use crate::{HostError, HostPlan};

/// How often the queue is looked at for what only time or another thread changes.
const TICK: Duration = Duration::from_millis(25);
const MOST_CHECKS_AT_ONCE: usize = 128;
/// A fault that has kept a match from starting may well do so again.
const PAUSE_AFTER_FAULT: Duration = Duration::from_secs(3);

/// Seats the bots that call, until the plan is done or the host is stopped.
pub async fn run_tables(
    plan: &HostPlan,
    store: &mut ResultStore<'_>,
    context: &RunContext,
    callers: Callers,
    serve_lobby: ServeLobby,
    arrivals: mpsc::UnboundedReceiver<Arrival>,
) -> Result<(), HostError> {
    let spec = &plan.spec;
    let startup = spec.seat_config().limits.startup;
    let time_to_listen = if spec.no_timeout { Duration::MAX } else { startup };
    let queue = WaitingQueue::new(store.roster.clone(), time_to_listen, context.clone());
    let seats = plan.players - spec.bots.len();
    let has_url = spec.bots.iter().any(|bot| bot.url().is_some());
    let mut tables = Tables {
        queue: &queue,
        seats,
        matchmaker: Matchmaker::new(seats, spec.seed),
        context: RunContext { stop: context.stop.child_token(), ..context.clone() },
        store,
        threads: ThreadPool::start(if has_url { 1 } else { plan.tables }),
        checks: FuturesUnordered::new(),
        gathering: FuturesUnordered::new(),
        running: FuturesUnordered::new(),
        announced: Vec::new(),
    };
    let outcome = tokio::select! {
        outcome = tables.run(arrivals) => outcome,
        never = serve_lobby(callers, &queue) => match never {},
    };
    // The lobby is closed by now, so a bot that rejoins on its final message finds out at once.
    tables.context.stop.cancel();
    let finished = tables.finish().await;
    dismiss_waiting_bots(plan, &queue).await;
    outcome.and(finished)
}

/// A match that is no longer in play.
struct EndedMatch {
    number: u64,
    outcome: Result<TableOutcome, TaskLost>,
    /// The tunnels to its bots. While they are held, their owners wait for the replay.
    tunnels: Vec<Tunnel>,
}

/// The matches that a host is playing.
struct Tables<'a, 'b> {
    queue: &'a WaitingQueue,
    /// How many bots from the queue fill a table.
    seats: usize,
    matchmaker: Matchmaker,
    context: RunContext,
    store: &'a mut ResultStore<'b>,
    /// One thread for each table.
    threads: ThreadPool,
    /// The attempts to reach bots that may have gone.
    checks: FuturesUnordered<LocalBoxFuture<'a, ()>>,
    /// The tables whose bots are being dialled.
    gathering: FuturesUnordered<LocalBoxFuture<'a, Option<Vec<Ticket>>>>,
    /// The matches in play.
    running: FuturesUnordered<BoxFuture<'static, EndedMatch>>,
    /// Who was last said to be waiting.
    announced: Vec<String>,
}

impl Tables<'_, '_> {
    async fn run(
        &mut self,
        mut arrivals: mpsc::UnboundedReceiver<Arrival>,
    ) -> Result<(), HostError> {
        let queue = self.queue;
        let stop = self.context.stop.clone();
        let mut stopped = pin!(stop.cancelled());
        while self.store.matches_left() > 0 {
            queue.drop_closed_tunnels();
            queue.refresh();
            while self.has_free_table()
                && let Some(table) = queue.choose_table(&mut self.matchmaker, &self.store.standings)
            {
                self.gathering.push(queue.gather(table).boxed_local());
            }
            for ticket in queue.take_due_checks(MOST_CHECKS_AT_ONCE - self.checks.len()) {
                self.checks.push(queue.check(ticket).boxed_local());
            }
            self.announce_waiting();
            tokio::select! {
                () = queue.changed() => {}
                () = tokio::time::sleep(TICK), if !queue.is_empty() => {}
                Some(arrival) = arrivals.recv() => queue.admit(arrival),
                Some(()) = self.checks.next() => {}
                Some(gathered) = self.gathering.next() => {
                    if let Some(bots) = gathered.and_then(|tickets| queue.seat(&tickets)) {
                        self.start_match(bots);
                    }
                }
                Some(ended) = self.running.next() => self.record(ended)?,
                () = &mut stopped => break,
            }
        }
        Ok(())
    }

    fn has_free_table(&self) -> bool {
        let in_use = self.running.len() + self.gathering.len();
        in_use < self.threads.size() && (in_use as u64) < self.store.matches_left()
    }

    /// Says who is waiting, if that has changed.
    fn announce_waiting(&mut self) {
        const MOST_NAMES: usize = 30;
        let names = self.queue.waiting_names();
        if names == self.announced {
            return;
        }
        let count = names.len();
        let more = if count > MOST_NAMES { ", …" } else { "" };
        let shown = names[..count.min(MOST_NAMES)].join(", ");
        match self.seats.saturating_sub(count) {
            _ if count == 0 => {}
            0 => tracing::info!("waiting ({count}): {shown}{more}"),
            missing => {
                tracing::info!("waiting ({count}): {shown}{more}; a match needs {missing} more");
            }
        }
        let waiting = |name| WaitingBot { name, is_own: false, has_paid: false };
        self.context.publish(|| HostEvent::Waiting(names.iter().cloned().map(waiting).collect()));
        self.announced = names;
    }

    fn start_match(&mut self, mut bots: Vec<RemoteBot>) {
        let joined = Vec::from_iter(bots.iter().map(|bot| bot.name.clone()));
        let seating = self.matchmaker.arrange(&Vec::from_iter(joined.iter().map(String::as_str)));
        bots.sort_by_key(|bot| seating.iter().position(|&name| name == bot.name));
        let slot = self.store.next_slot();
        let spec = MatchSpec { seed: slot.seed, ..self.store.spec.clone() };
        let mut names = spec.names();
        names.extend(seating.into_iter().map(str::to_owned));
        let number = slot.number;
        tracing::info!("match {number} starts: {}", names.join(", "));
        self.context.publish(|| HostEvent::Started { number, names: joined });
        let mut tunnels = Vec::new();
        for bot in &bots {
            if let Link::Tunnel(tunnel) = &bot.link {
                tunnel.pass_on(TunnelCall::Started(number));
                tunnels.push(tunnel.clone());
            }
        }
        let roster = self.store.roster.clone();
        // Nobody watches a table live, as that would show the room what the fog hides.
        let context = RunContext::unwatched(self.context.stop.clone());
        let table = Table { slot, spec, bots, roster, context };
        let played = self.threads.run(move |_| table.play());
        self.running
            .push(played.map(move |outcome| EndedMatch { number, outcome, tunnels }).boxed());
    }

    fn record(&mut self, ended: EndedMatch) -> Result<(), HostError> {
        let EndedMatch { number, outcome, tunnels: _held_until_stored } = ended;
        if !matches!(outcome, Ok(TableOutcome::Finished(_))) {
            self.context.publish(|| HostEvent::CalledOff(number));
        }
        match outcome {
            Ok(TableOutcome::Finished(saved)) => self.store.add(saved)?,
            Ok(TableOutcome::CalledOff { error, unseated }) => {
                if !matches!(error, MatchError::Interrupted) {
                    tracing::warn!("match {number} was called off and does not count: {error}");
                }
                let has_bot_left = matches!(error, MatchError::BotLeft { .. });
                let pause = if has_bot_left { Duration::ZERO } else { PAUSE_AFTER_FAULT };
                for bot in unseated {
                    self.queue.take_back(bot, pause);
                }
            }
            Err(lost) => tracing::warn!("match {number} was called off and does not count: {lost}"),
        }
        Ok(())
    }

    /// Waits for the matches in play. One that ended just as the host was stopped still counts.
    async fn finish(&mut self) -> Result<(), HostError> {
        let mut recorded = Ok(());
        while let Some(ended) = self.running.next().await {
            recorded = recorded.and(self.record(ended));
        }
        recorded
    }
}

/// Sends the game's final message to the bots that never got a seat.
async fn dismiss_waiting_bots(plan: &HostPlan, queue: &WaitingQueue) {
    const AT_ONCE: usize = 128;
    const REASON: &str = "the host has closed";
    let mut transports = Vec::new();
    for link in queue.take_all() {
        match link {
            Link::Network(transport) => transports.push(transport),
            Link::Tunnel(tunnel) => tunnel.pass_on(TunnelCall::Dismiss(REASON.to_owned())),
            _ => {}
        }
    }
    let Some(message) = plan.spec.game.wire.final_message else { return };
    let request = &message.request(REASON);
    let waiting = futures_util::stream::iter(transports);
    let all_sent = waiting.for_each_concurrent(AT_ONCE, async |mut transport| {
        // It may be gone already.
        let _ = transport.exchange(request).await;
    });
    // Whoever has not taken it by then finds the host gone.
    let _ = tokio::time::timeout(Duration::from_secs(1), all_sent).await;
}
