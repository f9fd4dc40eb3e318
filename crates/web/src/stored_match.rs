//! Loading a stored match for a page: the one way for `view`, a tournament's viewer and `export`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use botyard_core::live::{MatchEvent, MatchHeader};
use botyard_core::{Audience, MatchResult, Mismatch, Replay};
use botyard_referee::Game;

use crate::Disclosure;
use crate::playback::{Playback, PlaybackError};
use crate::shared_playback::SharedPlayback;

/// A replay, and how much of it a page may show. It is verified while it is played.
pub struct StoredMatch {
    pub(crate) game: &'static Game,
    replay: Replay,
    /// The result as the page shows it.
    pub(crate) shown_result: MatchResult,
    /// Those for whom the inputs are redacted, unless the page shows everything.
    audience: Option<Audience>,
    played_inputs: AtomicUsize,
}

/// Why a stored match cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error(transparent)]
    Playback(#[from] PlaybackError),
}

impl StoredMatch {
    pub fn new(game: &'static Game, mut replay: Replay, disclosure: Disclosure) -> Self {
        let (shown_result, audience) = match disclosure {
            Disclosure::Everything => (replay.result.clone(), None),
            Disclosure::Public => (replay.public_result(), Some(Audience::PUBLIC)),
        };
        if disclosure == Disclosure::Public {
            replay.seats = Vec::new();
        }
        Self { game, replay, shown_result, audience, played_inputs: AtomicUsize::new(0) }
    }

    /// The match as the owner of one seat may see it.
    pub(crate) fn for_seat(game: &'static Game, mut replay: Replay, seat: usize) -> Self {
        let audience = Audience::owning([seat]);
        let shown_result = replay.result_for(&audience);
        replay.seats.retain(|notes| audience.owns(notes.seat));
        let played_inputs = AtomicUsize::new(0);
        Self { game, replay, shown_result, audience: Some(audience), played_inputs }
    }

    /// How much of the match has been played so far, from 0 to 100.
    pub fn percent_played(&self) -> usize {
        let played = self.played_inputs.load(Ordering::Relaxed);
        usize::min(100, 100 * played / self.replay.checks.len().max(1))
    }

    /// A playback of the first frame alone.
    pub fn start(&self) -> Result<Playback, LoadError> {
        let names = self.shown_result.players.iter().map(|player| player.name.clone()).collect();
        let header = MatchHeader { names, ..self.replay.header() };
        Playback::start_for(self.game, header, self.audience.clone()).or_else(|error| {
            // Verifying tells a replay that was altered from one of a newer Botyard.
            self.game.verify(&self.replay)?;
            Err(PlaybackError::BadSetup(error).into())
        })
    }

    /// The closed playback of the whole match.
    pub fn load(&self) -> Result<Playback, LoadError> {
        let mut playback = self.start()?;
        self.play(|event| playback.push(event).map_err(LoadError::from))?;
        playback.close();
        Ok(playback)
    }

    /// Plays the match into the playback from [`Self::start`], which can be watched meanwhile.
    pub fn load_into(&self, playback: &SharedPlayback) -> Result<(), LoadError> {
        self.play(|event| playback.lock().push(event).map_err(LoadError::from))?;
        playback.lock().close();
        Ok(())
    }

    /// Gives `push` the match's events while another thread verifies the replay. The result comes
    /// only once that has passed.
    pub(crate) fn play<Error: From<LoadError>>(
        &self,
        mut push: impl FnMut(MatchEvent) -> Result<(), Error>,
    ) -> Result<(), Error> {
        thread::scope(|scope| {
            let verifier = scope.spawn(|| self.game.verify(&self.replay));
            let played = self.play_inputs(&mut push);
            let verdict = verifier.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            verdict.map_err(LoadError::from)?;
            played
        })?;
        push(MatchEvent::End(Box::new(self.shown_result.clone())))
    }

    fn play_inputs<Error>(
        &self,
        push: &mut impl FnMut(MatchEvent) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for event in self.replay.events() {
            match event {
                MatchEvent::End(_) => break,
                MatchEvent::Input(_) => self.played_inputs.fetch_add(1, Ordering::Relaxed),
                _ => 0,
            };
            push(event)?;
        }
        Ok(())
    }
}
