//! Taking the matches that a host reports, over any number of connections.

use botyard_core::replay::SeatNotes;
use botyard_host::joiners::protocol::{ToHost, ToJoiner, safe_sentence};
use botyard_referee::Game;

use crate::JoinError;
use crate::connection::{Connection, Ending};
use crate::replays::{CheckedReplay, JoinedMatch, ReplayFolder};

/// The finished matches of one run of `botyard join`.
pub struct Results<'a> {
    pub game: &'static Game,
    pub folder: Option<ReplayFolder>,
    /// How many more matches to play.
    pub matches_left: u64,
    /// The host's number for the latest match at a table, and this machine's notes on it.
    pub own_notes: Option<(u64, SeatNotes)>,
    /// The number and the hash of the latest replay, which a host sends again if it has not heard
    /// that it arrived.
    pub latest: Option<(u64, blake3::Hash)>,
    pub on_finished: &'a mut dyn FnMut(&JoinedMatch),
}

impl Results<'_> {
    /// Takes the replays that come before the host's next invitation.
    pub async fn take_until_invited(&mut self, connection: &mut Connection) -> Result<(), Ending> {
        loop {
            match connection.receive().await? {
                ToJoiner::Invite => return Ok(()),
                message => self.take(connection, message).await?,
            }
        }
    }

    /// Takes a message if it is a finished match. It fails once that was the last match to play.
    pub async fn take(
        &mut self,
        connection: &mut Connection,
        message: ToJoiner,
    ) -> Result<(), Ending> {
        let ToJoiner::Finished { number, seat, replay } = message else { return Ok(()) };
        let this = (number, blake3::hash(replay.as_deref().unwrap_or_default()));
        if self.latest.replace(this) != Some(this) {
            self.check_and_keep(number, seat, replay).await?;
            self.matches_left -= 1;
        }
        let confirmed = connection.send(ToHost::Received).await;
        if self.matches_left == 0 { Err(Ending::Leaving) } else { confirmed }
    }

    async fn check_and_keep(
        &mut self,
        number: u64,
        seat: usize,
        replay: Result<Vec<u8>, String>,
    ) -> Result<(), JoinError> {
        let own_notes = self.own_notes.take_if(|(noted, _)| *noted == number);
        let own_notes = own_notes.map(|(_, notes)| notes);
        let game = self.game;
        // In an arena, the bot plays on meanwhile.
        let checking = tokio::task::spawn_blocking(move || {
            let bytes = replay.map_err(|reason| safe_sentence(&reason))?;
            CheckedReplay::new(game, &bytes, seat, own_notes)
        });
        match checking.await.unwrap_or_else(|_| Err("it cannot be verified".to_owned())) {
            Ok(replay) => self.keep(number, seat, replay)?,
            Err(reason) => tracing::warn!("the replay of match {number} is not kept: {reason}"),
        }
        Ok(())
    }

    fn keep(&mut self, number: u64, seat: usize, checked: CheckedReplay) -> Result<(), JoinError> {
        let stored = self.folder.as_mut().map_or(Ok(None), |folder| folder.add(&checked));
        // A replay that cannot be saved does not cost the result too.
        let replay = stored.as_ref().ok().cloned().flatten();
        (self.on_finished)(&JoinedMatch { number, seat, result: checked.result, replay });
        stored?;
        Ok(())
    }
}
