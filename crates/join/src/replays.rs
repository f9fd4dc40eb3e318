//! Checking the replays that a host sends, and keeping them on this machine.

use std::path::Path;

use botyard_core::replay::SeatNotes;
use botyard_core::{InputError, MatchResult, Replay};
use botyard_host::HostedMatch;
use botyard_host::joiners::protocol::safe_sentence;
use botyard_referee::Game;
use botyard_results::{FolderLayout, ResultsFolder, WriteError};

/// A match that the bot has played at a host.
pub struct JoinedMatch {
    /// The host's number for it.
    pub number: u64,
    pub seat: usize,
    pub result: MatchResult,
    /// The path of its replay, if that was stored.
    pub replay: Option<String>,
}

/// A replay that has been verified.
pub struct CheckedReplay {
    pub result: MatchResult,
    bytes: Vec<u8>,
}

/// A folder like a host's, with the matches of one bot. They are numbered here, so that a host
/// chooses no file's name and replaces no file.
pub struct ReplayFolder {
    folder: ResultsFolder,
    last_number: u64,
}

impl CheckedReplay {
    /// Verifies a replay, and adds what this machine has noted on the bot in `seat`.
    pub fn new(
        game: &Game,
        bytes: &[u8],
        seat: usize,
        own_notes: Option<SeatNotes>,
    ) -> Result<Self, String> {
        let unusable = |error: &dyn ToString| safe_sentence(&error.to_string());
        let mut replay = Replay::read(bytes).map_err(|error| unusable(&error))?;
        if replay.result.game != game.info.name || seat >= replay.result.players.len() {
            return Err("it is of another match".to_owned());
        }
        game.verify(&replay).map_err(|error| unusable(&error))?;
        if let Some(own_notes) = own_notes {
            let mut inputs = Vec::new();
            let listed = game.referee.exchanges(&replay, seat, &mut |input, _| inputs.push(input));
            listed.map_err(|error| unusable(&error))?;
            if let Some(notes) = replay.seats.iter_mut().find(|notes| notes.seat == seat) {
                add_own_notes(notes, own_notes, &inputs);
            }
        }
        Ok(Self { bytes: replay.to_bytes(), result: replay.result })
    }
}

/// This machine has filed the log by request. `inputs` has the number of each request's input.
fn add_own_notes(notes: &mut SeatNotes, own: SeatNotes, inputs: &[u32]) {
    let after_the_last = inputs.last().map_or(1, |last| last + 1);
    notes.log = own.log;
    for entry in &mut notes.log {
        if let Some(index) = entry.input.checked_sub(1) {
            entry.input = inputs.get(index as usize).copied().unwrap_or(after_the_last);
        }
    }
    notes.bot = own.bot;
    notes.content_hash = own.content_hash;
    notes.transport = own.transport;
    notes.framing_version = own.framing_version;
    notes.final_message = own.final_message;
}

impl ReplayFolder {
    /// Goes on from the matches that the folder has.
    pub fn open(path: &Path, game: &Game) -> Result<Self, InputError> {
        let mut folder = ResultsFolder::lock(path, FolderLayout::Host)?;
        let mut last_number = 0;
        folder.resume(|record: HostedMatch| {
            if record.result.game != game.info.name {
                return Err(format!("this is a match of {}", record.result.game));
            }
            if record.addresses.iter().any(Option::is_some) {
                return Err("this is a host's own record; choose another folder".to_owned());
            }
            last_number = last_number.max(record.number);
            Ok(())
        })?;
        Ok(Self { folder, last_number })
    }

    /// Gives the replay's path, unless the folder takes no more.
    pub fn add(&mut self, replay: &CheckedReplay) -> Result<Option<String>, WriteError> {
        if !self.folder.takes_more() {
            return Ok(None);
        }
        self.last_number += 1;
        // A crash may have left a replay without its result.
        while self.folder.replay_path(self.last_number).exists() {
            self.last_number += 1;
        }
        self.folder.add_replay(self.last_number, &replay.bytes)?;
        let path = self.folder.replay_path(self.last_number);
        let record = HostedMatch {
            result: replay.result.clone(),
            replay: path.exists().then(|| path.display().to_string()),
            number: self.last_number,
            addresses: vec![None; replay.result.players.len()],
            identities: Vec::new(),
        };
        self.folder.append(&record)?;
        Ok(record.replay)
    }
}
