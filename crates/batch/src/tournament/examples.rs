//! Tournaments that the tests of several files start from. No match is really played in them.

use botyard_core::{Seed, ranks};
use botyard_stats::schedule::Fixture;
use serde_json::json;

use super::manifest::FORMAT;
use super::{Entrant, MatchRecord, Results, System, TournamentConfig, TournamentManifest};
use crate::PlayedMatch;
use crate::examples::played_match;

/// Duels on one map for each table. Where bots are seeded, it is in the order named.
pub fn config(system: System) -> TournamentConfig {
    TournamentConfig {
        game: "empire".to_owned(),
        rules: 1,
        system,
        seeded: system.has_rounds(),
        seats: 2,
        fewest_seats: 2,
        games: 1,
        swiss_rounds: None,
        seed: Seed(1),
        settings: json!({"rounds": 3}),
        map: None,
        no_timeout: false,
        sandbox: None,
        run: None,
    }
}

/// A bot in a folder of this name, which can play.
pub fn entrant(name: &str) -> Entrant {
    Entrant {
        name: name.to_owned(),
        spec: name.to_owned(),
        content_hash: Some(format!("hash of {name}")),
        hash_with_libraries: None,
        built_in_version: None,
        recognised: None,
        withdrawn: None,
    }
}

/// A tournament that has not begun, between bots that are called `bot-0`, `bot-1` and so on.
pub fn unplayed(config: TournamentConfig, bots: usize) -> Results {
    let entrants = (0..bots).map(|bot| entrant(&format!("bot-{bot}"))).collect();
    Results::new(TournamentManifest { format: FORMAT, id: 1, config, entrants })
}

/// The record of a fixture in which the seats have these ranks.
pub fn record(round: usize, fixture: Fixture, ranks: &[usize]) -> MatchRecord {
    let Fixture { number, map, bots } = fixture;
    let mut played = played_match(ranks);
    played.result.digest = number.to_string();
    let PlayedMatch { result, replies, problems, .. } = played;
    MatchRecord { number, round, map, bots, result, replay: None, replies, problems }
}

/// Finishes the tournament so that a bot beats all that were named before it. Gives the records.
pub fn finish(results: &mut Results) -> Vec<MatchRecord> {
    let mut records = Vec::new();
    while let Some(round) = results.schedule().unfinished_round() {
        for fixture in round.fixtures() {
            let ranks = ranks(&fixture.bots);
            let record = record(round.number, fixture, &ranks);
            results.add(&record).unwrap();
            records.push(record);
        }
    }
    records
}
