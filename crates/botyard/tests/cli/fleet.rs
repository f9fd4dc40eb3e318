//! `--nats` and `botyard worker`, with a real NATS server.

use std::fs;
use std::net::TcpListener;

use async_nats::jetstream::{self, Context};
use futures_util::TryStreamExt;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::sandbox::add_hive;
use crate::tournament::{column, digests, lines};
use crate::yard::{Running, Yard, assert_contains, eventually};

const LONG: &str = "tournament ants random greedy champion --games 50 --seed 1 --set rounds=300";

pub struct Nats {
    server: Running,
    pub url: String,
    yard: Yard,
}

/// With a disk of its own.
pub struct Worker {
    pub running: Running,
    _yard: Yard,
}

impl Nats {
    pub fn start(flags: &str) -> Self {
        let yard = Yard::new();
        let mut server =
            yard.start(&format!("nats-server -js -a 127.0.0.1 -p -1 -sd store {flags}"));
        let url = format!("nats://{}", server.wait_for("Listening for client connections on"));
        server.wait_for("Server is ready");
        Self { server, url, yard }
    }

    fn restart(&mut self, keeps_store: bool) {
        self.server.signal(Signal::KILL);
        self.server.child.wait().unwrap();
        if !keeps_store {
            fs::remove_dir_all(self.yard.path("store")).unwrap();
        }
        let port = self.url.rsplit(':').next().unwrap();
        self.server = self.yard.start(&format!("nats-server -js -a 127.0.0.1 -p {port} -sd store"));
    }

    pub fn worker(&self) -> Worker {
        self.worker_with(&[])
    }

    fn worker_with(&self, env: &[(&str, &str)]) -> Worker {
        let yard = Yard::new();
        let botyard = crate::yard::BOTYARD;
        let mut command = yard.command(&format!("'{botyard}' worker --jobs 1 --nats {}", self.url));
        command.envs(env.iter().copied());
        let mut running = Running::new(command);
        running.wait_for("is ready");
        Worker { running, _yard: yard }
    }

    fn with<T>(&self, work: impl AsyncFnOnce(Context) -> T) -> T {
        let run =
            async { work(jetstream::new(async_nats::connect(&self.url).await.unwrap())).await };
        botyard_link::block_on(run).unwrap()
    }

    #[track_caller]
    pub fn assert_empty(&self) {
        let streams: Vec<_> = self.with(async |nats| nats.streams().try_collect().await.unwrap());
        let left = Vec::from_iter(streams.iter().map(|it| (&*it.config.name, it.state.messages)));
        assert_eq!(left, [("BOTYARD_JOBS", 0)]);
    }
}

#[test]
#[ignore = "needs NATS, bubblewrap and Python"]
fn three_workers_play_every_game_as_this_machine_does() {
    let (yard, nats) = (Yard::new(), Nats::start(""));
    let _workers = [(); 3].map(|()| nats.worker());
    yard.run("new ants hive --lang python").succeeded();
    yard.write("hive/bot.toml", "build = 'cp main.py built.py'\nrun = 'python3 built.py'");
    yard.run("new empire player --lang python").succeeded();
    yard.run("new ao-effect fighter --lang lua").succeeded();
    yard.write("still.lua", "print('hello')");
    let games = [
        "ants hive --set rounds=30 --set timeout=10s",
        "empire player --set rounds=8",
        "ao-effect fighter still.lua --set wait=5s --set duration=40s",
    ];
    for (number, game) in games.iter().enumerate() {
        let run = |flags: &str| {
            yard.json(&format!("tournament {game} greedy random --games 1 --seed 5 {flags}"))
        };
        let (here, there) = (format!("here-{number}"), format!("there-{number}"));
        let result = run(&format!("--out {there} --nats {}", nats.url));
        assert_eq!(result, run(&format!("--out {here}")));
        assert!(column(&result, "faults").as_array().unwrap().iter().all(|faults| faults == 0));
        assert_eq!(digests(&yard, &there), digests(&yard, &here));
        yard.json(&format!("verify {there}/replays/match-000001.replay"));
    }
    let compare = |flags: &str| {
        yard.json(&format!("compare empire greedy random --elo1 80 --seed 1 {flags}"))
    };
    assert_eq!(compare(&format!("--nats {}", nats.url)), compare(""));
    nats.assert_empty();
}

#[test]
#[ignore = "needs NATS"]
fn no_match_is_lost_or_counted_twice_whatever_dies() {
    let (yard, mut nats) = (Yard::new(), Nats::start(""));
    let (doomed, _steady) = (nats.worker(), nats.worker());
    let command = format!("botyard {LONG} --out there --json --nats {}", nats.url);
    let play_on = || {
        let before = lines(&yard, "there").len();
        eventually("more are played", || lines(&yard, "there").len() > before + 8);
    };
    let coordinator = yard.start(&command);
    play_on();
    doomed.running.signal(Signal::KILL);
    play_on();
    coordinator.signal(Signal::KILL);
    coordinator.finish();
    let coordinator = yard.start(&command);
    for keeps_store in [true, false] {
        play_on();
        nats.restart(keeps_store);
    }
    assert_eq!(coordinator.finish().json_lines(), [yard.json(&format!("{LONG} --out here"))]);
    assert_eq!(digests(&yard, "there"), digests(&yard, "here"));
    nats.assert_empty();
}

#[test]
#[ignore = "needs NATS"]
fn the_job_of_a_worker_that_is_killed_goes_to_another() {
    let (yard, nats) = (Yard::new(), Nats::start(""));
    let doomed = nats.worker();
    let slow = "tournament ants champion greedy --games 1 --set rounds=20000";
    let coordinator = yard.start(&format!("botyard {slow} --json --nats {}", nats.url));
    let in_play = async |nats: Context| {
        nats.get_stream("BOTYARD_JOBS")
            .await
            .unwrap()
            .consumer_info("workers")
            .await
            .unwrap()
            .num_ack_pending
    };
    eventually("it has a job", || nats.with(in_play) > 0);
    drop(doomed);
    let _next = nats.worker();
    assert_eq!(coordinator.finish().json_lines()[0]["matches"], 2);
}

#[test]
#[ignore = "needs NATS"]
fn a_large_replay_goes_through_the_object_store() {
    let (yard, nats) = (Yard::new(), Nats::start(""));
    let _worker = nats.worker();
    let flags = format!("--games 1 --seed 1 --set rounds=50000 --out cup --nats {}", nats.url);
    yard.json(&format!("tournament ants random random {flags}"));
    assert!(fs::metadata(yard.path("cup/replays/match-000001.replay")).unwrap().len() > 256 << 10);
    yard.json("verify cup/replays/match-000001.replay");
    nats.assert_empty();
}

#[test]
#[ignore = "needs NATS"]
fn a_short_run_is_not_starved_and_a_cancelled_one_leaves_nothing() {
    let (yard, nats) = (Yard::new(), Nats::start(""));
    let endless = format!(
        "botyard tournament ants greedy random --games 100000 --out long --nats {}",
        nats.url
    );
    let mut endless = yard.start(&endless);
    endless.wait_for("no worker is connected");
    let _worker = nats.worker();
    eventually("it plays", || !lines(&yard, "long").is_empty());
    assert_eq!(
        yard.json(&format!("tournament ants idle random --nats {}", nats.url))["matches"],
        10
    );
    endless.signal(Signal::INT);
    assert_eq!(endless.finish().code, Some(130));
    nats.assert_empty();
}

#[test]
#[ignore = "needs NATS, bubblewrap and Python"]
fn a_workers_own_fault_is_tried_again_and_never_rated() {
    let (yard, nats) = (Yard::new(), Nats::start(""));
    add_hive(&yard, "mine", "nothing");
    let _broken = nats.worker_with(&[("XDG_CACHE_HOME", "/dev/null/cache")]);
    let outcome =
        yard.run(&format!("tournament ants mine idle --games 1 --json --nats {}", nats.url));
    assert_eq!(
        (outcome.code, outcome.stderr.matches("playing match 1 again").count()),
        (Some(1), 2)
    );
    assert_contains(&outcome.stderr, "match 1 could not be played: worker");
    let result: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((&result["unplayed"], column(&result, "losses")), (&json!(2), json!([0, 0])));
}

#[test]
#[ignore = "needs NATS and bubblewrap"]
fn a_worker_that_lacks_a_toolchain_costs_no_match() {
    let (yard, nats) = (Yard::new(), Nats::start(""));
    yard.write("mine/bot.toml", "run = 'test_hive'");
    yard.write("wrapped/bot.toml", "run = 'sh start.sh'");
    yard.write("wrapped/start.sh", "exec test_hive");
    let _workers = [nats.worker_with(&[("PATH", "/usr/bin:/bin")]), nats.worker()];
    let flags = format!("--games 2 --set rounds=3 --no-sandbox --nats {}", nats.url);
    assert_eq!(
        column(&yard.json(&format!("tournament ants mine idle {flags}")), "faults"),
        json!([0, 0])
    );
    // No worker's sandbox shows what the script starts.
    let outcome = yard.run(
        &format!("tournament ants wrapped idle {flags} --games 1 --json").replace("--games 2", ""),
    );
    assert_contains(&outcome.stderr, "wrapped does not start there");
    assert_contains(&outcome.stdout, r#""matches":0"#);
}

#[test]
#[ignore = "needs NATS"]
fn a_command_stays_with_the_coordinator() {
    let (yard, nats) = (Yard::new(), Nats::start(""));
    let result = yard
        .json(&format!("tournament ants run:test_hive idle --set rounds=2 --nats {}", nats.url));
    assert_eq!(result["matches"], 10);
}

#[test]
#[ignore = "needs NATS"]
fn a_worker_refuses_other_rules() {
    let nats = Nats::start("");
    let mut worker = nats.worker();
    let order = json!({"run": "old", "id": 7, "game": "ants", "rules": "0.0.1/0", "job": {}});
    nats.with(async |nats| {
        nats.publish("botyard.jobs.old", order.to_string().into()).await.unwrap().await.unwrap()
    });
    assert_contains(&worker.running.wait_for("refused match 7"), "it has other rules for ants");
}

#[test]
#[ignore = "needs NATS"]
fn a_password_is_used_and_never_shown() {
    let (yard, mut nats) = (Yard::new(), Nats::start("--user ada --pass s3cr@t"));
    let address = nats.url.replace("nats://", "");
    let refused = yard.run(&format!("worker --nats nats://ada:wr0ng@{address}"));
    assert!(refused.code == Some(1) && !refused.stderr.contains("wr0ng"), "{refused:?}");
    let _worker = nats.worker_with(&[("BOTYARD_NATS_AUTH", "ada:s3cr@t")]);
    nats.url = format!("nats://ada:s3cr%40t@{address}");
    let outcome =
        yard.run(&format!("tournament ants idle random --games 1 --nats {}", nats.url)).succeeded();
    assert!(!outcome.stderr.contains("s3cr"));
}

#[test]
#[ignore = "needs NATS"]
fn tls_is_checked() {
    let (yard, own) =
        (Yard::new(), rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    yard.write("cert.pem", own.cert.pem());
    yard.write("key.pem", own.signing_key.serialize_pem());
    let [certificate, key] =
        ["cert.pem", "key.pem"].map(|name| yard.path(name).display().to_string());
    let nats = Nats::start(&format!("--tls --tlscert '{certificate}' --tlskey '{key}'"));
    yard.assert_fails(&format!("worker --nats {}", nats.url), 1, "certificate");
    let _worker = nats.worker_with(&[("NATS_CA", &certificate)]);
    yard.json(&format!(
        "tournament ants idle random --games 1 --nats {} --nats-ca cert.pem",
        nats.url
    ));
}

#[test]
fn without_nats_it_says_so() {
    let (yard, closed) =
        (Yard::new(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    for command in ["worker", "tournament ants idle idle", "compare ants idle idle"] {
        let message = format!("cannot reach NATS at {closed}");
        yard.assert_fails(&format!("{command} --nats nats://{closed}"), 1, &message);
    }
}
