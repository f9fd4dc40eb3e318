//! Who is waiting, who is playing, and what each is called.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Weak};

use botyard_core::text::{clean_name, unique_name};
use botyard_referee::{Arrival, Lobby, SeatLease};
use tokio::sync::Notify;

use super::Record;
use crate::play::Guest;

pub struct Queue<Contact> {
    guests_a_table: usize,
    state: RefCell<State<Contact>>,
    changed: Notify,
}

struct State<Contact> {
    waiting: VecDeque<Guest<Contact>>,
    /// Everyone who is waiting or playing; an entry lapses with its claim.
    present: BTreeMap<SocketAddr, (String, Weak<()>)>,
    /// Who last had each name; `None` for the host's own bots.
    names: BTreeMap<String, Option<SocketAddr>>,
    announced: String,
}

impl<Contact> Queue<Contact> {
    pub fn new(own_names: Vec<String>, guests_a_table: usize) -> Self {
        let names = own_names.into_iter().map(|name| (name, None)).collect();
        let (waiting, present, announced) = Default::default();
        let state = RefCell::new(State { waiting, present, names, announced });
        Self { guests_a_table, state, changed: Notify::new() }
    }

    /// Lets those who played before a restart of the host keep their rows in the standings.
    pub fn remember_names(&self, record: &Record) {
        let names = &mut self.state.borrow_mut().names;
        for (player, &address) in record.result.players.iter().zip(&record.addresses) {
            if names.get(&player.name) != Some(&None) {
                names.insert(player.name.clone(), address);
            }
        }
    }

    pub async fn changed(&self) {
        self.changed.notified().await;
    }

    /// Those who have waited longest, if there are enough for a table.
    pub fn take_table(&self) -> Option<Vec<Guest<Contact>>> {
        let waiting = &mut self.state.borrow_mut().waiting;
        (waiting.len() >= self.guests_a_table)
            .then(|| waiting.drain(..self.guests_a_table).collect())
    }

    pub fn take_all(&self) -> VecDeque<Guest<Contact>> {
        std::mem::take(&mut self.state.borrow_mut().waiting)
    }

    pub fn waiting_names(&self) -> Vec<String> {
        self.state.borrow().waiting.iter().map(|guest| guest.name.clone()).collect()
    }

    /// Says who is waiting, if that has changed.
    pub fn announce_waiting(&self) {
        const MOST_NAMES: usize = 30;
        let state = &mut *self.state.borrow_mut();
        let count = state.waiting.len();
        let names = Vec::from_iter(state.waiting.iter().take(MOST_NAMES).map(|guest| &*guest.name));
        let more = if count > MOST_NAMES { ", …" } else { "" };
        let line = format!("waiting ({count}): {}{more}", names.join(", "));
        if count > 0 && line != state.announced {
            match self.guests_a_table.saturating_sub(count) {
                0 => tracing::info!("{line}"),
                missing => tracing::info!("{line}; a match needs {missing} more"),
            }
        }
        state.announced = line;
    }
}

impl<Contact> State<Contact> {
    /// A name belongs to the machine that first used it, so a bot that is restarted on another
    /// port keeps its row, and a classmate who has kept the template's name gets a number.
    fn name_for(&mut self, address: SocketAddr, given: Option<&str>) -> String {
        let wish = given.and_then(clean_name).unwrap_or_else(|| address.to_string());
        let own_or_unused = unique_name(&wish, |name| {
            self.names.get(name).is_some_and(|&holder| holder != Some(address))
        });
        let name = if self.names.contains_key(&own_or_unused) {
            own_or_unused
        } else {
            unique_name(&wish, |name| match self.names.get(name) {
                Some(Some(holder)) if holder.ip() == address.ip() => {
                    self.present.get(holder).is_some_and(|(held, _)| held == name)
                }
                holder => holder.is_some(),
            })
        };
        self.names.insert(name.clone(), Some(address));
        name
    }
}

impl<Contact> Lobby<Contact> for Queue<Contact> {
    fn join(&self, Arrival { address, name, contact }: Arrival<Contact>) {
        let state = &mut *self.state.borrow_mut();
        state.present.retain(|_, (_, claim)| claim.strong_count() > 0);
        let place = state.waiting.iter().position(|guest| guest.address == address);
        if let (None, Some((name, _))) = (place, state.present.get(&address)) {
            // Its messages name no match, so a second seat would confuse it.
            tracing::info!("{name} registered again while it is playing, and keeps its seat");
            return;
        }
        let (name, claim) = (state.name_for(address, name.as_deref()), SeatLease::default());
        state.present.insert(address, (name.clone(), Arc::downgrade(&claim)));
        tracing::info!("{name} joined from {address}");
        let guest = Guest { name, address, contact, claim };
        match place {
            Some(place) => state.waiting[place] = guest,
            None => state.waiting.push_back(guest),
        }
        self.changed.notify_one();
    }

    fn refuse(&self, from: IpAddr, reason: &str) {
        tracing::warn!("refused a registration from {from}: {reason}");
    }

    fn waiting(&self) -> Vec<SocketAddr> {
        self.state.borrow().waiting.iter().map(|guest| guest.address).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(queue: &Queue<()>, address: &str, name: &str) {
        queue.join(Arrival {
            address: address.parse().unwrap(),
            name: Some(name.into()),
            contact: (),
        });
    }

    fn names(guests: impl IntoIterator<Item = Guest<()>>) -> Vec<String> {
        guests.into_iter().map(|guest| guest.name).collect()
    }

    #[test]
    fn those_who_waited_longest_go_first_and_registering_again_keeps_the_place() {
        let queue = Queue::new(Vec::new(), 2);
        for (port, name) in [(1, "a"), (2, "b"), (3, "c"), (1, "renamed")] {
            join(&queue, &format!("192.0.2.1:{port}"), name);
        }
        assert_eq!(names(queue.take_table().unwrap()), ["renamed", "b"]);
        assert!(queue.take_table().is_none());
    }

    #[test]
    fn a_bot_cannot_queue_again_until_it_is_dismissed() {
        let queue = Queue::new(Vec::new(), 1);
        join(&queue, "192.0.2.1:1", "a");
        let playing = queue.take_table();
        join(&queue, "192.0.2.1:1", "a");
        assert_eq!(queue.waiting(), []);
        drop(playing);
        join(&queue, "192.0.2.1:1", "a");
        assert_eq!(names(queue.take_all()), ["a"]);
    }

    #[test]
    fn namesakes_get_numbers_and_keep_them_in_any_order_of_return() {
        let queue = Queue::new(Vec::new(), 1);
        let visit = |addresses: &[&str]| {
            addresses.iter().for_each(|address| join(&queue, address, "hive"));
            names(queue.take_all())
        };
        assert_eq!(
            visit(&["192.0.2.1:1", "192.0.2.2:1", "192.0.2.1:2"]),
            ["hive", "hive-2", "hive-3"]
        );
        assert_eq!(
            visit(&["192.0.2.1:2", "192.0.2.2:7", "192.0.2.1:9"]),
            ["hive-3", "hive-2", "hive"]
        );
    }
}
