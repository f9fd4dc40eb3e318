//! Which inputs can follow a state. A replay may come from anywhere, so each one is checked.

use super::input::{RoundStart, Sent, TimeSlice};
use super::world::World;

/// The most processes that can be in the arena at a time.
pub const MAX_ACCOUNTS: usize = 256;
/// A time or count that is far beyond any real one, and far below where sums would overflow.
const MAX_NUMBER: u64 = 1 << 50;

impl World {
    /// The latest end of the next time slice, if nothing is sent before the next event.
    pub fn latest_slice_end(&self) -> u64 {
        let next_delivery = self.network.to_processes.in_flight().next().map(|message| message.at);
        let next_event = [next_delivery, self.next_arena_time()].into_iter().flatten().min();
        let earliest_send = next_event.unwrap_or(0).max(self.now);
        earliest_send + self.settings.timing().quickest()
    }

    pub(super) fn can_play(&self, slice: &TimeSlice) -> bool {
        let has_legal_end = self.now < slice.until && slice.until <= self.latest_slice_end();
        let mut messages = slice.typed.iter().chain(&slice.sent);
        let accounts = self.roster.accounts.len() + slice.joined.len();
        has_legal_end
            && messages.all(|sent| self.can_send(sent, slice.until))
            && accounts <= MAX_ACCOUNTS + slice.left.len()
    }

    fn can_send(&self, sent: &Sent, until: u64) -> bool {
        if sent.at < self.now || sent.at >= until {
            return false;
        }
        let earliest_arrival = sent.at + self.settings.timing().quickest();
        earliest_arrival >= until
            && sent.sender < self.roster.accounts.len()
            && self.id_of(&sent.to).is_some()
    }

    pub(super) fn can_resume(&self, start: &RoundStart) -> bool {
        let arrivals = start.in_flight.iter().flatten().map(|message| message.at);
        let mut numbers = arrivals.chain([start.now, start.roster.wait_ends]).chain(start.posted);
        self.now == 0
            && start.seats.len() == self.round.fighters.len()
            && start.roster.accounts.len() <= MAX_ACCOUNTS
            && numbers.all(|number| number < MAX_NUMBER)
    }
}
