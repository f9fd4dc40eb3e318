//! The tests that a game inherits by being listed.

use std::path::Path;

use botyard_bots::Bot;
use botyard_core::{Replay, Seed};
use botyard_referee::{Game, MatchSpec, Registry, RunContext};

fn registry() -> Registry {
    Registry::new(botyard::games())
}

fn play(game: &'static Game, bots: &[&str], seed: u64) -> Replay {
    let bots = bots.iter().map(|bot| Bot::prepare(bot, game).unwrap()).collect();
    botyard_referee::play(&MatchSpec::new(game, bots, Seed(seed)), &RunContext::default()).unwrap()
}

/// The points of the bot in the first seat, in percent.
fn first_seats_percent(game: &'static Game, bots: [&str; 2], maps: u64) -> f64 {
    let half_points = (0..maps).map(|seed| {
        let players = play(game, &bots, seed).result.players;
        1 + players[1].rank - players[0].rank
    });
    50.0 * half_points.sum::<usize>() as f64 / maps as f64
}

/// Each map is played from both seats.
fn assert_stronger([strong, weak]: [&str; 2], maps: u64, least: f64) {
    for game in registry().games() {
        let [first, second] =
            [[strong, weak], [weak, strong]].map(|bots| first_seats_percent(game, bots, maps));
        let percent = (first + 100.0 - second) / 2.0;
        println!("{}: {strong} against {weak}: {percent:.1}%", game.info.name);
        assert!(percent >= least, "{}: {percent}%", game.info.name);
    }
}

#[test]
fn any_table_of_built_in_bots_plays_without_errors_and_its_replay_verifies() {
    for game in registry().games() {
        for players in game.info.players.clone().take(8) {
            let bots = ["random", "champion", "random", "greedy", "idle"].into_iter().cycle();
            let played = play(game, &Vec::from_iter(bots.take(players)), players as u64);
            assert!(
                played.result.players.iter().all(|player| player.errors == 0),
                "{:?}",
                played.result
            );
            let mut bytes = Vec::new();
            played.write(&mut bytes).unwrap();
            game.verify(&Replay::read(&bytes[..]).unwrap()).unwrap();
        }
    }
}

#[test]
fn the_seed_decides_the_digest() {
    for game in registry().games() {
        let digest = |seed| play(game, &["champion", "random"], seed).result.digest;
        assert_eq!(digest(1), digest(1));
        assert_ne!(digest(1), digest(2));
    }
}

#[test]
#[ignore = "needs a minute"]
fn neither_seat_is_much_better_on_generated_maps() {
    for game in registry().games() {
        let first = first_seats_percent(game, ["greedy"; 2], 200);
        assert!((38.0..=62.0).contains(&first), "{}: {first}%", game.info.name);
    }
}

#[test]
fn each_built_in_bot_is_stronger_than_the_one_before() {
    assert_stronger(["greedy", "random"], 8, 80.0);
    assert_stronger(["champion", "greedy"], 8, 80.0);
}

#[test]
#[ignore = "needs a minute or two"]
fn greedy_beats_random() {
    assert_stronger(["greedy", "random"], 200, 90.0);
}

#[test]
#[ignore = "needs a minute or two"]
fn champion_beats_greedy() {
    assert_stronger(["champion", "greedy"], 200, 90.0);
}

/// These files stand for what users have stored. They are never made again.
#[test]
fn the_stored_replays_of_every_format_verify() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replays");
    let mut games = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let replay = botyard_results::read_replay(&entry.unwrap().path()).unwrap();
        registry().find(&replay.result.game).unwrap().verify(&replay).unwrap();
        games.push(replay.result.game);
    }
    assert!(registry().games().iter().all(|game| games.iter().any(|name| name == game.info.name)));
}
