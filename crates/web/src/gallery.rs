//! The matches that are on show, and what a host's lobby has to say.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use axum::http::HeaderMap;
use botyard_core::Replay;
use botyard_core::live::MatchHeader;
use botyard_core::lock;
use botyard_runner::host::Record;
use botyard_runner::playback::messages::RankedPlayer;
use botyard_runner::{AnyGame, HostEvent};
use botyard_stats::{Standing, UnratedColumns};

use crate::lobby_status::{LobbyMatch, LobbyStanding, LobbyStatus};
use crate::screening::{Programme, SharedFilm, develop};

/// A host goes on for hours, so older matches make room. Their replays are in its `--out` folder.
const MOST_MATCHES: usize = 40;

#[derive(Clone)]
pub struct Gallery {
    pub(crate) game: &'static dyn AnyGame,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Each with its number, from 1.
    films: VecDeque<(u64, SharedFilm)>,
    shown: u64,
    address: Option<SocketAddr>,
    waiting: Vec<String>,
    results: VecDeque<Record>,
    standings: Vec<UnratedColumns>,
}

impl Gallery {
    pub fn new(game: &'static dyn AnyGame) -> Self {
        Self { game, state: Arc::default() }
    }

    /// Its first frames can be watched while the rest are still being worked out.
    pub fn show_replay(&self, replay: Arc<Replay>) -> anyhow::Result<()> {
        let film = self.hang(replay.opening())?;
        thread::spawn(move || develop(&film, replay.events()));
        Ok(())
    }

    /// Shows all that is published to the sender that it gives.
    pub fn events(&self) -> mpsc::Sender<HostEvent> {
        let ((sender, bulletins), gallery) = (mpsc::channel(), self.clone());
        thread::spawn(move || bulletins.into_iter().for_each(|bulletin| gallery.take(bulletin)));
        sender
    }

    fn take(&self, bulletin: HostEvent) {
        match bulletin {
            HostEvent::Listening(address) => lock(&self.state).address = Some(address),
            HostEvent::Waiting(names) => lock(&self.state).waiting = names,
            HostEvent::Begun(opening, events) => match self.hang(opening) {
                Ok(film) => drop(thread::spawn(move || develop(&film, events))),
                Err(error) => tracing::warn!("cannot show the match: {error:#}"),
            },
            HostEvent::Finished(record, standings) => {
                let state = &mut *lock(&self.state);
                state.standings = standings.iter().map(Standing::unrated_columns).collect();
                state.results.push_front(record);
                state.results.truncate(MOST_MATCHES);
            }
        }
    }

    fn hang(&self, opening: MatchHeader) -> anyhow::Result<SharedFilm> {
        let film = Arc::new(Mutex::new(self.game.film(opening)?));
        let state = &mut *lock(&self.state);
        state.shown += 1;
        state.films.push_front((state.shown, film.clone()));
        state.films.truncate(MOST_MATCHES);
        Ok(film)
    }

    pub(crate) fn lobby(&self) -> LobbyStatus {
        let state = lock(&self.state);
        let matches = state.films.iter().map(|(number, film)| LobbyMatch {
            number: *number,
            names: lock(film).names().to_vec(),
        });
        let standings = state.standings.iter().map(|row| LobbyStanding {
            rank: row.rank,
            name: row.name.clone(),
            wins: row.wins,
            draws: row.draws,
            losses: row.losses,
            percent: row.percent,
        });
        LobbyStatus {
            game: self.game.info().name.to_owned(),
            invitation: state.address.map(|_| self.game.info().invitation.to_owned()),
            addresses: state.address.map(reachable).unwrap_or_default(),
            waiting: state.waiting.clone(),
            matches: matches.collect(),
            results: state
                .results
                .iter()
                .map(|record| RankedPlayer::list(&record.result))
                .collect(),
            standings: standings.collect(),
        }
    }
}

impl Programme for Gallery {
    fn game(&self, _: u64) -> anyhow::Result<&'static dyn AnyGame> {
        Ok(self.game)
    }

    fn film(&self, number: u64, _: &HeaderMap) -> anyhow::Result<Option<SharedFilm>> {
        let films = &lock(&self.state).films;
        Ok(films.iter().find(|(own, _)| *own == number).map(|(_, film)| film.clone()))
    }
}

/// What others have to type. For `0.0.0.0` that is this machine's own addresses.
fn reachable(listening: SocketAddr) -> Vec<SocketAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|it| it.ip());
    let own = interfaces
        .filter(|ip| ip.is_ipv4() && !ip.is_loopback() && listening.ip().is_unspecified());
    let own = Vec::from_iter(own.map(|ip| SocketAddr::new(ip, listening.port())));
    if own.is_empty() { vec![listening] } else { own }
}
