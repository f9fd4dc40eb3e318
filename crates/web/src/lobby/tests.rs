//! What the lobby page is told after a host's events.

use std::net::{IpAddr, SocketAddr};

use botyard_core::Level;
use botyard_referee::{FinishedMatch, HostEvent, JoinProblem};
use botyard_stats::RunningStandings;

use super::{LobbyStanding, LobbyState};
use crate::Disclosure;
use crate::examples::{ants, ants_replay};

fn projector() -> LobbyState {
    LobbyState::new(ants(), Disclosure::Public)
}

fn problem(last_byte: u8, name: Option<&str>) -> HostEvent {
    let from = IpAddr::from([192, 0, 2, last_byte]);
    HostEvent::CannotJoin(JoinProblem { from, name: name.map(str::to_owned), reason: "no".into() })
}

#[test]
fn the_featured_match_comes_with_the_standings_before_it_and_old_results_make_room() {
    let result = ants_replay([Level::Idle, Level::Greedy], 100).result;
    let mut standings = RunningStandings::new(false);
    let mut lobby = projector();
    for number in 1..=50 {
        standings.add(&result);
        let finished = FinishedMatch { number, result: result.clone(), addresses: vec![None; 2] };
        let standings = standings.rows();
        lobby.handle(&HostEvent::Finished { finished, standings, unsaved_replay: None });
    }
    let status = lobby.status();
    let featured = status.featured.unwrap();
    let leader = |rows: &[LobbyStanding]| (rows[0].name.clone(), rows[0].wins);
    assert_eq!(featured.number, 50);
    assert_eq!(leader(&featured.standings_before), ("greedy".to_owned(), 49));
    assert_eq!(leader(&status.standings), ("greedy".to_owned(), 50));
    let numbers = Vec::from_iter(status.results.iter().map(|result| result.number));
    assert_eq!(numbers, [50, 49, 48, 47, 46, 45]);
}

#[test]
fn a_problem_is_listed_once_and_only_until_its_bot_plays() {
    let mut lobby = projector();
    lobby.handle(&problem(1, Some("Ada")));
    for _ in 0..1000 {
        lobby.handle(&problem(2, None));
    }
    assert_eq!(lobby.status().problems.len(), 2);

    lobby.handle(&HostEvent::Started { number: 1, names: vec!["Ada".to_owned()] });
    assert_eq!(lobby.problems_of(IpAddr::from([192, 0, 2, 1])).count(), 0);
    assert_eq!(lobby.problems_of(IpAddr::from([192, 0, 2, 2])).count(), 1);
}

#[test]
fn only_a_loopback_address_is_warned_of() {
    for (ip, is_loopback) in [([127, 0, 0, 1], true), ([192, 0, 2, 1], false)] {
        let address = SocketAddr::from((ip, 61111));
        let mut lobby = projector();
        lobby.handle(&HostEvent::Listening(address));
        let invitation = lobby.status().invitation.unwrap();
        assert_eq!(invitation.addresses, [address]);
        assert_eq!(invitation.is_loopback, is_loopback);
    }
}
