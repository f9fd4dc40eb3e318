//! A finished match's replay, from which each joiner gets only what it may see.

use std::mem;
use std::sync::{Arc, Mutex};

use botyard_core::{Audience, Replay, lock, write_redacted};
use botyard_referee::Game;

use super::protocol::MAX_REPLAY_BYTES;

/// Of a larger input, a joiner gets only what is public.
const MAX_PRIVATE_INPUT_BYTES: usize = 8 << 20;

/// The bytes of a whole replay, in which the bots have their public names.
#[derive(Clone)]
pub struct SharedReplay(Arc<[u8]>);

/// A match that a joiner has played, and has not received yet.
#[derive(Clone)]
pub struct Delivery {
    pub number: u64,
    pub seat: usize,
    pub replay: SharedReplay,
}

impl SharedReplay {
    /// Leaves `replay` as it was.
    pub fn of(replay: &mut Replay) -> Self {
        // A bot of the host's own may go by its command or its path.
        let mut renamed = replay.result.clone();
        let public = replay.public_result();
        // A repeated name has a number, and must be replaced before the name that it begins with.
        for (seat, public) in public.players.into_iter().enumerate().rev() {
            let private = mem::replace(&mut renamed.players[seat].name, public.name.clone());
            for detail in renamed.players.iter_mut().filter_map(|player| player.detail.as_mut()) {
                *detail = detail.replace(&private, &public.name);
            }
        }
        let original = mem::replace(&mut replay.result, renamed);
        let bytes = replay.to_bytes();
        replay.result = original;
        Self(bytes.into())
    }

    /// The replay for the owner of a seat, or what to tell that owner instead.
    pub fn redacted_for(&self, game: &Game, seat: usize) -> Result<Vec<u8>, String> {
        // One at a time leaves the other cores to the matches.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = lock(&TURN);
        let audience = Audience::owning([seat]);
        let room = MAX_PRIVATE_INPUT_BYTES;
        let mut bytes = Vec::new();
        if let Err(error) = write_redacted(&*game.rules, &mut &*self.0, &audience, room, &mut bytes)
        {
            tracing::warn!("cannot send a replay to a student: {error}");
            return Err("the host cannot remove the other bots' private parts from it".to_owned());
        }
        if bytes.len() > MAX_REPLAY_BYTES {
            return Err(format!("it is over the limit of {} MiB", MAX_REPLAY_BYTES >> 20));
        }
        Ok(bytes)
    }
}
