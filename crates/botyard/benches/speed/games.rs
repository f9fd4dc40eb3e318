//! Matches between built-in bots, which cross no wire.

use botyard_core::{Replay, Seed};
use botyard_results::read_replay;
use botyard_runner::{Bot, GAMES, MatchSpec, RunContext};
use serde_json::json;

use crate::measure::{botyard, median, report, scratch, time, time_and_megabytes};

pub fn speeds() {
    for &game in GAMES {
        let name = game.info().name;
        for level in ["random", "greedy", "champion"] {
            let bots = vec![Bot::prepare(level, game).unwrap(); 2];
            let (mut replays, mut bytes) = (Vec::new(), Vec::new());
            let playing = time(|| {
                for seed in (0..20).map(Seed) {
                    replays.push(
                        game.play(
                            &MatchSpec::new(game, bots.clone(), seed),
                            &RunContext::default(),
                        )
                        .unwrap(),
                    );
                    replays.last().unwrap().write(&mut bytes).unwrap();
                }
            });
            let verifying = time(|| replays.iter().for_each(|replay| game.verify(replay).unwrap()));
            let steps: f64 = replays.iter().map(|replay| f64::from(replay.result.steps)).sum();
            let [whole, rules] = [playing, verifying].map(|took| steps / took.as_secs_f64());
            report(
                &format!("{name}: {level} against itself"),
                format!(
                    "{whole:.0} steps a second, the rules alone {rules:.0}; {:.0} bytes a step",
                    bytes.len() as f64 / steps
                ),
            );
        }
        let play = format!("play {name} greedy greedy --seed 1");
        let took = median(21, || time(|| botyard(&play)));
        report(
            &format!("botyard {play}"),
            format!("{took:.1?}, {:.1} MB", time_and_megabytes(&play).1),
        );
    }
}

/// The bytes that all seats were sent, or would have been. The first seat stands for each.
fn volume(replay: &Replay) -> f64 {
    let mut bytes = 0;
    let add = &mut |entry: botyard_runner::TranscriptEntry| {
        bytes += entry.request.map_or(0, |it| it.len());
    };
    botyard_runner::game(&replay.result.game).unwrap().transcribe(replay, 0, add).unwrap();
    (bytes * replay.result.players.len()) as f64
}

/// A square of roads, with a start at each end.
fn write_grid(name: &str, side: usize) {
    let node = |x: usize, y: usize| format!("{x}-{y}");
    let cells = (0..side).flat_map(|a| (1..side).map(move |b| (a, b)));
    let edges = Vec::from_iter(
        cells.flat_map(|(a, b)| [[node(a, b - 1), node(a, b)], [node(b - 1, a), node(b, a)]]),
    );
    let map = json!({"starts": [node(0, 0), node(side - 1, side - 1)], "edges": edges});
    std::fs::write(scratch(name), map.to_string()).unwrap();
}

pub fn growth() {
    write_grid("usual.json", 7);
    write_grid("large.json", 22);
    let many = |bot: &str, count| vec![bot; count].join(" ");
    let ants = |count| {
        format!("random random --set rounds=5000 --set start_ants={count} --set max_ants={count}")
    };
    let ao = |players, minutes| {
        format!("{} --set duration={minutes}min --set energy_interval=1h", many("random", players))
    };
    let cases = [
        ("ants", "ten times the ants", ants(15), ants(150)),
        (
            "ants",
            "ten times the rounds",
            "greedy idle --set rounds=5000".into(),
            "greedy idle --set rounds=50000".into(),
        ),
        (
            "ants",
            "8 players, the most, for 2",
            many("greedy", 2) + " --set rounds=5000",
            many("greedy", 8) + " --set rounds=5000",
        ),
        (
            "empire",
            "ten times the nodes",
            "random random --map usual.json".into(),
            "random random --map large.json".into(),
        ),
        (
            "empire",
            "ten times the rounds",
            "random idle --map large.json".into(),
            "random idle --map large.json --set rounds=600".into(),
        ),
        ("empire", "6 players, the most, for 2", many("random", 2), many("random", 6)),
        ("ao-effect", "ten times the players", ao(4, 4), ao(40, 4)),
        ("ao-effect", "ten times the duration", ao(4, 20), ao(4, 200)),
    ];
    for (game, what, usual, larger) in cases {
        let [usual, larger] = [usual, larger].map(|flags| {
            let play = format!("play {game} {flags} --seed 1");
            botyard(&format!("{play} --replay m.replay"));
            let took = median(3, || time(|| botyard(&play))).as_secs_f64();
            [volume(&read_replay(&scratch("m.replay")).unwrap()), took, time_and_megabytes(&play).1]
        });
        let [messages, took, memory] = [0, 1, 2].map(|index| larger[index] / usual[index]);
        report(
            &format!("{game}: {what}"),
            format!(
                "messages x{messages:.1}, time x{took:.1} ({:.2} s), memory x{memory:.1} ({:.0} MB)",
                larger[1], larger[2]
            ),
        );
    }
}
