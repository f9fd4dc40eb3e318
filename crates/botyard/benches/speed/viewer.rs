//! What `export` and `view` cost beside `verify`, and how soon a browser shows the first frame.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::measure::{
    self, BOTYARD, CommandCost, Service, botyard, cost_of, cost_without_result, output, report,
    scratch,
};

/// Each match's name, and the arguments of `botyard play` for it.
const MATCHES: &[(&str, &str)] = &[
    ("ants", "ants champion greedy"),
    ("empire", "empire champion greedy"),
    ("ao-effect", "ao-effect champion greedy greedy random"),
    ("ants, ten times", "ants champion champion --set rounds=5000"),
    ("empire, ten times", "empire random random random random --set rounds=600"),
    (
        "ao-effect, ten times",
        "ao-effect champion random --set duration=200min --set energy_interval=100s",
    ),
    (
        "ants, 2,000 ants",
        "ants greedy greedy --map large.map --set max_ants=1000 --set start_ants=1000",
    ),
    ("empire, 2,000 nodes", "empire greedy greedy --map large.json"),
];
/// A command is run again until this much time has passed, and its best run counts.
const TIME_FOR_RUNS: Duration = Duration::from_millis(500);

pub fn run() {
    write_ants_map();
    write_empire_map();
    let crowd = format!("ao-effect {}", "greedy ".repeat(64));
    let mut node = Command::new("node");
    node.arg(measure::here("../../tests/browser/bench.mjs")).env("BOTYARD", BOTYARD);
    let matches = MATCHES.iter().copied().chain([("ao-effect, 64 players", crowd.as_str())]);
    for (number, (name, arguments)) in matches.enumerate() {
        let replay = format!("viewer-{number}.replay");
        botyard(&format!("play {arguments} --seed 1 --replay {replay}"));
        compare_with_verify(name, &replay);
        node.arg(name).arg(scratch(&replay));
    }

    let mut install = Command::new("npm");
    install.args(["install", "--silent", "--no-package-lock"]);
    output(install.current_dir(measure::here("../../../..")));
    print!("{}", output(&mut node));
}

fn compare_with_verify(name: &str, replay: &str) {
    let verify = best_of(|| cost_of(&format!("verify {replay}")));
    report(&format!("{name}: verify"), format!("{:.0?}, {:.0} MB", verify.time, verify.megabytes));
    let export = |flag| cost_without_result(&format!("export {replay} {flag}"));
    let costs = [
        ("export --include-private", best_of(|| export("--include-private"))),
        ("export", best_of(|| export("--public"))),
        ("view", best_of(|| cost_of_view(replay))),
    ];
    for (command, cost) in costs {
        let time = cost.time.div_duration_f64(verify.time);
        let memory = cost.megabytes / verify.megabytes;
        report(
            &format!("  {command}"),
            format!("{time:.1} times the time, {memory:.1} the memory"),
        );
    }
    let page_bytes = scratch(replay).with_extension("html").metadata().unwrap().len();
    report("  the exported page", format!("{:.1} MB", page_bytes as f64 / 1e6));
}

fn best_of(mut run: impl FnMut() -> CommandCost) -> CommandCost {
    let mut costs = vec![run()];
    while costs.iter().map(|cost| cost.time).sum::<Duration>() < TIME_FOR_RUNS && costs.len() < 9 {
        costs.push(run());
    }
    costs.into_iter().min_by_key(|cost| cost.time).unwrap()
}

/// The time until the whole match is loaded, and the memory once a spectator has looked around.
fn cost_of_view(replay: &str) -> CommandCost {
    let line = format!("botyard view {replay} --no-open");
    let started = Instant::now();
    let viewer = Service::start_until(&line, "watch at ", Some("stays open"));
    let time = started.elapsed();
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    for chunk in [0, 7, 2, 5] {
        for path in [format!("scenes/{chunk}"), format!("seats/0/{chunk}")] {
            let response = agent.get(format!("{}matches/1/{path}", viewer.ready_line)).call();
            response.unwrap().body_mut().read_to_vec().unwrap();
        }
    }
    CommandCost { time, megabytes: viewer.peak_megabytes() }
}

/// The largest map, with water on one cell in twenty and a pile on another.
fn write_ants_map() {
    const SIDE: usize = 512;
    let mut rng = botyard_core::Rng::new(botyard_core::Seed(1), "map");
    let mut cell = || *b"%9".get(rng.below(20)).unwrap_or(&b'.');
    let mut rows = Vec::from_iter((0..SIDE).map(|_| Vec::from_iter((0..SIDE).map(|_| cell()))));
    rows[SIDE / 4][SIDE / 2] = b'A';
    rows[3 * SIDE / 4][SIDE / 2] = b'B';
    std::fs::write(scratch("large.map"), rows.join(&b'\n')).unwrap();
}

/// A lattice with the most nodes and edges, and the longest names.
fn write_empire_map() {
    const NODES: usize = 2000;
    let name = |node: usize| format!("n{node:x<31}");
    let edges_across = |gap| (gap..NODES).map(move |node| [name(node - gap), name(node)]);
    let edges = Vec::from_iter([1, 45, 46, 44].into_iter().flat_map(edges_across).take(6000));
    let map = json!({"starts": [name(0), name(NODES - 1)], "edges": edges});
    std::fs::write(scratch("large.json"), map.to_string()).unwrap();
}
