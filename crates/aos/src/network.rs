//! Messages in flight. Every one takes time, so all that arrives in the next moments is known.

use std::collections::BTreeMap;
use std::sync::Arc;

use botyard_core::Rng;

use crate::{Content, Id, Message};

/// How long messages take: the latency, give or take a fifth.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    /// The mean time that a message takes, in milliseconds.
    pub latency: u64,
}

impl Timing {
    pub fn quickest(self) -> u64 {
        self.latency - self.latency / 5
    }

    pub fn slowest(self) -> u64 {
        self.latency + self.latency / 5
    }
}

/// A network that delays each message, and keeps the order of those between the same processes.
#[derive(Debug, Clone)]
pub struct VirtualNetwork {
    timing: Timing,
    rng: Rng,
    /// How many messages have been posted so far.
    posted: u64,
    /// The messages on their way, by their time of arrival and then their number.
    in_flight: BTreeMap<(u64, u64), Message>,
    /// When the latest message from one process to another arrives, so that none overtakes it.
    latest_arrivals: BTreeMap<[Id; 2], u64>,
}

impl VirtualNetwork {
    pub fn new(timing: Timing, rng: Rng) -> Self {
        Self {
            timing,
            rng,
            posted: 0,
            in_flight: BTreeMap::new(),
            latest_arrivals: BTreeMap::new(),
        }
    }

    /// Takes over from another network that had posted so many, with these still in flight.
    pub fn resume(&mut self, posted: u64, in_flight: &[Message]) {
        self.posted = posted;
        for message in in_flight {
            self.latest_arrivals.insert([message.from, message.to], message.at);
            self.in_flight.insert((message.at, message.number), message.clone());
        }
    }

    /// How many messages have been posted so far.
    pub fn posted(&self) -> u64 {
        self.posted
    }

    /// Sends a message. `ends` are its real sender and recipient. `from` and `to` are the ids that
    /// the message shows, which may be aliases.
    pub fn post(&mut self, now: u64, ends: [Id; 2], [from, to]: [Id; 2], content: Arc<Content>) {
        let spread = self.timing.slowest() - self.timing.quickest();
        let delay = self.timing.quickest() + self.rng.below(spread as usize + 1) as u64;
        let latest_arrival = self.latest_arrivals.entry(ends).or_default();
        let at = u64::max(now + delay, *latest_arrival);
        *latest_arrival = at;
        self.posted += 1;
        let number = self.posted;
        self.in_flight.insert((at, number), Message { number, at, from, to, content });
    }

    /// The messages on their way, in the order of arrival.
    pub fn in_flight(&self) -> impl Iterator<Item = &Message> {
        self.in_flight.values()
    }

    /// Removes the message that arrives first, and gives it.
    pub fn take_next(&mut self) -> Option<Message> {
        self.in_flight.pop_first().map(|(_, message)| message)
    }

    /// Removes the messages that arrive before this time.
    pub fn drop_before(&mut self, time: u64) {
        self.in_flight = self.in_flight.split_off(&(time, 0));
    }

    /// Removes the messages to a process that has left.
    pub fn forget(&mut self, id: Id) {
        self.in_flight.retain(|_, message| message.to != id);
        self.latest_arrivals.retain(|ends, _| !ends.contains(&id));
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::Seed;

    use super::*;

    #[test]
    fn messages_take_the_latency_give_or_take_a_fifth_and_keep_their_order() {
        let mut network = VirtualNetwork::new(Timing { latency: 250 }, Rng::new(Seed(1), "test"));
        let ends = [Id::of_secret(b"a"), Id::of_secret(b"b")];
        let sent_at = |number: u64| (number - 1) * 40;
        for number in 1..=1000 {
            network.post(sent_at(number), ends, ends, Arc::default());
        }
        assert!(network.in_flight().map(|message| message.number).eq(1..=1000));
        let delays = network.in_flight().map(|message| message.at - sent_at(message.number));
        let delays = Vec::from_iter(delays);
        assert_eq!(delays.iter().min(), Some(&200));
        assert_eq!(delays.iter().max(), Some(&300));
    }
}
