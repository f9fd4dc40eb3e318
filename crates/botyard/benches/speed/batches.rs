//! Tournaments, on this machine's cores and on workers.

use shell_words::quote;

use crate::bots::{FOUR_ANTS, HIVE};
use crate::measure::{
    BOTYARD, Service, botyard, clear, command, cpu, medians, myself_as, output, ratio, report,
    time, time_and_megabytes,
};

pub fn tournament() {
    let hive = quote(&format!("run:{}", myself_as(HIVE))).into_owned();
    let cases = [
        ("built-in bots", "ants greedy random champion --games 60".to_owned()),
        ("programs", format!("ants {hive} {hive} --games 25 {FOUR_ANTS}")),
    ];
    for (what, bots) in cases {
        let on = |cores: &str| {
            let line = format!("taskset -c {cores} '{}' tournament {bots} --seed 1", BOTYARD);
            time(|| output(&mut command(&line)))
        };
        let [one, two] = medians(5, || ["0", "0,1"].map(on));
        report(&format!("{what}, on one core and on two"), ratio(one, two));
    }
    clear("cup");
    let (took, megabytes) =
        time_and_megabytes("tournament ants greedy random --games 50000 --set rounds=50 --out cup");
    report(
        "100,000 matches of 50 rounds, with their replays",
        format!("{took:.0?}, {megabytes:.0} MB"),
    );
    clear("cup");
}

pub fn false_timeouts() {
    let hive = quote(&format!("run:{}", myself_as(HIVE))).into_owned();
    let jobs = 4 * std::thread::available_parallelism().unwrap().get();
    let flags =
        format!("--games 10000 --jobs {jobs} {FOUR_ANTS} --set rounds=10 --set timeout=100ms");
    let result = botyard(&format!("tournament ants {hive} {hive} {flags}"));
    let errors = |seat: usize| result["standings"][seat]["errors"].as_u64().unwrap();
    let what = format!("replies missed in {} matches at 100 ms, {jobs} at once", result["matches"]);
    report(&what, errors(0) + errors(1));
}

fn start_nats() -> (Service, String) {
    clear("nats");
    let nats = Service::start(
        "nats-server -js -a 127.0.0.1 -p -1 -sd nats",
        "Listening for client connections on",
    );
    let flag = format!("--nats {}", nats.said);
    (nats, flag)
}

pub fn fleet() {
    const MATCHES: u32 = 10_000;
    let worker = |flag: &str, jobs| {
        Service::start(&format!("botyard worker --jobs {jobs} {flag}"), "is ready")
    };
    let play = |flags: &str| {
        clear("cup");
        botyard(&format!(
            "tournament ants greedy random --games {} --set rounds=1 --out cup {flags}",
            MATCHES / 2
        ))
    };
    let (here, (nats, flag)) = (cpu(|| play("")), start_nats());
    let busy = worker(&flag, 8);
    let parts = [cpu(|| play(&flag)), cpu(|| drop(busy)), cpu(|| drop(nats))];
    let [coordinator, working, queueing] = parts.map(|part| part / MATCHES);
    report("CPU for a one-round match: here", format!("{:.0?}", here / MATCHES));
    report(
        "    on a fleet: coordinator, worker and NATS",
        format!("{coordinator:.0?}, {working:.0?} and {queueing:.0?}"),
    );
    report(
        "    what dispatch adds",
        format!("{:.0?}", (coordinator + working + queueing).saturating_sub(here / MATCHES)),
    );

    let (_nats, flag) = start_nats();
    let busy = worker(&flag, 8);
    let rate = f64::from(MATCHES) / time(|| play(&flag)).as_secs_f64();
    report("such matches a second, with all three on this machine", format!("{rate:.0}"));
    drop(busy);
    clear("cup");
    let on = |workers| {
        let _workers = Vec::from_iter((0..workers).map(|_| worker(&flag, 1)));
        time(|| botyard(&format!("tournament ants champion champion --games 100 --seed 1 {flag}")))
    };
    let [one, two] = medians(3, || [1, 2].map(on));
    report("200 champions' matches, on one one-core worker and on two", ratio(one, two));
}
