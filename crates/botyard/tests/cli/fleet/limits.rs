//! NATS servers with limits and permissions: a run fits in or says why not, and never stalls.

use std::time::Duration;

use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::consumer::pull::BatchConfig;
use botyard_core::{Rng, Seed};
use rustix::process::Signal;

use crate::contest::server::{RunningContest, SHORT_MATCHES, add_team, lua_printing};
use crate::harness::{
    Json, LONG_WAIT, NatsServer, TestDir, ZAP_ARENA, assert_contains, digests, eventually,
    repository,
};

const BRIEF_FIGHTS: &str = "--set wait=2s --set duration=4s";

/// A server whose only account has these limits on JetStream.
fn server_with_account(limits: &str) -> NatsServer {
    NatsServer::with_config(&format!(
        "accounts {{ cup {{ jetstream {{ {limits} }}, users: [{{ user: ada, password: x }}] }} }}
        no_auth_user: ada"
    ))
}

/// A server whose only user may not `publish` or `subscribe` to a subject.
fn server_denying(action: &str, subject: &str) -> NatsServer {
    NatsServer::with_config(&format!(
        "authorization {{ users: [
            {{ user: ada, password: x, permissions {{ {action} {{ deny: '{subject}' }} }} }}
            {{ user: root, password: x }}
        ] }}
        no_auth_user: ada"
    ))
}

/// A Lua bot of this size, which no compression makes much smaller.
fn lua_of(kibibytes: usize, seed: u64) -> String {
    let mut rng = Rng::new(Seed(seed), "padding");
    let padding = (0..kibibytes << 10).map(|_| char::from(b'a' + rng.below(26) as u8));
    format!("-- {}\n{}", String::from_iter(padding), lua_printing(""))
}

#[test]
#[ignore = "needs NATS"]
fn a_bot_that_is_too_large_for_the_store_fails_only_its_own_matches() {
    let dir = TestDir::new();
    dir.write("large.lua", lua_of(900, 1));
    dir.write("small.lua", lua_of(200, 2));
    let servers = [
        server_with_account("max_file: 600KB"),
        NatsServer::with_config("jetstream { max_file_store: 600KB }"),
    ];
    for nats in servers {
        let _worker = nats.worker();
        let flags = format!("{BRIEF_FIGHTS} --nats {}", nats.url);
        let bots = "large.lua small.lua idle";
        let output = dir.run(&format!("tournament ao-effect {bots} --games 3 --json {flags}"));
        assert_eq!(output.code, Some(1));
        assert_contains(&output.stderr, "could not be played: NATS has no room for large");
        let result = Json::parse(&output.stdout);
        assert_eq!([result["matches"].count(), result["unplayed"].count()], [6, 12]);

        let compared = dir.run(&format!("compare ao-effect large.lua idle {flags}"));
        assert_eq!(compared.code, Some(1));
        assert_contains(&compared.stderr, "error: NATS has no room for large");
        nats.assert_empty();
    }
}

#[test]
#[ignore = "needs NATS"]
fn a_contest_plays_on_beside_a_bot_that_is_too_large_and_drops_old_bots_for_new() {
    let dir = TestDir::new();
    let nats = server_with_account("max_file: 600KB");
    let _worker = nats.worker();
    dir.write("data/contest.toml", format!("matches_per_bot = 2\n{SHORT_MATCHES}"));
    let mut server = RunningContest::start_with(&dir, "", &format!("--nats {}", nats.url));
    server.enter_lua(&add_team(&dir, "large"), &lua_of(900, 0));
    server.process.wait_for("NATS has no room for");

    // An upload is sent at twice its size, so the store holds no more than two of these.
    let token = add_team(&dir, "ada");
    for seed in 1..=4 {
        let version = server.enter_lua(&token, &lua_of(110, seed))["id"].count();
        eventually("the version has played", || {
            let row = server.ladder_row("ao-effect", "ada");
            row["version"] == version && !row["rating"].is_null()
        });
    }
}

#[test]
#[ignore = "needs NATS"]
fn a_result_that_the_store_has_no_room_for_fails_its_match() {
    let nats = server_with_account("max_file: 20KB");
    let _worker = nats.worker();
    let flags = format!("--games 1 --seed 1 --set rounds=8000 --out cup --nats {}", nats.url);
    let output = TestDir::new().run(&format!("tournament ants random random {flags}"));
    assert_eq!(output.code, Some(1));
    assert_contains(&output.stderr, "NATS cannot store its result");
}

#[test]
#[ignore = "needs NATS"]
fn bots_and_replays_pass_through_a_small_max_payload() {
    let dir = TestDir::new();
    dir.write("bot.lua", lua_of(200, 1));
    let nats = NatsServer::with_config("max_payload: 2KB");
    let _worker = nats.worker();
    let tournament =
        format!("tournament ao-effect bot.lua greedy --games 1 --seed 1 {BRIEF_FIGHTS}");
    dir.json(&format!("{tournament} --out remote --nats {}", nats.url));
    dir.json(&format!("{tournament} --out local"));
    assert_eq!(digests(&dir, "remote"), digests(&dir, "local"));
    dir.json("verify remote/replays/match-000001.replay");

    dir.write("arena.lua", format!("-- {}\n{ZAP_ARENA}", "x".repeat(3000)));
    let output = dir.run(&format!("{tournament} --arena arena.lua --nats {}", nats.url));
    assert_eq!(output.code, Some(1));
    assert_contains(&output.stderr, "is over NATS's max_payload of 2048");
}

#[test]
#[ignore = "needs NATS"]
fn a_max_payload_that_nothing_fits_into_fails_the_start() {
    let nats = NatsServer::with_config("max_payload: 500");
    assert_no_command_starts(&nats, "is over NATS's max_payload of 500");
}

#[track_caller]
fn assert_no_command_starts(nats: &NatsServer, cause: &str) {
    let commands = [
        "worker",
        "tournament ants idle random",
        "compare ants idle random",
        "serve --data data --listen 0",
    ];
    for command in commands {
        TestDir::new().assert_fails(&format!("{command} --nats {}", nats.url), 1, cause);
    }
}

#[test]
#[ignore = "needs NATS"]
fn limits_on_acknowledgements_and_batches_are_kept_to() {
    let servers = [
        NatsServer::with_config(
            "jetstream { limits { max_ack_pending: 1, max_request_batch: 5 } }",
        ),
        server_with_account("max_ack_pending: 1"),
    ];
    for nats in servers {
        let _workers = [nats.worker(), nats.worker()];
        let dir = TestDir::new();
        let flags = format!("--set rounds=5 --nats {}", nats.url);
        assert_eq!(dir.json(&format!("tournament ants idle random {flags}"))["matches"], 10);
        let mut endless =
            dir.start(&format!("botyard tournament ants idle random --games 99999 {flags}"));
        endless.wait_for("max_ack_pending lets the fleet play only 1 at once");
    }
}

#[test]
#[ignore = "needs NATS"]
fn an_account_that_requires_max_bytes_gets_streams_with_sizes() {
    let servers = [
        server_with_account("max_bytes_required: true, max_file: 16MB"),
        server_with_account("max_bytes_required: true, disk_max_stream_bytes: 2MB"),
        server_with_account("max_bytes_required: true"),
    ];
    for nats in servers {
        let dir = TestDir::new();
        dir.write("bot.lua", lua_of(200, 1));
        let _worker = nats.worker();
        let flags = format!("--games 1 {BRIEF_FIGHTS} --nats {}", nats.url);
        assert_eq!(dir.json(&format!("tournament ao-effect bot.lua idle {flags}"))["matches"], 2);
        nats.assert_empty();
    }
}

#[test]
#[ignore = "needs NATS"]
fn a_limit_on_streams_fails_the_start() {
    let nats = server_with_account("max_streams: 2");
    let tournament = format!("tournament ants idle random --nats {}", nats.url);
    TestDir::new().assert_fails(&tournament, 1, "maximum number of streams reached");
}

#[test]
#[ignore = "needs NATS"]
fn a_permission_that_every_command_needs_fails_the_start() {
    let nats = server_denying("publish", "$JS.API.>");
    assert_no_command_starts(&nats, "Permissions Violation for Publish to \"$JS.API.");
    let nats = server_denying("subscribe", "_INBOX.>");
    assert_no_command_starts(&nats, "Permissions Violation for Subscription to \"_INBOX.");
}

#[test]
#[ignore = "needs NATS"]
fn a_coordinator_that_lacks_a_permission_fails_its_matches_with_the_cause() {
    let dir = TestDir::new();
    dir.write("bot.lua", lua_of(1, 1));
    for subject in ["botyard.jobs.*", "$O.>", "botyard.workers"] {
        let nats = server_denying("publish", subject);
        let cause = "could not be played: NATS refuses: Permissions Violation for Publish";
        for command in ["tournament --games 1", "compare"] {
            let output = dir.run(&format!("{command} ao-effect bot.lua idle --nats {}", nats.url));
            assert_eq!(output.code, Some(1), "{output:?}");
            assert_contains(&output.stderr, cause);
        }
    }

    let nats = server_denying("publish", "botyard.jobs.*");
    dir.write("data/contest.toml", SHORT_MATCHES);
    let mut server = RunningContest::start_with(&dir, "", &format!("--nats {}", nats.url));
    server.enter_lua(&add_team(&dir, "ada"), &lua_of(1, 1));
    let logged = server.process.wait_for("a match could not be played, and is not rated");
    assert_contains(&logged, "Permissions Violation for Publish");
}

#[test]
#[ignore = "needs NATS"]
fn a_worker_that_lacks_a_permission_ends_with_the_cause_and_leaves_its_match_to_another() {
    let denials = [
        ("publish", "botyard.results.*"),
        ("publish", "$JS.ACK.>"),
        ("subscribe", "botyard.workers"),
    ];
    for (action, subject) in denials {
        let dir = TestDir::new();
        let nats = server_denying(action, subject);
        let as_root = nats.url.replace("//", "//root:x@");
        let flags = format!("--games 1 --set rounds=5 --json --nats {as_root}");
        let coordinator = dir.start(&format!("botyard tournament ants idle random {flags}"));
        dir.assert_fails(&format!("worker --nats {}", nats.url), 1, "Permissions Violation");

        let _worker = nats.worker_with(&[("BOTYARD_NATS_AUTH", "root:x")]);
        assert_eq!(coordinator.finish().json()["matches"], 2);
    }
}

#[test]
#[ignore = "needs NATS"]
fn the_permissions_in_the_docs_are_enough() {
    let docs = std::fs::read_to_string(repository().join("docs/fleet.md")).unwrap();
    let is_permission =
        |line: &&str| line.starts_with("publish:") || line.starts_with("subscribe:");
    let permissions = Vec::from_iter(docs.lines().filter(is_permission));
    assert_eq!(permissions.len(), 2);
    let nats = NatsServer::with_config(&format!(
        "authorization {{ users: [{{ user: ada, password: x, permissions {{ {} }} }}] }}
        no_auth_user: ada
        max_payload: 2KB",
        permissions.join(", ")
    ));
    let dir = TestDir::new();
    dir.write("bot.lua", lua_of(1900, 1));
    let _worker = nats.worker();
    let flags = format!("--games 1 {BRIEF_FIGHTS} --out cup --nats {}", nats.url);
    let output = dir.run(&format!("tournament ao-effect bot.lua greedy {flags}")).succeeded();
    assert!(!output.stderr.contains("NATS"), "{output:?}");
    nats.assert_empty();
}

async fn queued_jobs(client: Context) -> u64 {
    let queue = client.get_stream("BOTYARD_JOBS").await;
    queue.map_or(0, |queue| queue.cached_info().state.messages)
}

/// Asks for jobs as this many idle cores would, until the run has sent two for each of them.
async fn pose_as_cores(client: Context, cores: u64) {
    let consumer: PullConsumer =
        client.get_consumer_from_stream("workers", "BOTYARD_JOBS").await.unwrap();
    let inbox = client.client().new_inbox();
    let _jobs = client.client().subscribe(inbox.clone()).await.unwrap();
    for _ in 0..cores {
        let expires = Some(LONG_WAIT);
        let pull = BatchConfig { batch: 1, expires, ..BatchConfig::default() };
        consumer.request_batch(pull, inbox.clone().into()).await.unwrap();
    }
    while queued_jobs(client.clone()).await < 2 * cores {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

#[test]
#[ignore = "needs NATS"]
fn more_than_five_thousand_jobs_are_sent_again() {
    let dir = TestDir::new();
    let mut nats = NatsServer::start("");
    let tournament = format!("tournament ants idle random --games 4000 --nats {}", nats.url);
    let mut coordinator = dir.start(&format!("botyard {tournament}"));
    coordinator.wait_for("no worker is connected");
    nats.with_client(async |client| pose_as_cores(client, 2600).await);

    nats.restart(false);
    eventually("all jobs are back", || nats.with_client(queued_jobs) >= 5200);
    coordinator.signal(Signal::INT);
    assert_eq!(coordinator.finish().code, Some(130));
}

#[test]
#[ignore = "needs NATS"]
fn jobs_that_vanish_from_the_queue_are_sent_again() {
    let dir = TestDir::new();
    let nats = NatsServer::start("");
    let flags = format!("--games 1 --set rounds=5 --json --nats {}", nats.url);
    let mut coordinator = dir.start(&format!("botyard tournament ants idle random {flags}"));
    coordinator.wait_for("no worker is connected");
    nats.with_client(async |client| client.get_stream("BOTYARD_JOBS").await.unwrap().purge().await)
        .unwrap();
    let _worker = nats.worker();
    coordinator.wait_for("it has lost some jobs");
    assert_eq!(coordinator.finish().json()["matches"], 2);
}
