//! A map that is accepted can be played on, and the match verifies.
#![no_main]

use botyard_core::Seed;
use botyard_runner::{Bot, RunContext, GAMES, Level, MatchSpec};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for &game in GAMES {
        let Ok(map) = game.parse_map(text, 2) else { continue };
        let usual = MatchSpec::new(
            game,
            [Level::Champion, Level::Greedy].map(Bot::built_in).into(),
            Seed(1),
        );
        let spec = MatchSpec { map: Some(map), settings: game.smoke_test_settings(&usual.settings), ..usual };
        game.verify(&game.play(&spec, &RunContext::default()).unwrap()).unwrap();
    }
});
