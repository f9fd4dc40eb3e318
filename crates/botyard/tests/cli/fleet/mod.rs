//! `--nats` and `botyard worker`, with a real NATS server.

mod cluster;
mod limits;
mod security;

use std::fs;

use async_nats::jetstream::Context;
use rustix::process::Signal;
use serde_json::json;

use crate::harness::{
    ClosedPort, Gate, Json, NO_HURRY, NatsServer, TestDir, add_prying_hive, assert_contains,
    digests, eventually, recorded_matches,
};

#[test]
#[ignore = "needs NATS, bubblewrap and Python"]
fn three_workers_play_every_game_as_this_machine_does() {
    let dir = TestDir::new();
    let nats = NatsServer::start("");
    let _workers = [nats.worker(), nats.worker(), nats.worker()];
    dir.run("new ants hive --lang python").succeeded();
    dir.write("hive/bot.toml", "build = 'cp main.py built.py'\nrun = 'python3 built.py'");
    dir.run("new empire player --lang python").succeeded();
    dir.run("new ao-effect fighter --lang lua").succeeded();
    dir.write("still.lua", "print('hello')");
    let entries = [
        "ants hive --set rounds=30",
        "empire player --set rounds=8",
        "ao-effect fighter still.lua --set wait=5s --set duration=40s",
    ];
    for (number, entry) in entries.iter().enumerate() {
        let tournament = format!("tournament {entry} greedy random --games 1 --seed 5 {NO_HURRY}");
        let local = format!("local-{number}");
        let remote = format!("remote-{number}");
        let result = dir.json(&format!("{tournament} --out {remote} --nats {}", nats.url));
        assert_eq!(result, dir.json(&format!("{tournament} --out {local}")));
        for row in result["standings"].items() {
            assert_eq!(row["faults"], 0, "{result}");
        }
        assert_eq!(digests(&dir, &remote), digests(&dir, &local));
        dir.json(&format!("verify {remote}/replays/match-000001.replay"));
    }
    let compare = "compare empire greedy random --elo1 80 --seed 1";
    assert_eq!(dir.json(&format!("{compare} --nats {}", nats.url)), dir.json(compare));
    nats.assert_empty();
}

/// Lets the tournament in `remote` go on until the workers are in the middle of this round.
///
/// Each round has one table that the workers play, and one with the first bot, which waits at the
/// gate. So the tournament cannot run ahead of the test.
fn play_into_round(dir: &TestDir, gate: &mut Gate, round: u64) {
    let is_by_a_worker = |record: &&Json| record["bots"].items().iter().all(|bot| bot.count() != 0);
    eventually("the workers have played some of the round", || {
        let records = recorded_matches(dir, "remote");
        let in_round = records.iter().filter(|record| record["round"] == round);
        if in_round.filter(is_by_a_worker).count() >= 3 {
            return true;
        }
        if gate.is_holding() {
            gate.allow(1);
        }
        false
    });
}

#[test]
#[ignore = "needs NATS"]
fn no_match_is_lost_or_counted_twice_whatever_dies() {
    let dir = TestDir::new();
    let mut gate = Gate::new(&dir);
    dir.write("hive.sh", gate.script("test_hive"));
    let tournament = format!(
        "tournament ants 'run:sh hive.sh' random greedy champion --format swiss --rounds 5 \
         --games 6 --seed 1 --jobs 1 --set rounds=300 {NO_HURRY}"
    );
    let mut nats = NatsServer::start("");
    let doomed_worker = nats.worker();
    let _steady_worker = nats.worker();
    let command = format!("botyard {tournament} --out remote --json --nats {}", nats.url);

    let coordinator = dir.start(&command);
    play_into_round(&dir, &mut gate, 1);
    doomed_worker.process.signal(Signal::KILL);
    play_into_round(&dir, &mut gate, 2);
    coordinator.signal(Signal::KILL);
    assert_eq!(coordinator.finish().code, None);

    let coordinator = dir.start(&command);
    for (round, keeps_store) in [(3, true), (4, false)] {
        play_into_round(&dir, &mut gate, round);
        nats.restart(keeps_store);
    }
    gate.open();
    assert_eq!(coordinator.finish().json(), dir.json(&format!("{tournament} --out local")));
    assert_eq!(digests(&dir, "remote"), digests(&dir, "local"));
    nats.assert_empty();
}

/// How many jobs the workers have taken and not yet finished.
async fn jobs_in_play(client: Context) -> usize {
    let queue = client.get_stream("BOTYARD_JOBS").await.unwrap();
    queue.consumer_info("workers").await.unwrap().num_ack_pending
}

#[test]
#[ignore = "needs NATS and bubblewrap"]
fn the_job_of_a_worker_that_is_killed_goes_to_another() {
    let dir = TestDir::new();
    dir.write("mine/bot.toml", "run = 'test_hive'");
    // On the first worker the hive never comes up, so that worker cannot finish its job.
    dir.write_executable("stuck/test_hive", "#!/bin/sh\nexec sleep 600");
    let stuck_path = format!("{}:/usr/bin:/bin", dir.path("stuck").display());
    let nats = NatsServer::start("");
    let doomed_worker = nats.worker_with(&[("PATH", &stuck_path)]);
    let flags = format!("--games 1 --set rounds=5 {NO_HURRY} --json --nats {}", nats.url);
    let coordinator = dir.start(&format!("botyard tournament ants mine greedy {flags}"));
    eventually("the worker has a job", || nats.with_client(jobs_in_play) > 0);

    drop(doomed_worker);
    let _next_worker = nats.worker();
    let result = coordinator.finish().json();
    assert_eq!(result["matches"], 2);
    assert_eq!(result["standings"].column("faults"), [0, 0]);
}

#[test]
#[ignore = "needs NATS"]
fn a_large_replay_goes_through_the_object_store() {
    let dir = TestDir::new();
    let nats = NatsServer::start("");
    let _worker = nats.worker();
    let flags = format!("--games 1 --seed 1 --set rounds=50000 --out cup --nats {}", nats.url);
    dir.json(&format!("tournament ants random random {flags}"));
    assert!(fs::metadata(dir.path("cup/replays/match-000001.replay")).unwrap().len() > 256 << 10);
    dir.json("verify cup/replays/match-000001.replay");
    nats.assert_empty();
}

#[test]
#[ignore = "needs NATS"]
fn a_short_run_is_not_starved_and_a_cancelled_one_leaves_nothing() {
    let dir = TestDir::new();
    let nats = NatsServer::start("");
    let tournament = format!("tournament ants --nats {}", nats.url);
    let mut endless =
        dir.start(&format!("botyard {tournament} greedy random --games 100000 --out long"));
    endless.wait_for("no worker is connected");
    let _worker = nats.worker();
    eventually("it plays", || !recorded_matches(&dir, "long").is_empty());
    assert_eq!(dir.json(&format!("{tournament} idle random"))["matches"], 10);
    endless.signal(Signal::INT);
    assert_eq!(endless.finish().code, Some(130));
    nats.assert_empty();
}

#[test]
#[ignore = "needs NATS, bubblewrap and Python"]
fn a_workers_own_fault_is_tried_again_and_never_rated() {
    let dir = TestDir::new();
    add_prying_hive(&dir, "mine", "nothing");
    let nats = NatsServer::start("");
    let _broken_worker = nats.worker_with(&[("XDG_CACHE_HOME", "/dev/null/cache")]);
    let output =
        dir.run(&format!("tournament ants mine idle --games 1 --json --nats {}", nats.url));
    assert_eq!(output.code, Some(1));
    assert_eq!(output.stderr.matches("playing match 1 again").count(), 2);
    assert_contains(&output.stderr, "match 1 could not be played: worker");
    let result = Json::parse(&output.stdout);
    assert_eq!(result["unplayed"], 2);
    assert_eq!(result["standings"].column("losses"), [0, 0]);
}

#[test]
#[ignore = "needs NATS and bubblewrap"]
fn a_worker_that_lacks_a_toolchain_costs_no_match() {
    let dir = TestDir::new();
    dir.write("mine/bot.toml", "run = 'test_hive'");
    dir.write("wrapped/bot.toml", "run = 'sh start.sh'");
    dir.write("wrapped/start.sh", "exec test_hive");
    let nats = NatsServer::start("");
    let _workers = [nats.worker_with(&[("PATH", "/usr/bin:/bin")]), nats.worker()];
    let flags = format!("--set rounds=3 {NO_HURRY} --no-sandbox --nats {}", nats.url);
    let result = dir.json(&format!("tournament ants mine idle {flags} --games 2"));
    assert_eq!(result["standings"].column("faults"), [0, 0]);

    // No worker's sandbox shows what the script starts.
    let output = dir.run(&format!("tournament ants wrapped idle {flags} --games 1 --json"));
    assert_contains(&output.stderr, "wrapped does not start there");
    assert_eq!(Json::parse(&output.stdout)["matches"], 0);
}

#[test]
#[ignore = "needs NATS"]
fn a_command_stays_with_the_coordinator() {
    let nats = NatsServer::start("");
    let flags = format!("--set rounds=2 --nats {}", nats.url);
    let result = TestDir::new().json(&format!("tournament ants run:test_hive idle {flags}"));
    assert_eq!(result["matches"], 10);
}

#[test]
#[ignore = "needs NATS"]
fn a_worker_refuses_other_rules() {
    let nats = NatsServer::start("");
    let mut worker = nats.worker();
    let job = json!({"run": "old", "id": 7, "game": "ants", "rules": "0.0.1/0", "job": {}});
    nats.with_client(async |client| {
        let sent = client.publish("botyard.jobs.old", job.to_string().into()).await.unwrap();
        sent.await.unwrap()
    });
    assert_contains(&worker.process.wait_for("refused match 7"), "it has other rules for ants");
}

#[test]
fn without_nats_it_says_so() {
    let dir = TestDir::new();
    let closed = ClosedPort::new();
    let message = format!("cannot reach NATS at {}", closed.address);
    for command in ["worker", "tournament ants idle idle", "compare ants idle idle"] {
        dir.assert_fails(&format!("{command} --nats nats://{}", closed.address), 1, &message);
    }
}
