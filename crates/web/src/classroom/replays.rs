//! A host's replays, each as one audience may see it.

use std::collections::VecDeque;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;
use std::{fs, io};

use botyard_core::{Audience, Replay, lock};
use botyard_referee::Game;
use botyard_results::FolderLayout;

use crate::playback::{Playback, Question};
use crate::{Answer, ReplayCache};

/// A host without a folder keeps so much of its latest replays in memory.
const MAX_UNSAVED_BYTES: usize = 32 << 20;

/// The replays in a host's folder, and the latest of those that are not there.
pub struct HostReplays {
    game: &'static Game,
    folder: Option<PathBuf>,
    unsaved: Mutex<UnsavedReplays>,
    cache: ReplayCache<View>,
}

#[derive(Default)]
struct UnsavedReplays {
    /// Each replay with its match's number, the oldest first.
    replays: VecDeque<(u64, Arc<[u8]>)>,
    bytes: usize,
}

/// One replay as one audience sees it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct View {
    pub number: u64,
    /// See [`crate::MatchSource::edition`].
    pub edition: String,
    /// The rows that the audience owns, or `None` if it sees everything.
    pub owned_rows: Option<Vec<String>>,
}

/// Where a replay is.
enum Stored {
    Memory(Arc<[u8]>),
    File(PathBuf),
}

impl HostReplays {
    pub fn new(game: &'static Game, folder: Option<&Path>) -> Self {
        let cache = ReplayCache::new(&std::env::temp_dir());
        Self { game, folder: folder.map(Path::to_owned), unsaved: Mutex::default(), cache }
    }

    /// Keeps a replay that is not in the folder. Older ones make room.
    pub fn keep(&self, number: u64, replay: Vec<u8>) {
        let unsaved = &mut *lock(&self.unsaved);
        unsaved.bytes += replay.len();
        while unsaved.bytes > MAX_UNSAVED_BYTES
            && let Some((_, oldest)) = unsaved.replays.pop_front()
        {
            unsaved.bytes -= oldest.len();
        }
        unsaved.replays.push_back((number, replay.into()));
    }

    /// Fails unless the match has finished, and its replay is still there.
    pub fn check_kept(&self, number: u64) -> io::Result<()> {
        self.find(number).map(drop)
    }

    /// When the replay's file was written, if it has one.
    pub fn written(&self, number: u64) -> Option<SystemTime> {
        fs::metadata(self.path_of(number)?).ok()?.modified().ok()
    }

    fn path_of(&self, number: u64) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(FolderLayout::Host.replay_name(number)))
    }

    fn find(&self, number: u64) -> io::Result<Stored> {
        if let Some(path) = self.path_of(number).filter(|path| path.exists()) {
            return Ok(Stored::File(path));
        }
        match lock(&self.unsaved).replays.iter().rfind(|(kept, _)| *kept == number) {
            Some((_, bytes)) => Ok(Stored::Memory(bytes.clone())),
            None => Err(io::Error::other(format!(
                "match {number} has not finished, or its replay is no longer kept"
            ))),
        }
    }

    /// The answer to a question about a match. `name_of` gives the name to show for a row.
    pub async fn answer(
        &self,
        view: View,
        question: Question,
        name_of: impl Fn(&str) -> String + Send + 'static,
    ) -> io::Result<Answer> {
        let game = self.game;
        let View { number, owned_rows, .. } = view.clone();
        // A match that is being watched stays in the cache, even if its replay has made room.
        let stored = self.find(number);
        let load = move || {
            load(game, stored?, owned_rows, name_of).map_err(|error| {
                // Only the log has the cause, which may name a private path.
                tracing::warn!("cannot show match {number}: {error}");
                io::Error::other(format!("cannot read the replay of match {number}"))
            })
        };
        self.cache.answer(view, question, load).await
    }
}

fn load(
    game: &Game,
    stored: Stored,
    owned_rows: Option<Vec<String>>,
    name_of: impl Fn(&str) -> String,
) -> Result<Playback, Box<dyn Error>> {
    let bytes = match stored {
        Stored::Memory(bytes) => bytes,
        Stored::File(path) => fs::read(path)?.into(),
    };
    let replay = Replay::read(&*bytes)?;
    game.check_player_count(&replay)?;
    let Some(owned_rows) = owned_rows else { return Ok(Playback::of_replay(game, &replay)?) };
    let players = replay.result.players;
    let owned = players.iter().filter(|player| owned_rows.contains(&player.name));
    let audience = Audience::owning(owned.map(|player| player.seat));
    let mut playback = Playback::of_redacted(game, &mut &*bytes, &audience)?;
    playback.rename(players.iter().map(|player| name_of(&player.name)).collect());
    Ok(playback)
}
