//! What a host's events have said so far. Its size does not grow with the number of matches.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use botyard_core::MatchResult;
use botyard_host::reachable_addresses;
use botyard_referee::{Countdown, FinishedMatch, Game, HostEvent, JoinProblem, fresh_seed};
use botyard_stats::{HostColumns, Standing};

use super::room_names::RoomNames;
use super::status::{
    FeaturedMatch, Invitation, LobbyCountdown, LobbyProblem, LobbyResult, LobbyStanding,
    LobbyStatus, LobbyWaiting,
};
use crate::Disclosure;
use crate::playback::messages::MatchEnding;

const MAX_RESULTS: usize = 6;
/// Enough for a whole class that has made the same mistake.
const MAX_PROBLEMS: usize = 100;
const PROBLEM_LIFETIME: Duration = Duration::from_secs(120);

/// Who is at a host, and how its matches have ended, under the names that its pages show.
pub struct LobbyState {
    game: &'static Game,
    disclosure: Disclosure,
    run: u64,
    pub names: RoomNames,
    own_bots: BTreeSet<String>,
    address: Option<SocketAddr>,
    is_closed: bool,
    waiting: Vec<LobbyWaiting>,
    /// The bots of each match that is being played, by its number.
    playing: BTreeMap<u64, Vec<String>>,
    countdown: Option<LobbyCountdown>,
    /// The newest first.
    problems: VecDeque<(Instant, LobbyProblem)>,
    featured: Option<FeaturedMatch>,
    /// The newest first.
    results: VecDeque<Arc<ShownMatch>>,
    pub standings: Vec<LobbyStanding>,
}

/// A finished match, under the names that the pages show.
pub struct ShownMatch {
    pub number: u64,
    /// Its result, without the players' details.
    pub result: MatchResult,
    /// Each seat's detail, which is only for its owner.
    pub details: Vec<Option<String>>,
}

impl LobbyState {
    pub fn new(game: &'static Game, disclosure: Disclosure) -> Self {
        Self {
            game,
            disclosure,
            run: fresh_seed().0,
            names: RoomNames::new(disclosure),
            own_bots: BTreeSet::new(),
            address: None,
            is_closed: false,
            waiting: Vec::new(),
            playing: BTreeMap::new(),
            countdown: None,
            problems: VecDeque::new(),
            featured: None,
            results: VecDeque::new(),
            standings: Vec::new(),
        }
    }

    /// Takes in an event, and gives the finished match if it has one.
    pub fn handle(&mut self, event: &HostEvent) -> Option<Arc<ShownMatch>> {
        match event {
            HostEvent::Earlier(finished) => return Some(self.add_result(finished)),
            HostEvent::Finished { finished, standings, .. } => {
                let shown = self.add_result(finished);
                self.playing.remove(&finished.number);
                self.feature(finished.number);
                self.set_standings(standings.iter().map(Standing::host_columns));
                return Some(shown);
            }
            HostEvent::Standings(rows) => {
                self.set_standings(rows.iter().map(Standing::host_columns));
            }
            HostEvent::Listening(address) => self.address = Some(*address),
            HostEvent::CannotJoin(problem) => self.add_problem(problem),
            HostEvent::Waiting(bots) => {
                let waiting = bots.iter().map(|bot| LobbyWaiting {
                    name: self.name_of(&bot.name, bot.is_own),
                    has_paid: bot.has_paid,
                });
                self.waiting = waiting.collect();
            }
            HostEvent::Countdown(countdown) => self.set_countdown(*countdown),
            HostEvent::Started { number, names } => {
                let names = Vec::from_iter(names.iter().map(|row| self.name_of(row, false)));
                // A bot that could not be reached may only have been slow to listen.
                let is_seated = |name: &String| names.contains(name);
                self.problems.retain(|(_, problem)| !problem.name.as_ref().is_some_and(is_seated));
                self.playing.insert(*number, names);
            }
            HostEvent::Begun(..) => {
                if let Some(number) = self.latest_started() {
                    self.feature(number);
                }
            }
            HostEvent::CalledOff(number) => drop(self.playing.remove(number)),
            HostEvent::Closed => {
                self.is_closed = true;
                self.countdown = None;
                self.waiting.clear();
                self.playing.clear();
            }
        }
        None
    }

    /// The number of the newest match that is being played.
    pub fn latest_started(&self) -> Option<u64> {
        self.playing.keys().next_back().copied()
    }

    pub fn set_standings(&mut self, rows: impl IntoIterator<Item = HostColumns>) {
        let named = |row: HostColumns| LobbyStanding::new(self.name_of(&row.name, false), &row);
        self.standings = rows.into_iter().map(named).collect();
    }

    fn name_of(&mut self, row: &str, is_own: bool) -> String {
        let name = self.names.assign(row, is_own);
        if is_own {
            self.own_bots.insert(name.clone());
        }
        name
    }

    fn feature(&mut self, number: u64) {
        self.featured = Some(FeaturedMatch { number, standings_before: self.standings.clone() });
    }

    fn set_countdown(&mut self, Countdown { is_round_on, seconds, quorum }: Countdown) {
        self.countdown = Some(LobbyCountdown { is_round_on, seconds, quorum });
        // The round may have been called off.
        if !is_round_on {
            self.playing.clear();
        }
    }

    fn add_result(&mut self, finished: &FinishedMatch) -> Arc<ShownMatch> {
        let mut result = finished.result.clone();
        let mut details = Vec::new();
        for (seat, player) in result.players.iter_mut().enumerate() {
            let is_own = finished.addresses.get(seat).is_some_and(Option::is_none);
            details.push(finished.result.detail_by_name(player));
            player.detail = None;
            player.name = self.name_of(&player.name, is_own);
        }
        let shown = Arc::new(ShownMatch { number: finished.number, result, details });
        self.results.push_front(shown.clone());
        self.results.truncate(MAX_RESULTS);
        shown
    }

    fn add_problem(&mut self, JoinProblem { from, name, reason }: &JoinProblem) {
        let name = name.as_ref().map(|row| self.name_of(row, false));
        let problem = LobbyProblem { from: *from, name, reason: reason.clone() };
        // A bot that keeps trying must not push the others out.
        self.problems.retain(|(_, earlier)| *earlier != problem);
        self.problems.push_front((Instant::now(), problem));
        self.problems.truncate(MAX_PROBLEMS);
    }

    fn recent_problems(&self) -> impl Iterator<Item = &LobbyProblem> {
        let recent = self.problems.iter().take_while(|(at, _)| at.elapsed() < PROBLEM_LIFETIME);
        recent.map(|(_, problem)| problem)
    }

    /// Why bots of this machine have lately failed to join, the newest reason first.
    pub fn problems_of(&self, machine: IpAddr) -> impl Iterator<Item = &str> {
        let own = self.recent_problems().filter(move |problem| problem.from == machine);
        own.map(|problem| problem.reason.as_str())
    }

    pub fn status(&self) -> LobbyStatus {
        let results = self.results.iter().map(|shown| LobbyResult {
            number: shown.number,
            ending: MatchEnding::new(Some(&shown.result)),
        });
        LobbyStatus {
            run: self.run.to_string(),
            game: self.game.info.name.to_owned(),
            is_projector: self.disclosure == Disclosure::Public,
            invitation: self.invitation(),
            is_closed: self.is_closed,
            waiting: self.waiting.clone(),
            playing: self.playing.values().flatten().cloned().collect(),
            own_bots: self.own_bots.iter().cloned().collect(),
            countdown: self.countdown,
            problems: self.recent_problems().cloned().collect(),
            featured: self.featured.clone(),
            results: results.collect(),
            standings: self.standings.clone(),
        }
    }

    fn invitation(&self) -> Option<Invitation> {
        let hosting = self.game.hosting.as_ref()?;
        let addresses = reachable_addresses(self.address?);
        Some(Invitation {
            words: hosting.invitation.to_owned(),
            is_loopback: addresses.iter().all(|address| address.ip().is_loopback()),
            addresses,
            round_entry: hosting.round_entry.iter().map(ToString::to_string).collect(),
        })
    }
}
