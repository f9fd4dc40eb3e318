//! Values that the tests of several files start from.

use std::sync::LazyLock;

use botyard_batch::tournament::{MatchRecord, TournamentManifest};
use botyard_bots::Bot;
use botyard_core::{Level, Ranking, Replay, Seed};
use botyard_referee::{Game, MatchSpec, Registry, RunContext};
use serde_json::{from_value, json};

use crate::playback::Playback;

pub fn registry() -> Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        Registry::new(vec![botyard_ants::game(), botyard_empire::game(), botyard_ao_effect::game()])
    });
    *REGISTRY
}

pub fn ants() -> &'static Game {
    registry().find("ants").unwrap()
}

/// A match of ants between two built-in bots. It has one frame more than it has rounds.
pub fn ants_replay(levels: [Level; 2], rounds: u32) -> Replay {
    let mut spec = MatchSpec::new(ants(), levels.map(Bot::built_in).into(), Seed(1));
    spec.settings["rounds"] = rounds.into();
    botyard_referee::play(&spec, &RunContext::default()).unwrap()
}

/// A match of ants in which nothing happens.
pub fn idle_replay(rounds: u32) -> Replay {
    ants_replay([Level::Idle; 2], rounds)
}

/// The closed playback of a whole match of ants.
pub fn whole_playback(replay: &Replay) -> Playback {
    Playback::of_replay(ants(), replay).unwrap()
}

/// A tournament of ants for two seats, in which each table plays one map.
pub fn manifest(format: &str, names: &[&str]) -> TournamentManifest {
    let entrants: Vec<_> = names.iter().map(|name| json!({"name": name, "spec": "idle"})).collect();
    let config = json!({
        "game": "ants", "rules": "", "format": format, "seats": 2, "games": 1, "seed": 1,
        "settings": {}, "no_timeout": false,
    });
    from_value(json!({"format": 1, "id": 1, "terms": config, "entrants": entrants})).unwrap()
}

/// A match of a tournament's first round, with each seat's entrant and score.
pub fn match_record(number: u64, bots: [usize; 2], scores: [i64; 2]) -> MatchRecord {
    let mut result = idle_replay(1).result;
    for (player, rank) in result.players.iter_mut().zip(botyard_core::ranks(&scores)) {
        player.rank = rank;
        player.score = scores[player.seat];
    }
    result.explain(Ranking::new(scores).by_score("food"));
    let replies = vec![Default::default(); 2];
    MatchRecord {
        number,
        round: 1,
        map: 1,
        bots: bots.into(),
        result,
        replay: None,
        replies,
        problems: Vec::new(),
    }
}

/// The text between the first `start` and the next `end`.
#[track_caller]
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let Some((_, rest)) = text.split_once(start) else { panic!("there is no {start} in {text}") };
    let Some((inside, _)) = rest.split_once(end) else { panic!("there is no {end} in {rest}") };
    inside
}
