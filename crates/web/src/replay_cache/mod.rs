//! Showing stored replays to any number of spectators, within fixed memory and two threads.
//!
//! One thread reads replays, and one answers questions about those that have been read. Both have
//! a low priority. Requests wait for them asynchronously and hold nothing meanwhile, and all that
//! want the same share one piece of work.

mod answer;
mod byte_cache;
#[cfg(test)]
mod tests;
mod waiting;

use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use answer::Answer;
use byte_cache::ByteCache;
use waiting::{KeyLock, KeyLocks, Worker};

use crate::playback::{Playback, Question};
use crate::shared_playback::SharedPlayback;

const MAX_PLAYBACK_BYTES: usize = 64 << 20;
const MAX_ANSWER_BYTES: usize = 32 << 20;

/// The playbacks and the answers that were used last.
///
/// A key stands for one replay as one audience sees it.
pub struct ReplayCache<Key> {
    shared: Arc<Shared<Key>>,
    /// A request holds its key's lock while it is worked on, so that the next finds the result.
    playback_locks: KeyLocks<Key>,
    download_locks: KeyLocks<Key>,
    loader: Worker,
    answerer: Worker,
}

/// What the requests share with the two threads.
struct Shared<Key> {
    playbacks: ByteCache<Key, SharedPlayback>,
    answers: ByteCache<(Key, Wanted), Answer>,
    /// Where large answers are kept, in files without a name.
    folder: PathBuf,
}

/// What is wanted of a replay.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    AnswerTo(Question),
    Download,
}

impl<Key: Clone + Eq + Hash + Send + Sync + 'static> ReplayCache<Key> {
    /// An empty cache, which keeps large answers in temporary files in this folder.
    pub fn new(folder: &Path) -> Self {
        let shared = Shared {
            playbacks: ByteCache::new(MAX_PLAYBACK_BYTES),
            answers: ByteCache::new(MAX_ANSWER_BYTES),
            folder: folder.to_owned(),
        };
        Self {
            shared: Arc::new(shared),
            playback_locks: KeyLocks::default(),
            download_locks: KeyLocks::default(),
            loader: Worker::start(),
            answerer: Worker::start(),
        }
    }

    /// The answer to one of the viewer's questions. `load` is called if the playback is not kept.
    pub async fn answer<Error: From<io::Error> + Send + 'static>(
        &self,
        key: Key,
        question: Question,
        load: impl FnOnce() -> Result<Playback, Error> + Send + 'static,
    ) -> Result<Answer, Error> {
        let shared = self.shared.clone();
        let wanted = (key.clone(), Wanted::AnswerTo(question));
        let key_lock = match shared.find_or_lock(&wanted, &self.playback_locks).await {
            Found::Answer(answer) => return Ok(answer),
            Found::Nothing(key_lock) => key_lock,
        };
        if shared.playbacks.contains(&key) {
            // A request takes the playback only after the wait, so none that waits keeps one alive.
            let worker = self.answerer.reserve().await;
            if let Some(playback) = shared.playbacks.get(&key) {
                let work = move || Ok(shared.answer_from(&playback, question, wanted)?);
                return worker.run(key_lock, work).await?;
            }
        }
        let work = move || {
            let playback = load()?;
            let bytes = playback.memory_bytes();
            let playback = SharedPlayback::new(playback);
            shared.playbacks.insert(key, playback.clone(), bytes);
            Ok(shared.answer_from(&playback, question, wanted)?)
        };
        self.loader.reserve().await.run(key_lock, work).await?
    }

    /// The replay's file. `write` is called to make it, if it is not kept.
    pub async fn download<Error: From<io::Error> + Send + 'static>(
        &self,
        key: Key,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error> + Send + 'static,
    ) -> Result<Answer, Error> {
        let shared = self.shared.clone();
        let wanted = (key, Wanted::Download);
        let key_lock = match shared.find_or_lock(&wanted, &self.download_locks).await {
            Found::Answer(answer) => return Ok(answer),
            Found::Nothing(key_lock) => key_lock,
        };
        let work = move || {
            let answer = Answer::plain(&shared.folder, write)?;
            Ok(shared.keep(wanted, answer))
        };
        self.loader.reserve().await.run(key_lock, work).await?
    }
}

/// What a request finds in the cache.
enum Found {
    Answer(Answer),
    /// The answer has to be made, by the holder of this lock.
    Nothing(KeyLock),
}

impl<Key: Clone + Eq + Hash> Shared<Key> {
    async fn find_or_lock(&self, wanted: &(Key, Wanted), locks: &KeyLocks<Key>) -> Found {
        if let Some(answer) = self.answers.get(wanted) {
            return Found::Answer(answer);
        }
        let key_lock = locks.lock(&wanted.0).await;
        self.answers.get(wanted).map_or(Found::Nothing(key_lock), Found::Answer)
    }

    fn answer_from(
        &self,
        playback: &SharedPlayback,
        question: Question,
        wanted: (Key, Wanted),
    ) -> io::Result<Answer> {
        let answer =
            Answer::gzipped(&self.folder, |json| playback.lock().write_answer(question, json))?;
        Ok(self.keep(wanted, answer))
    }

    fn keep(&self, wanted: (Key, Wanted), answer: Answer) -> Answer {
        self.answers.insert(wanted, answer.clone(), answer.stored_bytes());
        answer
    }
}
