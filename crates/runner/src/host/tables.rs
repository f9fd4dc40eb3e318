//! The classroom mode: bots that others start queue up, and are seated at parallel tables.

use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use botyard_link::block_on;
use botyard_referee::Game;
use botyard_stats::RunningStandings;
use futures_util::StreamExt;
use tokio::task::JoinSet;

use super::queue::Queue;
use super::result_store::{MatchSlot, ResultStore, SavedMatch};
use super::{HostPlan, Record, listen};
use crate::play::{Guest, play};
use crate::{HostEvent, Interrupted, MatchSpec, RunContext};

pub async fn host<G: Game>(
    plan: &HostPlan,
    address: SocketAddr,
    context: &RunContext,
    finished: &mut dyn FnMut(&Record),
) -> anyhow::Result<RunningStandings> {
    let queue = Queue::new(plan.spec.names(), plan.players - plan.spec.bots.len());
    let store = ResultStore::open(plan, context, |record| queue.remember_names(record))?;
    let mut host = Host::<G> {
        plan,
        queue: &queue,
        context: RunContext { stop: context.stop.child_token(), ..context.clone() },
        store,
        tables: JoinSet::new(),
    };
    let listener = listen(address, context).await?;
    let outcome = tokio::select! {
        outcome = host.run(finished) => outcome,
        never = G::admit(listener, &queue) => match never {},
    };
    // The door is shut by now, so a bot that rejoins on its farewell finds out at once.
    host.context.stop.cancel();
    let (leftovers, ()) = tokio::join!(host.finish_tables(finished), send_away::<G>(&queue));
    outcome.and(leftovers).map(|()| host.store.standings)
}

struct Host<'a, G: Game> {
    plan: &'a HostPlan,
    queue: &'a Queue<G::Contact>,
    context: RunContext,
    store: ResultStore<'a>,
    /// Each on a thread of its own.
    tables: JoinSet<Table>,
}

enum Table {
    Finished(SavedMatch),
    /// For this machine's reasons, so it counts for nobody.
    CalledOff(u64, anyhow::Error),
}

impl<G: Game> Host<'_, G> {
    async fn run(&mut self, finished: &mut dyn FnMut(&Record)) -> anyhow::Result<()> {
        let wanted = self.plan.matches.unwrap_or(u64::MAX);
        let has_url = self.plan.spec.bots.iter().any(|bot| bot.url().is_some());
        let tables = if has_url { 1 } else { self.plan.tables };
        let stop = self.context.stop.clone();
        let mut stopped = pin!(stop.cancelled());
        while self.store.played < wanted {
            while self.tables.len() < tables
                && self.store.played + (self.tables.len() as u64) < wanted
                && let Some(guests) = self.queue.take_table()
            {
                self.start_table(guests);
            }
            self.queue.announce_waiting();
            self.context.publish(|| HostEvent::Waiting(self.queue.waiting_names()));
            tokio::select! {
                () = self.queue.changed() => {}
                Some(table) = self.tables.join_next() => self.close_table(table?, finished)?,
                () = &mut stopped => break,
            }
        }
        Ok(())
    }

    fn start_table(&mut self, guests: Vec<Guest<G::Contact>>) {
        let (slot, context) = (self.store.next_slot(), self.context.clone());
        let (number, spec) = (slot.number, MatchSpec { seed: slot.seed, ..self.plan.spec.clone() });
        let mut names = spec.names();
        names.extend(guests.iter().map(|guest| guest.name.clone()));
        tracing::info!("match {number} starts: {}", names.join(", "));
        self.tables.spawn_blocking(move || run_table::<G>(slot, &spec, guests, &context));
    }

    fn close_table(
        &mut self,
        table: Table,
        finished: &mut dyn FnMut(&Record),
    ) -> anyhow::Result<()> {
        match table {
            Table::Finished(outcome) => self.store.add(outcome, finished)?,
            Table::CalledOff(_, error) if error.is::<Interrupted>() => {}
            Table::CalledOff(number, error) => {
                tracing::warn!("match {number} was called off and does not count: {error:#}");
            }
        }
        Ok(())
    }

    /// A match that ended just as the host was stopped still counts.
    async fn finish_tables(&mut self, finished: &mut dyn FnMut(&Record)) -> anyhow::Result<()> {
        let mut outcome = Ok(());
        while let Some(table) = self.tables.join_next().await {
            outcome = outcome.and(self.close_table(table?, finished));
        }
        outcome
    }
}

fn run_table<G: Game>(
    slot: MatchSlot,
    spec: &MatchSpec,
    guests: Vec<Guest<G::Contact>>,
    context: &RunContext,
) -> Table {
    let own = spec.bots.iter().map(|_| None);
    let addresses = own.chain(guests.iter().map(|guest| Some(guest.address))).collect();
    match block_on(play::<G>(spec, guests, context)).map_err(anyhow::Error::from).flatten() {
        Ok(replay) => Table::Finished(slot.save(replay, addresses)),
        Err(error) => Table::CalledOff(slot.number, error),
    }
}

async fn send_away<G: Game>(queue: &Queue<G::Contact>) {
    const AT_ONCE: usize = 128;
    let Some(body) = &G::final_message("the host has closed") else { return };
    let farewells =
        futures_util::stream::iter(queue.take_all()).for_each_concurrent(AT_ONCE, async |guest| {
            // It may be gone already.
            let _ = G::send_final_message(guest.contact, body).await;
        });
    // Whoever has not taken it by then finds the host gone.
    let _ = tokio::time::timeout(Duration::from_secs(1), farewells).await;
}
