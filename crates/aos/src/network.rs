//! Messages in flight. Every one takes time, so all that arrives in the next moments is known.

use std::collections::BTreeMap;
use std::sync::Arc;

use botyard_core::Rng;

use crate::{Content, Id, Message};

/// A message takes the latency, in milliseconds, give or take a fifth.
#[derive(Debug, Clone, Copy)]
pub struct Timing(pub u64);

impl Timing {
    pub fn quickest(self) -> u64 {
        self.0 - self.0 / 5
    }

    pub fn slowest(self) -> u64 {
        self.0 + self.0 / 5
    }
}

#[derive(Debug, Clone)]
pub struct Network {
    timing: Timing,
    rng: Rng,
    posted: u64,
    /// By the time of arrival, then the number.
    in_flight: BTreeMap<(u64, u64), Message>,
    /// When the latest message from one process to another arrives, so that none overtakes it.
    latest: BTreeMap<[Id; 2], u64>,
}

impl Network {
    pub fn new(timing: Timing, rng: Rng) -> Self {
        Self { timing, rng, posted: 0, in_flight: BTreeMap::new(), latest: BTreeMap::new() }
    }

    /// Takes over from another network that had posted so many, with these still in flight.
    pub fn resume(&mut self, posted: u64, in_flight: &[Message]) {
        self.posted = posted;
        for message in in_flight {
            self.latest.insert([message.from, message.to], message.at);
            self.in_flight.insert((message.at, message.number), message.clone());
        }
    }

    pub fn posted(&self) -> u64 {
        self.posted
    }

    /// `link` is the two processes, and `from` and `to` are the ids that they go by.
    pub fn post(&mut self, now: u64, link: [Id; 2], [from, to]: [Id; 2], content: Arc<Content>) {
        let spread = self.timing.slowest() - self.timing.quickest();
        let at = now + self.timing.quickest() + self.rng.below(spread as usize + 1) as u64;
        let latest = self.latest.entry(link).or_default();
        *latest = at.max(*latest);
        self.posted += 1;
        let message = Message { number: self.posted, at: *latest, from, to, content };
        self.in_flight.insert((message.at, message.number), message);
    }

    /// In the order of arrival.
    pub fn in_flight(&self) -> impl Iterator<Item = &Message> {
        self.in_flight.values()
    }

    pub fn take_next(&mut self) -> Option<Message> {
        self.in_flight.pop_first().map(|(_, message)| message)
    }

    pub fn drop_before(&mut self, time: u64) {
        self.in_flight = self.in_flight.split_off(&(time, 0));
    }

    pub fn forget(&mut self, id: Id) {
        self.in_flight.retain(|_, message| message.to != id);
        self.latest.retain(|link, _| !link.contains(&id));
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::Seed;

    use super::*;

    #[test]
    fn messages_take_the_latency_give_or_take_a_fifth_and_keep_their_order() {
        let mut network = Network::new(Timing(250), Rng::new(Seed(1), "test"));
        let [a, b] = [b"a", b"b"].map(|secret| Id::of_secret(secret));
        for now in (0..1000).map(|step| step * 40) {
            network.post(now, [a, b], [a, b], Arc::default());
        }
        assert!(network.in_flight().map(|it| it.number).eq(1..=1000));
        let delays = Vec::from_iter(network.in_flight().map(|it| it.at - (it.number - 1) * 40));
        assert_eq!((delays.iter().min(), delays.iter().max()), (Some(&200), Some(&300)));
    }
}
