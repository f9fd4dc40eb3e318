//! What a persistent arena does when a round cannot be played. No replay holds any of it.

use super::account::STAKE;
use super::world::World;
use crate::settings::millis;

impl World {
    /// Starts the wait again in place of the round that is due, as too few are there for it.
    pub fn postpone_round(&mut self) {
        self.awaited = None;
        self.roster.refund_all(&mut self.network);
        self.roster.start_wait(&mut self.network, millis(self.settings.wait));
        self.run_arena();
    }

    /// The world in which a persistent arena goes on when its round counts for nobody.
    pub fn after_calling_off(&self) -> Self {
        let mut world = self.after_the_round();
        world.awaited = None;
        if self.round.is_playing() {
            for fighter in &self.round.fighters {
                world.pay(fighter.id, STAKE, "Refund");
            }
            world.announce("Game-Ended", "The round was called off, and counts for nobody.");
        }
        world.roster.start_wait(&mut world.network, millis(self.settings.wait));
        world.run_arena();
        world
    }
}
