//! Tournaments, on this machine's cores and on workers.

use crate::bots::{FOUR_ANTS, HIVE, spec_of};
use crate::measure::{
    BOTYARD, Service, botyard, clear, command, cost_of, cpu, medians, output, ratio, report, time,
};

/// How many one-round matches measure what a fleet costs.
const MATCHES: u32 = 10_000;

pub fn tournament() {
    let hive = spec_of("run", HIVE);
    let cases = [
        ("built-in bots", "ants greedy random champion --games 60".to_owned()),
        ("programs", format!("ants {hive} {hive} --games 25 {FOUR_ANTS}")),
    ];
    for (what, bots) in cases {
        let time_on = |cores: &str| {
            let line = format!("taskset -c {cores} '{BOTYARD}' tournament {bots} --seed 1");
            time(|| output(&mut command(&line)))
        };
        let [one, two] = medians(5, || [time_on("0"), time_on("0,1")]);
        report(&format!("{what}, on one core and on two"), ratio(one, two));
    }
    clear("cup");
    let cost = cost_of("tournament ants greedy random --games 50000 --set rounds=50 --out cup");
    let figures = format!("{:.0?}, {:.0} MB", cost.time, cost.megabytes);
    report("100,000 matches of 50 rounds, with their replays", figures);
    clear("cup");
}

pub fn false_timeouts() {
    let hive = spec_of("run", HIVE);
    let jobs = 4 * std::thread::available_parallelism().unwrap().get();
    let flags =
        format!("--games 10000 --jobs {jobs} {FOUR_ANTS} --set rounds=10 --set timeout=100ms");
    let result = botyard(&format!("tournament ants {hive} {hive} {flags}"));
    let errors = |row: usize| result["standings"][row]["errors"].as_u64().unwrap();
    let what = format!("replies missed in {} matches at 100 ms, {jobs} at once", result["matches"]);
    report(&what, errors(0) + errors(1));
}

pub fn fleet() {
    fleet_cpu();
    fleet_throughput();
}

/// Starts a NATS server, and gives the flag that names it too.
fn start_nats() -> (Service, String) {
    clear("nats");
    let line = "nats-server -js -a 127.0.0.1 -p -1 -sd nats";
    let nats = Service::start(line, "Listening for client connections on");
    let flag = format!("--nats {}", nats.ready_line);
    (nats, flag)
}

fn start_worker(nats_flag: &str, jobs: usize) -> Service {
    Service::start(&format!("botyard worker --jobs {jobs} {nats_flag}"), "is ready")
}

fn play_one_round_matches(flags: &str) {
    clear("cup");
    let games = MATCHES / 2;
    botyard(&format!(
        "tournament ants greedy random --games {games} --set rounds=1 --out cup {flags}"
    ));
}

fn fleet_cpu() {
    let local = cpu(|| play_one_round_matches("")) / MATCHES;
    let (nats, nats_flag) = start_nats();
    let worker = start_worker(&nats_flag, 8);
    let coordinating = cpu(|| play_one_round_matches(&nats_flag)) / MATCHES;
    let working = cpu(|| drop(worker)) / MATCHES;
    let queueing = cpu(|| drop(nats)) / MATCHES;
    report("CPU for a one-round match: here", format!("{local:.0?}"));
    let parts = format!("{coordinating:.0?}, {working:.0?} and {queueing:.0?}");
    report("    on a fleet: coordinator, worker and NATS", parts);
    let on_fleet = coordinating + working + queueing;
    report("    what dispatch adds", format!("{:.0?}", on_fleet.saturating_sub(local)));
}

fn fleet_throughput() {
    let (_nats, nats_flag) = start_nats();
    let worker = start_worker(&nats_flag, 8);
    let rate = f64::from(MATCHES) / time(|| play_one_round_matches(&nats_flag)).as_secs_f64();
    report("such matches a second, with all three on this machine", format!("{rate:.0}"));
    drop(worker);
    clear("cup");

    let tournament = format!("tournament ants champion champion --games 100 --seed 1 {nats_flag}");
    let time_with = |workers| {
        let _workers: Vec<_> = (0..workers).map(|_| start_worker(&nats_flag, 1)).collect();
        time(|| botyard(&tournament))
    };
    let [one, two] = medians(3, || [time_with(1), time_with(2)]);
    report("200 champions' matches, on one one-core worker and on two", ratio(one, two));
}
