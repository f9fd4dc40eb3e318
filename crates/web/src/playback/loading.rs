//! Making the playback of a stored match.

use std::io::{self, Read};

use botyard_core::live::MatchEvent;
use botyard_core::{Audience, InputError, InputWriter, RedactError, Replay};
use botyard_referee::Game;

use super::inputs::Inputs;
use super::{Playback, PlaybackError};

/// Of a larger input, the viewer shows only what is public, so that no bot can fill the memory.
const MAX_PRIVATE_INPUT_BYTES: usize = 256 << 10;
/// The same goes for all inputs once those before them take this much, compressed.
const MAX_PRIVATE_BYTES: usize = 16 << 20;

impl Playback {
    /// The closed playback of a whole match.
    pub fn of_replay(game: &Game, replay: &Replay) -> Result<Self, PlaybackError> {
        Self::start(game, replay.header())?.finish(replay.events())
    }

    /// The closed playback of what an audience may see of the replay with these bytes. The replay
    /// is never in memory as a whole.
    pub fn of_redacted(
        game: &Game,
        source: &mut dyn Read,
        audience: &Audience,
    ) -> Result<Self, RedactError> {
        // The notes come last in a replay, and a playback needs them first.
        let mut inputs = Inputs::default();
        let replay = game.rules.redact(source, audience, &mut inputs)?;
        let playback = Self::start(game, replay.header())?;
        let events = (replay.seats.into_iter().map(|notes| MatchEvent::Notes(Box::new(notes))))
            .chain(inputs.starting_at(0).map(MatchEvent::Input))
            .chain([MatchEvent::End(Box::new(replay.result))]);
        Ok(playback.finish(events).map_err(InputError::new)?)
    }

    fn finish(mut self, events: impl Iterator<Item = MatchEvent>) -> Result<Self, PlaybackError> {
        for event in events {
            self.push(event)?;
        }
        self.close();
        Ok(self)
    }
}

impl InputWriter for Inputs {
    fn room(&self) -> usize {
        if self.memory_bytes() < MAX_PRIVATE_BYTES { MAX_PRIVATE_INPUT_BYTES } else { 0 }
    }

    fn write_input(&mut self, json: &str) -> io::Result<()> {
        self.push(json);
        Ok(())
    }
}
