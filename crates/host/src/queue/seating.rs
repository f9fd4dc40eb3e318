//! Taking bots from the queue to a table, and back if their match never began.

use std::time::{Duration, Instant};

use botyard_core::lock;
use botyard_referee::RemoteBot;
use botyard_stats::RunningStandings;

use super::entry::{Entry, Stage, Ticket};
use super::state::WaitingQueue;
use crate::matchmaker::{Candidate, Matchmaker};

impl WaitingQueue {
    /// Sets the bots for a table aside, if it is time for one. Pass them to [`Self::gather`].
    pub fn choose_table(
        &self,
        matchmaker: &mut Matchmaker,
        standings: &RunningStandings,
    ) -> Option<Vec<Ticket>> {
        let entries = &mut self.state.borrow_mut().entries;
        let mut tickets = Vec::new();
        let mut candidates = Vec::new();
        let mut expected = Vec::new();
        for (&ticket, entry) in entries.iter() {
            let Some(name) = entry.row.as_deref() else { continue };
            if entry.can_be_chosen() {
                let can_wait = entry.joined.elapsed() < entry.patience;
                candidates.push(Candidate { name, rating: standings.rating_of(name), can_wait });
                tickets.push(ticket);
            } else if entry.is_fit_to_play() {
                expected.push(name);
            }
        }
        let chosen = matchmaker.choose(&candidates, &expected)?;
        let chosen = Vec::from_iter(chosen.into_iter().map(|index| tickets[index]));
        for ticket in &chosen {
            entries.get_mut(ticket)?.stage = Stage::Chosen;
        }
        Some(chosen)
    }

    /// Hands over the bots of a table that has been gathered, in the order of the tickets.
    pub fn seat(&self, tickets: &[Ticket]) -> Option<Vec<RemoteBot>> {
        let is_fit = |ticket| {
            let entries = &self.state.borrow().entries;
            entries.get(ticket).is_some_and(Entry::is_fit_to_play)
        };
        // Something may have come to light while the others were dialled.
        if !tickets.iter().all(is_fit) {
            self.put_back(tickets);
            return None;
        }
        let state = &mut *self.state.borrow_mut();
        let mut bots = Vec::new();
        for ticket in tickets {
            let notice = state.notice_for(*ticket);
            let entry = state.entries.get_mut(ticket).expect("it is fit to play");
            let name = entry.label().to_owned();
            lock(&state.roster).note_playing(&name);
            entry.stage = Stage::Seated { since: Instant::now() };
            bots.push(RemoteBot {
                name,
                address: entry.claim.address,
                link: entry.link.take().expect("only a table takes it"),
                connections: self.connections.clone(),
                lease: entry.presence.lease(),
                notice,
            });
        }
        Some(bots)
    }

    /// Gives a bot that has been sent nothing its place back. It plays again after `pause`.
    pub fn take_back(&self, bot: RemoteBot, pause: Duration) {
        let state = &mut *self.state.borrow_mut();
        // Its row may have gone back to a namesake meanwhile, so its address counts first.
        let ticket = state.holder_of(&bot.name);
        let at_address = state
            .entries
            .iter_mut()
            .filter(|(_, entry)| entry.claim.address == bot.address && entry.link.is_none());
        if let Some((_, entry)) = at_address.max_by_key(|(own, _)| Some(**own) == ticket) {
            entry.stage = Stage::Waiting;
            entry.link = Some(bot.link);
            entry.paused_until = Instant::now() + pause;
        }
    }
}
