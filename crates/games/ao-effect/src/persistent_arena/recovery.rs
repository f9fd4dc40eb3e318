//! Going on after a fault of this machine, with the same processes and without that round.

use botyard_referee::MatchError;

use super::PersistentArena;
use crate::referee::{ArenaScript, Participant};
use crate::rules::Account;

impl PersistentArena<'_> {
    /// Drops the round that is being played, if any. Call [`Self::restart_programs`] next.
    pub fn call_off_round(&mut self) {
        self.idle_world = self.world().after_calling_off();
        self.recorder = None;
        // The slice that failed may have had someone join or leave.
        let roster = self.idle_world.roster();
        let without_account = self.profiles.keys().filter(|&&id| roster.account(id).is_none());
        self.next_slice.joined = without_account.copied().map(Account::new).collect();
        let with_account = roster.accounts.iter().map(|account| account.id);
        self.next_slice.left = with_account.filter(|id| !self.profiles.contains_key(id)).collect();
    }

    /// Starts the host's own bots and the arena script anew, as the fault may have come between a
    /// request and its answer.
    pub async fn restart_programs(&mut self) -> Result<(), MatchError> {
        for participant in &mut self.participants.list {
            let Some(bot) = self.profiles[&participant.id].own_bot else { continue };
            participant.seat.dismiss("the round was called off");
            participant.seat.report(String::new()).await;
            *participant = Participant::local(participant.id, self.hooks.launch_again(bot).await?);
        }
        self.participants.script =
            ArenaScript::start(self.idle_world.settings(), self.seed).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddr;
    use std::ops::ControlFlow;

    use botyard_aos::{Content, Id, Outgoing};
    use botyard_core::replay::SeatNotes;
    use botyard_core::{Level, Replay, Seed};
    use botyard_referee::{
        Addresses, ArenaConfig, ArenaHooks, Link, MatchSpec, RunContext, Seat, SeatConfig,
    };
    use futures_util::future::LocalBoxFuture;

    use super::*;
    use crate::persistent_arena::ArenaEvent;
    use crate::referee::Mailbox;
    use crate::rules::{ARENA, STAKE};

    /// A host with one bot of its own, which keeps its replays in memory.
    struct TestHost {
        seat_config: SeatConfig,
        replays: Vec<Replay>,
    }

    impl TestHost {
        fn own_seat(&self) -> Seat {
            Seat::new(Link::BuiltIn(Level::Idle), SeatNotes::default(), self.seat_config)
        }
    }

    impl ArenaHooks for TestHost {
        fn name_process(&mut self, _: &str, wanted: &str, _: Option<SocketAddr>) -> String {
            wanted.to_owned()
        }

        fn release_name(&mut self, _: &str) {}

        fn launch_again(&self, _: usize) -> LocalBoxFuture<'_, Result<Seat, MatchError>> {
            Box::pin(async { Ok(self.own_seat()) })
        }

        fn next_seed(&mut self, _: &[String]) -> Seed {
            Seed(1)
        }

        fn store(&mut self, replay: Replay, _: Addresses) -> ControlFlow<()> {
            self.replays.push(replay);
            ControlFlow::Continue(())
        }
    }

    fn pay_stake(mailbox: &Mailbox) {
        let content = Content::action("Transfer").with("Recipient", ARENA).with("Quantity", STAKE);
        mailbox.post(Outgoing { target: ARENA.to_string(), content });
    }

    async fn next_event(arena: &mut PersistentArena<'_>) -> ArenaEvent {
        for _ in 0..100_000 {
            if let Some(event) = arena.play_slice(|_| false).await.unwrap().pop() {
                return event;
            }
        }
        panic!("nothing happens in the arena");
    }

    #[test]
    fn a_round_that_is_called_off_is_refunded_and_the_same_players_play_the_next() {
        let game = Box::leak(Box::new(crate::game()));
        let spec = MatchSpec::new(game, Vec::new(), Seed(1));
        let mut host = TestHost { seat_config: spec.seat_config(), replays: Vec::new() };
        let played = botyard_link::block_on(async {
            let config = ArenaConfig {
                settings: spec.settings.clone(),
                map: None,
                seed: spec.seed,
                players: 2,
                bots: vec![("idle".to_owned(), host.own_seat())],
                seat_config: spec.seat_config(),
                context: RunContext::default(),
                hooks: &mut host,
            };
            let mut arena = PersistentArena::open(config, 0).await.unwrap();
            // She can afford one stake, so her second round needs the refund.
            let account = Account { balance: STAKE, ..Account::new(Id::of_secret(b"Ada")) };
            let mailbox = arena.admit(account, "Ada", None).mailbox;
            pay_stake(&mailbox);
            assert!(matches!(next_event(&mut arena).await, ArenaEvent::RoundStarted(_)));

            arena.call_off_round();
            arena.restart_programs().await.unwrap();
            pay_stake(&mailbox);
            assert!(matches!(next_event(&mut arena).await, ArenaEvent::RoundStarted(_)));
            assert!(matches!(next_event(&mut arena).await, ArenaEvent::RoundFinished { .. }));
        });
        played.unwrap();
        assert_eq!(host.replays.len(), 1);
        assert_eq!(spec.game.verify(&host.replays[0]).unwrap().players.len(), 2);
    }
}
