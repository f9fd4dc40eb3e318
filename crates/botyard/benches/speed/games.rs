//! Matches between built-in bots, which cross no wire.

use botyard_bots::Bot;
use botyard_core::{Replay, Seed};
use botyard_devtools::transcribe;
use botyard_referee::check::TranscriptEntry;
use botyard_referee::{MatchSpec, RunContext, play};
use botyard_results::read_replay;
use serde_json::json;

use crate::measure::{botyard, cost_of, median, registry, report, scratch, time};

pub fn speeds() {
    for game in registry().games() {
        let name = game.info.name;
        for level in ["random", "greedy", "champion"] {
            let bots = vec![Bot::prepare(level, game).unwrap(); 2];
            let mut replays = Vec::new();
            let mut bytes = Vec::new();
            let playing = time(|| {
                for seed in (0..20).map(Seed) {
                    let spec = MatchSpec::new(game, bots.clone(), seed);
                    let replay = play(&spec, &RunContext::default()).unwrap();
                    replay.write(&mut bytes).unwrap();
                    replays.push(replay);
                }
            });
            let verifying = time(|| {
                for replay in &replays {
                    game.verify(replay).unwrap();
                }
            });
            let steps: f64 = replays.iter().map(|replay| f64::from(replay.result.steps)).sum();
            let whole = steps / playing.as_secs_f64();
            let rules = steps / verifying.as_secs_f64();
            let size = bytes.len() as f64 / steps;
            let figures = format!(
                "{whole:.0} steps a second, the rules alone {rules:.0}; {size:.0} bytes a step"
            );
            report(&format!("{name}: {level} against itself"), figures);
        }
        let play = format!("play {name} greedy greedy --seed 1");
        let took = median(21, || time(|| botyard(&play)));
        let megabytes = cost_of(&play).megabytes;
        report(&format!("botyard {play}"), format!("{took:.1?}, {megabytes:.1} MB"));
    }
}

/// The bytes that all seats were sent, or would have been. The first seat stands for each.
fn volume(replay: &Replay) -> f64 {
    let mut bytes = 0;
    let add = &mut |entry: TranscriptEntry| {
        bytes += entry.request.map_or(0, |request| request.len());
    };
    transcribe(registry().find(&replay.result.game).unwrap(), replay, 0, add).unwrap();
    (bytes * replay.result.players.len()) as f64
}

/// Writes an `empire` map: a square of roads, with a start at each end.
fn write_grid(name: &str, side: usize) {
    let node = |x: usize, y: usize| format!("{x}-{y}");
    let mut edges = Vec::new();
    for line in 0..side {
        for step in 1..side {
            edges.push([node(line, step - 1), node(line, step)]);
            edges.push([node(step - 1, line), node(step, line)]);
        }
    }
    let map = json!({"starts": [node(0, 0), node(side - 1, side - 1)], "edges": edges});
    std::fs::write(scratch(name), map.to_string()).unwrap();
}

/// What one match takes.
struct MatchCost {
    message_bytes: f64,
    seconds: f64,
    megabytes: f64,
}

fn cost_of_match(game_name: &str, arguments: &str) -> MatchCost {
    let play = format!("play {game_name} {arguments} --seed 1");
    botyard(&format!("{play} --replay m.replay"));
    let seconds = median(3, || time(|| botyard(&play))).as_secs_f64();
    let message_bytes = volume(&read_replay(&scratch("m.replay")).unwrap());
    MatchCost { message_bytes, seconds, megabytes: cost_of(&play).megabytes }
}

/// Reports how much more a match takes with the `larger` arguments than with the `usual` ones.
fn report_growth(game_name: &str, what: &str, usual: &str, larger: &str) {
    let usual = cost_of_match(game_name, usual);
    let larger = cost_of_match(game_name, larger);
    let figures = format!(
        "messages x{:.1}, time x{:.1} ({:.2} s), memory x{:.1} ({:.0} MB)",
        larger.message_bytes / usual.message_bytes,
        larger.seconds / usual.seconds,
        larger.seconds,
        larger.megabytes / usual.megabytes,
        larger.megabytes,
    );
    report(&format!("{game_name}: {what}"), figures);
}

pub fn growth() {
    let many = |bot: &str, count| vec![bot; count].join(" ");

    let colonies = |ants| {
        format!("random random --set rounds=5000 --set start_ants={ants} --set max_ants={ants}")
    };
    report_growth("ants", "ten times the ants", &colonies(15), &colonies(150));
    let length = |rounds| format!("greedy idle --set rounds={rounds}");
    report_growth("ants", "ten times the rounds", &length(5000), &length(50_000));
    let table = |players| format!("{} --set rounds=5000", many("greedy", players));
    report_growth("ants", "8 players, the most, for 2", &table(2), &table(8));

    write_grid("usual.json", 7);
    write_grid("large.json", 22);
    let on_map = |name| format!("random random --map {name}.json");
    report_growth("empire", "ten times the nodes", &on_map("usual"), &on_map("large"));
    let duel = "random idle --map large.json";
    report_growth("empire", "ten times the rounds", duel, &format!("{duel} --set rounds=600"));
    report_growth("empire", "6 players, the most, for 2", &many("random", 2), &many("random", 6));

    let brawl = |players, minutes| {
        format!("{} --set duration={minutes}min --set energy_interval=1h", many("random", players))
    };
    report_growth("ao-effect", "ten times the players", &brawl(4, 4), &brawl(40, 4));
    report_growth("ao-effect", "ten times the duration", &brawl(4, 20), &brawl(4, 200));
}
