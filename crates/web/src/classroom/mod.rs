//! A host's two sites: the projector's, and the one on which students watch their own matches.
//!
//! Both show finished matches from their replays, and only when someone asks for them.

mod class_state;
mod folder;
mod key_cookie;
mod live_rounds;
mod match_list;
mod projector;
mod replays;
mod student_pages;
mod student_site;

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::UNIX_EPOCH;

use axum::http::HeaderMap;
use axum::response::Response;
use botyard_core::{InputError, lock};
use botyard_host::PrivateLinks;
use botyard_referee::{Game, HostEvent, Registry};
use class_state::ClassState;
use folder::FollowedFolder;
pub use folder::is_host_folder;
use live_rounds::LiveRounds;
use replays::{HostReplays, View};

use crate::Disclosure;
use crate::playback::Question;

/// A host goes on for hours, so its pages list only so many matches of each bot.
const MAX_LISTED_MATCHES: usize = 200;

/// All that a host's sites show. Clones share it.
#[derive(Clone)]
pub struct Classroom {
    game: &'static Game,
    disclosure: Disclosure,
    links: PrivateLinks,
    state: Arc<Mutex<ClassState>>,
    replays: Arc<HostReplays>,
    live_rounds: Arc<LiveRounds>,
    /// The folder that the state is read from, if no host sends events.
    followed: Option<Arc<FollowedFolder>>,
}

impl Classroom {
    /// The sites of a running host, which keeps its replays in this folder, if it has one.
    pub fn new(game: &'static Game, folder: Option<&Path>) -> Self {
        Self::showing(game, folder, Disclosure::Public)
    }

    /// The standings and the matches in a host's folder.
    pub fn of_folder(
        path: &Path,
        games: Registry,
        disclosure: Disclosure,
    ) -> Result<Self, InputError> {
        let (folder, state) = FollowedFolder::open(path, games, disclosure)?;
        let classroom = Self::showing(folder.game, Some(path), disclosure);
        *lock(&classroom.state) = state;
        Ok(Self { followed: Some(Arc::new(folder)), ..classroom })
    }

    fn showing(game: &'static Game, folder: Option<&Path>, disclosure: Disclosure) -> Self {
        Self {
            game,
            disclosure,
            links: PrivateLinks::default(),
            state: Arc::new(Mutex::new(ClassState::new(game, disclosure, MAX_LISTED_MATCHES))),
            replays: Arc::new(HostReplays::new(game, folder)),
            live_rounds: Arc::default(),
            followed: None,
        }
    }

    /// The links that the host is to give out.
    pub fn links(&self) -> PrivateLinks {
        self.links.clone()
    }

    /// A sender for the host's events.
    pub fn events(&self) -> mpsc::Sender<HostEvent> {
        let (sender, receiver) = mpsc::channel();
        let classroom = self.clone();
        thread::spawn(move || {
            for event in receiver {
                classroom.handle(event);
            }
        });
        sender
    }

    fn handle(&self, event: HostEvent) {
        // A match is listed and becomes available under one lock, so no page finds it missing.
        let state = &mut *lock(&self.state);
        state.handle(&event);
        match event {
            HostEvent::Finished { finished, unsaved_replay: Some(bytes), .. } => {
                self.replays.keep(finished.number, bytes);
            }
            HostEvent::Begun(header, events) => {
                self.live_rounds.add(self.game, &mut state.lobby, header, events);
            }
            _ => {}
        }
    }

    /// A running host never uses a number twice, but a folder may be made anew while it is shown.
    fn edition(&self, number: u64) -> String {
        let written = self.followed.as_ref().and_then(|_| self.replays.written(number));
        let time = written.and_then(|written| written.duration_since(UNIX_EPOCH).ok());
        time.unwrap_or_default().as_nanos().to_string()
    }

    /// The response to a question about a finished match, for the owner of these rows.
    async fn answer_from_replay(
        &self,
        number: u64,
        rows: Vec<String>,
        question: Question,
        headers: &HeaderMap,
    ) -> io::Result<Response> {
        let state = self.state.clone();
        // A student's row has had a name since it was seated, so any other is the host's own.
        let name_of = move |row: &str| lock(&state).lobby.names.assign(row, true);
        let owned_rows = (self.disclosure == Disclosure::Public).then_some(rows);
        let view = View { number, edition: self.edition(number), owned_rows };
        let answer = self.replays.answer(view, question, name_of).await?;
        Ok(answer.into_response(headers))
    }
}
