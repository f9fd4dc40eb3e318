//! One match at one table, on a thread of its own.

use std::sync::{Arc, Mutex};

use botyard_core::{Replay, lock};
use botyard_referee::{
    MatchError, MatchSpec, RemoteBot, RunContext, play_with_remote_bots, run_on_this_thread,
};

use crate::result_store::{MatchSlot, SavedMatch};
use crate::roster::Roster;

/// A match that is ready to be played.
pub struct Table {
    pub slot: MatchSlot,
    pub spec: MatchSpec,
    /// The bots from the queue, in the order of their seats.
    pub bots: Vec<RemoteBot>,
    pub roster: Arc<Mutex<Roster>>,
    pub context: RunContext,
}

/// What came of a match at a table.
pub enum TableOutcome {
    Finished(SavedMatch),
    /// The match counts for nobody. The `unseated` bots have been sent nothing.
    CalledOff {
        error: MatchError,
        unseated: Vec<RemoteBot>,
    },
}

impl Table {
    pub fn play(self) -> TableOutcome {
        let Self { slot, spec, mut bots, roster, context } = self;
        let mut addresses = vec![None; spec.bots.len()];
        addresses.extend(bots.iter().map(|bot| Some(bot.address)));
        let students = Vec::from_iter(bots.iter().map(|bot| bot.name.clone()));
        match run_on_this_thread(play_with_remote_bots(&spec, &mut bots, &context)) {
            Ok(mut replay) => {
                name_after_rows(&mut replay, students, &mut lock(&roster));
                TableOutcome::Finished(slot.save(replay, addresses))
            }
            Err(error) => TableOutcome::CalledOff { error, unseated: bots },
        }
    }
}

/// A bot of the host's own may name itself during the match, and even after a student.
fn name_after_rows(replay: &mut Replay, students: Vec<String>, roster: &mut Roster) {
    let players = &mut replay.result.players;
    let own = &players[..players.len() - students.len()];
    let own_names = Vec::from_iter(own.iter().map(|player| player.name.clone()));
    let rows = roster.rows_of_own_bots(&own_names).into_iter().chain(students);
    for (player, row) in players.iter_mut().zip(rows) {
        player.name = row;
    }
}
