//! Bringing a scene up to date, at a cost that follows what a command has changed.

use botyard_core::{Rules, SceneChanges};

use super::{EmpireScene, SceneAction, SceneCommand, ScenePlayer};
use crate::World;

impl EmpireScene {
    /// Turns the scene of the state before into this world's.
    pub(super) fn update(&mut self, world: &World) -> SceneChanges {
        let mut changes = SceneChanges::default();
        changes.set("round", &mut self.round, world.steps());
        changes.set("turn", &mut self.turn, world.turn().seat);
        changes.set("command", &mut self.command, SceneCommand::latest(world));
        if self.make_quiet_move(&mut changes).is_none() {
            self.update_nodes(world, &mut changes);
            self.update_players(world, &mut changes);
        }
        changes
    }

    /// Carries out the latest command if it has changed nothing but one unit's node, as most do.
    fn make_quiet_move(&mut self, changes: &mut SceneChanges) -> Option<()> {
        let Some(SceneCommand {
            seat,
            action: SceneAction::Move { serial, from, to },
            fight: None,
            has_taken_town: false,
        }) = self.command
        else {
            return None;
        };
        // A unit in a rival's territory lowers that rival's income.
        let is_rivals = |node| self.territory[usize::from(node)].is_some_and(|owner| owner != seat);
        if is_rivals(from) || is_rivals(to) {
            return None;
        }
        let units = &mut self.players[seat].units;
        let index = units.binary_search_by_key(&serial, |unit| unit.0).ok()?;
        changes.set(format_args!("players.{seat}.units.{index}.2"), &mut units[index].2, to);
        Some(())
    }

    fn update_nodes(&mut self, world: &World, changes: &mut SceneChanges) {
        let position = world.position();
        for node in position.graph.nodes() {
            let index = usize::from(node);
            let town = position.towns[node];
            if !changes.set(format_args!("towns.{index}"), &mut self.towns[index], town) {
                continue;
            }
            // A town bears only on its own node and on those next to it.
            for &near in position.graph.neighbours(node).iter().chain([&node]) {
                let index = usize::from(near);
                let owner = position.territory(near);
                changes.set(format_args!("territory.{index}"), &mut self.territory[index], owner);
            }
        }
    }

    fn update_players(&mut self, world: &World, changes: &mut SceneChanges) {
        for (seat, old) in self.players.iter_mut().enumerate() {
            let ScenePlayer { money, income, upgrades, units, is_out } =
                ScenePlayer::new(world, seat, &self.territory);
            changes.set(format_args!("players.{seat}.money"), &mut old.money, money);
            changes.set(format_args!("players.{seat}.income"), &mut old.income, income);
            changes.set(format_args!("players.{seat}.upgrades"), &mut old.upgrades, upgrades);
            changes.set(format_args!("players.{seat}.isOut"), &mut old.is_out, is_out);
            let path = format_args!("players.{seat}.units");
            changes.set_sorted(path, &mut old.units, units, |unit| unit.0);
        }
    }
}
