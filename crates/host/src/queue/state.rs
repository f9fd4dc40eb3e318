//! The queue's entries, and how bots get into it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use botyard_core::lock;
use botyard_link::{EarlyConnections, Network};
use botyard_referee::{AddressTaken, Link, Lobby, Registration, RunContext};
use tokio::sync::Notify;

use super::entry::{Entry, NOTABLE_OUTAGE, Stage, Ticket};
use crate::roster::{Claim, Roster};

/// How long a bot is expected back after its match.
const TIME_TO_REJOIN: Duration = Duration::from_secs(1);
/// The same for a joiner, which first takes its replay and starts its bot anew.
const TIME_TO_RESTART: Duration = Duration::from_secs(10);
/// How long a bot that has been refused gets to exit.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

/// A host's lobby: the bots that wait for a table, and those that sit at one.
pub struct WaitingQueue {
    pub(super) state: RefCell<QueueState>,
    pub(super) connections: Arc<EarlyConnections>,
    /// How long a bot may take no connection before it loses its place.
    pub(super) time_to_listen: Duration,
    changed: Notify,
}

pub(super) struct QueueState {
    pub entries: BTreeMap<Ticket, Entry>,
    pub roster: Arc<Mutex<Roster>>,
    pub context: RunContext,
    last_ticket: Ticket,
}

impl WaitingQueue {
    pub fn new(roster: Arc<Mutex<Roster>>, time_to_listen: Duration, context: RunContext) -> Self {
        let state = QueueState { entries: BTreeMap::new(), roster, context, last_ticket: 0 };
        Self {
            state: RefCell::new(state),
            connections: Arc::default(),
            time_to_listen,
            changed: Notify::new(),
        }
    }

    pub async fn changed(&self) {
        self.changed.notified().await;
    }

    pub fn is_empty(&self) -> bool {
        self.state.borrow().entries.is_empty()
    }

    /// Takes in what has happened at the tables, and what dialling has shown.
    pub fn refresh(&self) {
        let state = &mut *self.state.borrow_mut();
        state.follow_seats();
        state.assign_rows();
        state.entries.retain(|_, entry| match entry.stage {
            Stage::Left { at, .. } if entry.is_joiner => at.elapsed() < TIME_TO_RESTART,
            Stage::Left { at, .. } => at.elapsed() < TIME_TO_REJOIN,
            _ => true,
        });
    }

    /// The rows of those who wait, the longest-waiting first.
    pub fn waiting_names(&self) -> Vec<String> {
        let entries = &self.state.borrow().entries;
        let waiting = entries.values().filter(|entry| entry.is_waiting());
        waiting.filter_map(|entry| entry.row.clone()).collect()
    }

    /// Empties the queue, and gives the way to each bot that has no seat.
    pub fn take_all(&self) -> Vec<Link> {
        let entries = std::mem::take(&mut self.state.borrow_mut().entries);
        entries.into_values().filter_map(|entry| entry.link).collect()
    }

    /// Deals with a claim to the place of an entry under another name. It succeeds only if the
    /// entry's bot is known to have gone.
    fn take_over(&self, state: &mut QueueState, ticket: Ticket) -> Result<(), AddressTaken> {
        let entry = state.entries.get_mut(&ticket).expect("it was just found");
        if entry.outage.is_some_and(|outage| outage.since.elapsed() >= NOTABLE_OUTAGE) {
            state.remove(ticket);
            return Ok(());
        }
        let address = entry.claim.address;
        // Otherwise the same program has been listening since before this claim.
        if self.connections.is_open(address) != Some(true) {
            entry.doubted_until = Some(Instant::now() + TIME_TO_EXIT);
        }
        Err(AddressTaken { holder: entry.label().to_owned(), address })
    }
}

impl QueueState {
    /// Drops the entry of a bot that has gone.
    pub fn remove(&mut self, ticket: Ticket) {
        if let Some(Entry { row: Some(row), .. }) = self.entries.remove(&ticket) {
            lock(&self.roster).release(&row);
        }
    }

    pub fn add(&mut self, entry: Entry) -> Ticket {
        self.last_ticket += 1;
        self.entries.insert(self.last_ticket, entry);
        self.last_ticket
    }

    pub fn follow_seats(&mut self) {
        for entry in self.entries.values_mut() {
            entry.follow_seat();
        }
    }

    fn present_at(&self, claim: &Claim) -> Option<Ticket> {
        let is_there = |entry: &Entry| {
            entry.claim.has_same_place(claim) && !entry.has_left() && !entry.is_joiner
        };
        self.entries.iter().find(|(_, entry)| is_there(entry)).map(|(&ticket, _)| ticket)
    }

    /// What a bot's owner is told about its row, and where to watch its matches.
    pub fn notice_for(&self, ticket: Ticket) -> Option<String> {
        let entry = self.entries.get(&ticket)?;
        let mut sentences = Vec::from_iter(entry.notice.as_ref().map(ToString::to_string));
        if let Some(row) = &entry.row
            && let Some(link) = lock(&self.roster).links.give(row, entry.claim.address.ip())
        {
            sentences.push(format!("Watch your matches at {link}"));
        }
        (!sentences.is_empty()).then(|| sentences.join(". "))
    }
}

impl Lobby for WaitingQueue {
    fn network(&self) -> Network {
        Network::DialledEarly(self.connections.clone())
    }

    fn join(&self, registration: Registration) -> Result<Option<String>, AddressTaken> {
        let Registration { address, path, name, transport } = registration;
        let claim = Claim::new(address, path, name.as_deref());
        self.changed.notify_one();
        let state = &mut *self.state.borrow_mut();
        state.follow_seats();
        if let Some(ticket) = state.present_at(&claim) {
            let entry = state.entries.get_mut(&ticket).expect("it was just found");
            if entry.claim == claim {
                entry.register_again(transport);
                return Ok(state.notice_for(ticket));
            }
            self.take_over(state, ticket)?;
        }
        let ticket = state.add(Entry::new(claim, Link::Network(transport)));
        state.assign_rows();
        Ok(state.notice_for(ticket))
    }

    fn refuse(&self, from: IpAddr, reason: &str) {
        self.state.borrow().context.report_refusal(from, reason);
    }

    fn waiting(&self) -> Vec<SocketAddr> {
        let entries = &self.state.borrow().entries;
        let waiting = entries.values().filter(|entry| entry.is_waiting() && !entry.is_joiner);
        waiting.map(|entry| entry.claim.address).collect()
    }
}
