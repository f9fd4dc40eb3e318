//! Matches between built-in bots, which cross no wire.

use botyard_core::Seed;
use botyard_runner::{Bot, Controls, GAMES, MatchSpec};
use nix::sys::resource::{UsageWho, getrusage};

use crate::{botyard, median, report, time};

/// Runs before any other child, as the peak memory is that of all children so far.
pub fn whole_commands() {
    for game in GAMES.iter().map(|game| game.info().name) {
        let line = format!("play {game} greedy greedy --seed 1");
        let took = median(21, || time(|| botyard(&line)));
        let megabytes = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() as f64 / 1000.0;
        report(&format!("botyard {line}"), &format!("{took:.1?}, {megabytes:.1} MB"));
    }
}

pub fn steps_a_second() {
    for &game in GAMES {
        for level in ["random", "greedy", "champion"] {
            let bots = vec![Bot::prepare(level, game).unwrap(); 2];
            let (mut steps, mut bytes) = (0, Vec::new());
            let took = time(|| {
                for seed in (0..20).map(Seed) {
                    let replay =
                        game.play(&MatchSpec::new(game, bots.clone(), seed), &Controls::default());
                    let replay = replay.unwrap();
                    replay.write(&mut bytes).unwrap();
                    steps += replay.result.steps;
                }
            });
            let rate = f64::from(steps) / took.as_secs_f64();
            let size = bytes.len() as f64 / f64::from(steps);
            report(
                &format!("{}: {level} against itself, with its replay", game.info().name),
                &format!("{rate:.0} steps a second, {size:.0} bytes a step"),
            );
        }
    }
}
