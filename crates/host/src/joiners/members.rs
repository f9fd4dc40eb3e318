//! Who has come with `botyard join`, and the replays that wait for each of them.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use botyard_core::lock;
use botyard_referee::StopToken;
use tokio::sync::Notify;

use super::shared_replay::Delivery;

/// Past this number, those who have gone are forgotten. Their rows stay theirs.
const MAX_MEMBERS: usize = 1024;
const MAX_WAITING_REPLAYS: usize = 4;

/// All joiners of this run, by the id that follows from each one's key. Clones share them.
#[derive(Clone, Default)]
pub struct Joiners(Arc<Mutex<HashMap<String, Member>>>);

#[derive(Default)]
struct Member {
    connection: Option<Arc<Signals>>,
    /// It outlasts the connection, so that a joiner learns of a match during which it dropped out.
    inbox: VecDeque<Delivery>,
}

/// How a joiner's thread is reached.
pub struct Signals {
    /// See [`super::protocol::Hello::run`].
    run: u64,
    /// Cancelled when the same joiner has connected again.
    pub replaced: StopToken,
    pub delivered: Notify,
}

/// A joiner counts as connected while this lives.
pub struct Membership {
    joiners: Joiners,
    pub id: String,
    pub signals: Arc<Signals>,
}

impl Joiners {
    pub fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }

    /// Gives `None` while another run of `botyard join` is connected with the same key.
    pub fn enter(&self, id: &str, run: u64) -> Option<Membership> {
        let mut members = lock(&self.0);
        if members.len() >= MAX_MEMBERS {
            members.retain(|_, member| member.connection.is_some());
        }
        let member = members.entry(id.to_owned()).or_default();
        match &member.connection {
            Some(earlier) if earlier.run != run => return None,
            Some(earlier) => earlier.replaced.cancel(),
            None => {}
        }
        let replaced = StopToken::new();
        let signals = Arc::new(Signals { run, replaced, delivered: Notify::new() });
        member.connection = Some(signals.clone());
        Some(Membership { joiners: self.clone(), id: id.to_owned(), signals })
    }

    /// Leaves a replay for the process with this id, if that is a joiner.
    pub fn deliver(&self, id: &str, delivery: Delivery) {
        let mut members = lock(&self.0);
        let Some(member) = members.get_mut(id) else { return };
        if member.inbox.len() == MAX_WAITING_REPLAYS {
            member.inbox.pop_front();
        }
        member.inbox.push_back(delivery);
        if let Some(connection) = &member.connection {
            connection.delivered.notify_one();
        }
    }
}

impl Membership {
    /// The oldest match that the joiner has not received.
    pub fn next_delivery(&self) -> Option<Delivery> {
        lock(&self.joiners.0).get(&self.id)?.inbox.front().cloned()
    }

    pub fn note_received(&self, number: u64) {
        if let Some(member) = lock(&self.joiners.0).get_mut(&self.id) {
            member.inbox.retain(|delivery| delivery.number != number);
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        if let Some(member) = lock(&self.joiners.0).get_mut(&self.id) {
            member.connection.take_if(|current| Arc::ptr_eq(current, &self.signals));
        }
    }
}
