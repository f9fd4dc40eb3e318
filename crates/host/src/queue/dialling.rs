//! Finding out which bots of the queue are still there.
//!
//! A bot is dialled only when it is wanted, and that connection carries its first request.

use std::time::{Duration, Instant};

use botyard_link::NoReply;
use botyard_referee::{HostEvent, JoinProblem, advice_on_dialling};

use super::entry::{Entry, NOTABLE_OUTAGE, Outage, Stage, Ticket};
use super::state::{QueueState, WaitingQueue};

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

impl WaitingQueue {
    /// Takes up to `most` entries that are due to be dialled. Pass each to [`Self::check`].
    pub fn take_due_checks(&self, most: usize) -> Vec<Ticket> {
        let entries = &mut self.state.borrow_mut().entries;
        let mut tickets = Vec::new();
        for (&ticket, entry) in entries.iter_mut().filter(|(_, entry)| entry.needs_check()) {
            if tickets.len() < most {
                entry.stage = Stage::Checking;
                tickets.push(ticket);
            }
        }
        tickets
    }

    pub async fn check(&self, ticket: Ticket) {
        self.dial(ticket).await;
        if let Some(entry) = self.state.borrow_mut().entries.get_mut(&ticket) {
            entry.stage = Stage::Waiting;
            let outage = entry.outage.map(|outage| outage.since.elapsed()).unwrap_or_default();
            let pause = (outage / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            entry.paused_until = Instant::now() + pause;
        }
    }

    /// Dials the bots that were chosen for a table, and gives their tickets if all are there.
    /// Otherwise all keep their places.
    pub async fn gather(&self, mut tickets: Vec<Ticket>) -> Option<Vec<Ticket>> {
        // Whoever has waited longest is likeliest to have gone, and then no other need be dialled.
        tickets.sort_unstable();
        for &ticket in &tickets {
            if !self.dial(ticket).await {
                self.put_back(&tickets);
                return None;
            }
        }
        Some(tickets)
    }

    pub(super) fn put_back(&self, tickets: &[Ticket]) {
        for ticket in tickets {
            if let Some(entry) = self.state.borrow_mut().entries.get_mut(ticket) {
                entry.stage = Stage::Waiting;
            }
        }
    }

    /// Says whether the bot takes a connection, or whether its `botyard join` answers for it.
    async fn dial(&self, ticket: Ticket) -> bool {
        let way_to = |entry: &Entry| (entry.claim.address, entry.tunnel().cloned());
        let way = self.state.borrow().entries.get(&ticket).map(way_to);
        let Some((address, tunnel)) = way else { return false };
        let began = Instant::now();
        let outcome = match tunnel {
            Some(tunnel) => tunnel.check().await,
            None => self.connections.open(address).await,
        };
        let state = &mut *self.state.borrow_mut();
        let Some(entry) = state.entries.get_mut(&ticket) else { return false };
        match &outcome {
            Ok(()) => {
                entry.presence.note_seen(began);
                entry.outage = None;
                entry.is_asked_for = false;
            }
            Err(failure @ NoReply::Machine(_)) => {
                tracing::warn!("{} has to wait: {failure}", entry.label());
                entry.paused_until = Instant::now() + LONGEST_PAUSE;
            }
            Err(failure) => {
                self.connections.close(address);
                state.note_failure(ticket, failure, began, self.time_to_listen);
            }
        }
        outcome.is_ok()
    }
}

impl QueueState {
    /// Drops the entry once the bot has had its time to listen.
    fn note_failure(&mut self, ticket: Ticket, failure: &NoReply, tried: Instant, limit: Duration) {
        let Some(entry) = self.entries.get_mut(&ticket) else { return };
        let first = Outage { since: tried, last_tried: tried, is_reported: false };
        let outage = entry.outage.get_or_insert(first);
        outage.last_tried = tried;
        let length = outage.since.elapsed();
        let is_news = length >= NOTABLE_OUTAGE && !std::mem::replace(&mut outage.is_reported, true);

        let advice = advice_on_dialling(entry.claim.address.ip(), failure);
        let name = entry.label();
        // Whoever listens later at a port that two bots have claimed could be either.
        let is_dropped = length >= limit || entry.is_doubted();
        // A bot that has been reached before has most likely been stopped by its owner.
        if (is_news || is_dropped) && entry.row.is_some() && !entry.has_been_reached() {
            let from = entry.claim.address.ip();
            let reason = format!("the host cannot reach it: {failure}{advice}");
            let problem = JoinProblem { from, name: entry.row.clone(), reason };
            self.context.publish(|| HostEvent::CannotJoin(problem));
        }
        if is_dropped {
            if entry.row.is_some() {
                tracing::warn!("{name} has left the queue, without a loss: {failure}{advice}");
            }
            self.remove(ticket);
        } else if is_news && entry.row.is_some() {
            tracing::warn!("still trying to reach {name}: {failure}{advice}");
        }
    }
}
