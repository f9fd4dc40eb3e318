//! The entries of bots that play through `botyard join`. Their rows belong to their keys.

use botyard_core::lock;
use botyard_referee::{Link, TunnelCall};

use super::entry::{Entry, Stage};
use super::state::{QueueState, WaitingQueue};
use crate::joiners::Arrival;
use crate::matchmaker::patience_after;
use crate::roster::Claim;

impl WaitingQueue {
    pub fn admit(&self, Arrival { id, name, address, tunnel }: Arrival) {
        let state = &mut *self.state.borrow_mut();
        state.follow_seats();
        let row = lock(&state.roster).row_of_process(&id, &name, None);
        let link = lock(&state.roster).links.give_through_nat(&row, address.ip());
        tracing::info!("{row} joined from {address}, through `botyard join`");
        tunnel.pass_on(TunnelCall::Queued { row: row.clone(), link });

        let mut entry = Entry::new(Claim::new(address, None, Some(&name)), Link::Tunnel(tunnel));
        let earlier = state.holder_of(&row).and_then(|ticket| state.entries.remove(&ticket));
        if let Some(Entry { stage: Stage::Left { played_for, .. }, .. }) = earlier {
            entry.patience = patience_after(played_for);
        }
        entry.row = Some(row);
        state.add(entry);
    }

    /// Drops the waiting bots whose `botyard join` has gone.
    pub fn drop_closed_tunnels(&self) {
        let state: &mut QueueState = &mut self.state.borrow_mut();
        let mut gone = Vec::new();
        for (&ticket, entry) in &state.entries {
            if entry.tunnel().is_some_and(|tunnel| tunnel.is_closed()) {
                tracing::info!("{} has left the queue, without a loss", entry.label());
                gone.push(ticket);
            }
        }
        for ticket in gone {
            state.remove(ticket);
        }
    }
}
