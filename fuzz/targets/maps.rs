//! A map that is accepted can be played on, and the match verifies.
#![no_main]

use std::sync::LazyLock;

use botyard_bots::Bot;
use botyard_core::{Level, Seed};
use botyard_referee::{MatchSpec, Registry, RunContext, play};

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::new(botyard::games()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    for game in REGISTRY.games() {
        let Ok(map) = game.rules.parse_map(text, 2) else { continue };
        let bots = [Level::Champion, Level::Greedy].map(Bot::built_in).into();
        let mut spec = MatchSpec::new(game, bots, Seed(1));
        spec.map = Some(map);
        spec.settings = game.dev_tools.check.smoke_test_settings(&spec.settings);
        let replay = play(&spec, &RunContext::default()).unwrap();
        game.verify(&replay).unwrap();
    }
});
