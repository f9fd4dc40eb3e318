//! Telling whoever watches a persistent arena who is waiting, and for how long.

use botyard_aos::Id;
use botyard_referee::{Countdown, HostEvent, WaitingBot};

use super::PersistentArena;

impl PersistentArena<'_> {
    pub(super) fn publish_changes(&mut self, is_away: impl Fn(Id) -> bool) {
        if self.context.events.is_none() {
            return;
        }
        let waiting = self.waiting_bots(is_away);
        if waiting != self.published_waiting {
            self.context.publish(|| HostEvent::Waiting(waiting.clone()));
            self.published_waiting = waiting;
        }
        let world = self.world();
        let countdown = Countdown {
            is_round_on: self.recorder.is_some(),
            seconds: world.time_remaining().div_ceil(1000),
            quorum: world.roster().quorum,
        };
        if self.published_countdown.replace(countdown) != Some(countdown) {
            self.context.publish(|| HostEvent::Countdown(countdown));
        }
    }

    /// Those who are there and have no seat.
    fn waiting_bots(&self, is_away: impl Fn(Id) -> bool) -> Vec<WaitingBot> {
        let world = self.world();
        let mut waiting = Vec::new();
        for account in &world.roster().accounts {
            if world.round().seat_of(account.id).is_none()
                && self.is_present(account.id, &is_away)
                && let Some(profile) = self.profiles.get(&account.id)
            {
                waiting.push(WaitingBot {
                    name: profile.name.clone(),
                    is_own: profile.own_bot.is_some(),
                    has_paid: account.stake.is_some(),
                });
            }
        }
        waiting
    }
}
