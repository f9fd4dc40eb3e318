//! The host's side of a persistent arena, which the game runs itself.

use std::ops::ControlFlow;

use botyard_core::{Replay, Seed};
use botyard_referee::{
    Addresses, ArenaConfig, ArenaHooks, BotLauncher, MatchError, RunContext, StopToken,
};
use botyard_results::WriteError;

use crate::result_store::{MatchSlot, ResultStore};
use crate::{HostError, HostPlan};

/// Starts the plan's own bots, and hands them to `run`, which is the game's.
pub async fn run_arena(
    plan: &HostPlan,
    store: &mut ResultStore<'_>,
    context: &RunContext,
    run: impl AsyncFnOnce(ArenaConfig<'_>) -> Result<(), HostError>,
) -> Result<(), HostError> {
    let spec = &plan.spec;
    let launcher = BotLauncher::prepare(spec).await.map_err(MatchError::from)?;
    let seats = launcher.launch_all().await?;
    let stop = context.stop.child_token();
    let mut hooks = StoreHooks { store, slot: None, stop: stop.clone(), failure: None };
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
    /// The slot of the round that is being played.
    slot: Option<MatchSlot>,
    stop: StopToken,
    /// Why a round could not be stored. The arena is stopped then.
    failure: Option<WriteError>,
}

impl ArenaHooks for StoreHooks<'_, '_> {
    fn next_seed(&mut self) -> Seed {
        self.slot.insert(self.store.next_slot()).seed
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
