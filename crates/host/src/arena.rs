//! The host's side of a persistent arena, which the game runs itself.

use std::net::{IpAddr, SocketAddr};
use std::ops::ControlFlow;

use botyard_core::{Replay, Seed, lock};
use botyard_referee::{
    Addresses, ArenaConfig, ArenaHooks, BotLauncher, HostEvent, MatchError, RunContext, Seat,
    StopToken,
};
use botyard_results::WriteError;
use futures_util::future::LocalBoxFuture;

use crate::result_store::{MatchSlot, ResultStore};
use crate::{HostError, HostPlan};

/// Starts the plan's own bots, and hands them to `run`, which is the game's.
pub async fn run_arena(
    plan: &HostPlan,
    store: &mut ResultStore<'_>,
    context: &RunContext,
    run: impl AsyncFnOnce(ArenaConfig<'_>) -> Result<(), HostError>,
) -> Result<(), HostError> {
    let spec = &store.spec.clone();
    let launcher = BotLauncher::prepare(spec).await.map_err(MatchError::from)?;
    let seats = launcher.launch_all().await?;
    let stop = context.stop.child_token();
    let mut hooks =
        StoreHooks { store, launcher: &launcher, slot: None, stop: stop.clone(), failure: None };
    run(ArenaConfig {
        settings: spec.settings.clone(),
        map: spec.map.clone(),
        seed: spec.seed,
        players: plan.players,
        bots: spec.names().into_iter().zip(seats).collect(),
        seat_config: spec.seat_config(),
        context: RunContext { stop, events: context.events.clone() },
        hooks: &mut hooks,
    })
    .await?;
    hooks.failure.map_or(Ok(()), |error| Err(error.into()))
}

/// Treats each round of an arena as one match of the store.
struct StoreHooks<'a, 'b> {
    store: &'a mut ResultStore<'b>,
    launcher: &'a BotLauncher<'a>,
    /// The slot of the round that is being played.
    slot: Option<MatchSlot>,
    stop: StopToken,
    /// Why a round could not be stored. The arena is stopped then.
    failure: Option<WriteError>,
}

impl ArenaHooks for StoreHooks<'_, '_> {
    fn name_process(&mut self, id: &str, wanted: &str, address: Option<SocketAddr>) -> String {
        let ip = address.map(|address| address.ip());
        lock(&self.store.roster).row_of_process(id, wanted, ip)
    }

    fn link_of(&self, name: &str, machine: IpAddr) -> Option<String> {
        lock(&self.store.roster).links.give(name, machine)
    }

    fn release_name(&mut self, name: &str) {
        lock(&self.store.roster).release(name);
    }

    fn launch_again(&self, bot: usize) -> LocalBoxFuture<'_, Result<Seat, MatchError>> {
        Box::pin(self.launcher.launch(bot, bot))
    }

    fn next_seed(&mut self, names: &[String]) -> Seed {
        let slot = self.slot.insert(self.store.next_slot());
        let started = || HostEvent::Started { number: slot.number, names: names.to_vec() };
        self.store.context.publish(started);
        slot.seed
    }

    fn store(&mut self, replay: Replay, addresses: Addresses) -> ControlFlow<()> {
        let slot = self.slot.take().expect("a round starts by asking for its seed");
        if let Err(error) = self.store.add(slot.save(replay, addresses)) {
            self.failure.get_or_insert(error);
            self.stop.cancel();
            return ControlFlow::Break(());
        }
        if self.store.matches_left() == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
