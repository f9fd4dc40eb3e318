//! Who is waiting, who is playing, and what each is called.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Weak};

use botyard_core::text::{clean_name, unique_name};
use botyard_referee::{Lobby, Registration, RemoteBot, SeatLease};
use tokio::sync::Notify;

/// A host's lobby: the bots that wait for a table, the longest-waiting first.
pub struct WaitingQueue {
    /// How many bots from the queue fill a table.
    bots_a_table: usize,
    state: RefCell<PresentBots>,
    changed: Notify,
}

#[derive(Default)]
struct PresentBots {
    waiting: VecDeque<RemoteBot>,
    /// The name of everyone who is waiting or playing. An entry lapses with its lease.
    present: BTreeMap<SocketAddr, (String, Weak<()>)>,
    /// Who last had each name; `None` for the host's own bots.
    names: BTreeMap<String, Option<SocketAddr>>,
    /// The latest line on who is waiting.
    announced: String,
}

impl WaitingQueue {
    pub fn new(own_names: Vec<String>, bots_a_table: usize) -> Self {
        let names = own_names.into_iter().map(|name| (name, None)).collect();
        let state = RefCell::new(PresentBots { names, ..PresentBots::default() });
        Self { bots_a_table, state, changed: Notify::new() }
    }

    /// Lets those who played before a restart of the host keep their rows in the standings.
    pub fn remember_names(&self, earlier: &BTreeMap<String, Option<SocketAddr>>) {
        let names = &mut self.state.borrow_mut().names;
        for (name, &address) in earlier {
            names.entry(name.clone()).or_insert(address);
        }
    }

    pub async fn changed(&self) {
        self.changed.notified().await;
    }

    /// Takes those who have waited longest, if there are enough for a table.
    pub fn take_table(&self) -> Option<Vec<RemoteBot>> {
        let waiting = &mut self.state.borrow_mut().waiting;
        (waiting.len() >= self.bots_a_table).then(|| waiting.drain(..self.bots_a_table).collect())
    }

    pub fn take_all(&self) -> VecDeque<RemoteBot> {
        std::mem::take(&mut self.state.borrow_mut().waiting)
    }

    pub fn waiting_names(&self) -> Vec<String> {
        self.state.borrow().waiting.iter().map(|bot| bot.name.clone()).collect()
    }

    /// Says who is waiting, if that has changed.
    pub fn announce_waiting(&self) {
        const MOST_NAMES: usize = 30;
        let state = &mut *self.state.borrow_mut();
        let count = state.waiting.len();
        let names = Vec::from_iter(state.waiting.iter().take(MOST_NAMES).map(|bot| &*bot.name));
        let more = if count > MOST_NAMES { ", …" } else { "" };
        let line = format!("waiting ({count}): {}{more}", names.join(", "));
        if count > 0 && line != state.announced {
            match self.bots_a_table.saturating_sub(count) {
                0 => tracing::info!("{line}"),
                missing => tracing::info!("{line}; a match needs {missing} more"),
            }
        }
        state.announced = line;
    }
}

impl PresentBots {
    /// A name belongs to the machine that first used it, so a bot that is restarted on another
    /// port keeps its row, and a classmate who has kept the template's name gets a number.
    fn name_for(&mut self, address: SocketAddr, given: Option<&str>) -> String {
        let preferred = given.and_then(clean_name).unwrap_or_else(|| address.to_string());
        let own_or_unused = unique_name(&preferred, |name| {
            self.names.get(name).is_some_and(|&holder| holder != Some(address))
        });
        let name = if self.names.contains_key(&own_or_unused) {
            own_or_unused
        } else {
            unique_name(&preferred, |name| match self.names.get(name) {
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

impl Lobby for WaitingQueue {
    fn join(&self, Registration { address, name, transport }: Registration) {
        let state = &mut *self.state.borrow_mut();
        state.present.retain(|_, (_, lease)| lease.strong_count() > 0);
        let place = state.waiting.iter().position(|bot| bot.address == address);
        if let (None, Some((name, _))) = (place, state.present.get(&address)) {
            // Its messages name no match, so a second seat would confuse it.
            tracing::info!("{name} registered again while it is playing, and keeps its seat");
            return;
        }
        let name = state.name_for(address, name.as_deref());
        let lease = SeatLease::default();
        state.present.insert(address, (name.clone(), Arc::downgrade(&lease)));
        tracing::info!("{name} joined from {address}");
        let bot = RemoteBot { name, address, transport, lease };
        match place {
            Some(place) => state.waiting[place] = bot,
            None => state.waiting.push_back(bot),
        }
        self.changed.notify_one();
    }

    fn refuse(&self, from: IpAddr, reason: &str) {
        tracing::warn!("refused a registration from {from}: {reason}");
    }

    fn waiting(&self) -> Vec<SocketAddr> {
        self.state.borrow().waiting.iter().map(|bot| bot.address).collect()
    }
}

#[cfg(test)]
mod tests {
    use botyard_link::http::{Client, Url};

    use super::*;

    fn join(queue: &WaitingQueue, address: &str, name: &str) {
        queue.join(Registration {
            address: address.parse().unwrap(),
            name: Some(name.into()),
            transport: Box::new(Client::new(Url::on_this_machine(1))),
        });
    }

    fn names(bots: impl IntoIterator<Item = RemoteBot>) -> Vec<String> {
        bots.into_iter().map(|bot| bot.name).collect()
    }

    #[test]
    fn those_who_waited_longest_go_first_and_registering_again_keeps_the_place() {
        let queue = WaitingQueue::new(Vec::new(), 2);
        for (port, name) in [(1, "a"), (2, "b"), (3, "c"), (1, "renamed")] {
            join(&queue, &format!("192.0.2.1:{port}"), name);
        }
        assert_eq!(names(queue.take_table().unwrap()), ["renamed", "b"]);
        assert!(queue.take_table().is_none());
    }

    #[test]
    fn a_bot_cannot_queue_again_until_it_is_dismissed() {
        let queue = WaitingQueue::new(Vec::new(), 1);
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
        let queue = WaitingQueue::new(Vec::new(), 1);
        let visit = |addresses: &[&str]| {
            for address in addresses {
                join(&queue, address, "hive");
            }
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
