//! Values that the tests of several files start from.

use botyard_bots::Bot;
use botyard_core::{End, Level, MatchResult, PlayerResult, Seed, Status};
use botyard_referee::{Game, MatchSpec, Registry, StopToken};

use crate::{MatchJob, PlayedMatch, Pool, ReplyTimes, Resources};

pub fn empire() -> &'static Game {
    &Registry::new(vec![botyard_empire::game()]).games()[0]
}

/// A pool of two threads on this machine.
pub fn pool() -> Pool {
    let resources = Resources { jobs: Some(2), ..Resources::default() };
    Pool::start(&resources, "test", &StopToken::new()).unwrap()
}

/// A job for a match of one round between two built-in bots.
pub fn brief_job(id: u64) -> MatchJob {
    let bots = vec![Bot::built_in(Level::Greedy), Bot::built_in(Level::Idle)];
    let mut spec = MatchSpec::new(empire(), bots, Seed(id));
    spec.settings["rounds"] = 1.into();
    MatchJob { id, spec, wants_replay: false }
}

/// A match in which the seats have these ranks, and nobody has scored.
pub fn played_match(ranks: &[usize]) -> PlayedMatch {
    let player = |(seat, &rank): (usize, &usize)| PlayerResult {
        seat,
        name: format!("seat {seat}"),
        rank,
        score: 0,
        tie_break: None,
        status: Status::Finished,
        detail: None,
        errors: 0,
    };
    let result = MatchResult {
        game: "empire".to_owned(),
        rules_version: 1,
        seed: Seed(1),
        steps: 1,
        end: End::RoundLimit,
        digest: String::new(),
        players: ranks.iter().enumerate().map(player).collect(),
        ranked_by: Vec::new(),
    };
    let replies = vec![ReplyTimes::default(); ranks.len()];
    PlayedMatch { result, replies, problems: Vec::new(), replay: Vec::new() }
}
