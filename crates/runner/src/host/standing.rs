//! A standing arena, which a game keeps itself: under `host`, or around its console.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Context;
use botyard_core::live::EventSender;
use botyard_core::{InputError, Recorder, Replay, Rules, Seed};
use botyard_referee::{Addresses, ArenaConfig, ArenaHooks, Game, Script};
use botyard_stats::RunningStandings;

use super::result_store::{MatchSlot, ResultStore};
use super::{HostPlan, Record};
use crate::instances::Instances;
use crate::launch::launch;
use crate::{HostEvent, RunContext, files};

struct Books<'a> {
    plan: &'a HostPlan,
    store: ResultStore<'a>,
    slot: Option<MatchSlot>,
    context: &'a RunContext,
    finished: &'a mut dyn FnMut(&Record),
}

impl<R: Rules> ArenaHooks<R> for Books<'_> {
    fn next_seed(&mut self) -> Seed {
        self.slot.insert(self.store.next_slot()).seed
    }

    fn show(&self, game: &mut Recorder<R>, names: Vec<String>) -> Option<EventSender> {
        self.context.show(game, names)
    }

    fn show_waiting(&self, names: Vec<String>) {
        self.context.publish(|| HostEvent::Waiting(names));
    }

    fn keep(&mut self, replay: Replay, addresses: Addresses) -> anyhow::Result<ControlFlow<()>> {
        let slot = self.slot.take().expect("a round starts by asking for its seed");
        self.store.add(slot.save(replay, addresses), self.finished)?;
        let is_done = self.plan.matches.is_some_and(|wanted| self.store.played >= wanted);
        Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn is_stopped(&self) -> bool {
        self.context.stop.is_cancelled()
    }

    fn read_script(&self, path: &Path) -> Result<Script, InputError> {
        // The files beside it are its modules only if they make up one bot.
        let script = files::read_script(path)?;
        let parent = Path::new(".").join(path).with_file_name("");
        if parent.join(botyard_bots::MANIFEST).exists() {
            botyard_bots::read_lua(&parent, &script.file, false).map_err(InputError::new)
        } else {
            Ok(script)
        }
    }
}

pub async fn keep_house<G: Game>(
    plan: &HostPlan,
    context: &RunContext,
    finished: &mut dyn FnMut(&Record),
    run: impl AsyncFnOnce(ArenaConfig<G>) -> anyhow::Result<()>,
) -> anyhow::Result<RunningStandings> {
    let store = ResultStore::open(plan, context, |_| ())?;
    let mut books = Books { plan, store, slot: None, context, finished };
    let (spec, players) = (&plan.spec, plan.players);
    let (setup, clock) = (spec.setup::<G::Rules>(players)?, spec.clock());
    let instances = Instances::of(&spec.bots).await?;
    let mut bots = Vec::new();
    for (number, name) in spec.names().into_iter().enumerate() {
        let seat = launch(spec, instances.program(number), number, &setup).await;
        bots.push((name, seat.context("cannot start the bots")?));
    }
    let (settings, map) = (setup.settings, spec.map.is_some().then_some(setup.map));
    run(ArenaConfig { settings, map, seed: spec.seed, players, bots, clock, hooks: &mut books })
        .await?;
    Ok(books.store.standings)
}
