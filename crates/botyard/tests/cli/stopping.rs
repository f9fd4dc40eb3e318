//! Stopping Botyard records no loss, even if the signal reaches its bots first.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::contest::server::{RunningContest, add_team};
use crate::harness::{
    BOTYARD, Gate, NO_HURRY, NatsServer, RunningCommand, TestDir, eventually, recorded_matches,
    repository, wait_for_some,
};

/// How much later than its bots Botyard gets its signal. That is enough to record their crashes.
const A_MOMENT: Duration = Duration::from_millis(300);

/// A process that a command of the test has started, directly or not.
struct Descendant {
    pid: Pid,
    /// Its command line, with spaces between the words.
    command: String,
}

/// All processes below this one, each before its parent.
fn descendants(parent: Pid) -> Vec<Descendant> {
    let mut found = Vec::new();
    let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_pid()));
    for thread in threads.into_iter().flatten().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace() {
            let pid = Pid::from_raw(child.parse().unwrap()).unwrap();
            let command = fs::read_to_string(format!("/proc/{child}/cmdline")).unwrap_or_default();
            found.extend(descendants(pid));
            found.push(Descendant { pid, command: command.replace('\0', " ") });
        }
    }
    found
}

/// Once a process with this command line runs below `botyard`, signals all that are below it, and
/// a moment later `botyard` itself.
fn stop_from_below(botyard: &RunningCommand, awaited: &str, signal: Signal) {
    let processes = wait_for_some(&format!("`{awaited}` runs"), || {
        let processes = descendants(Pid::from_child(&botyard.child));
        processes.iter().any(|process| process.command.starts_with(awaited)).then_some(processes)
    });
    for process in processes {
        // It may have ended with its child.
        let _ = kill_process(process.pid, signal);
    }
    sleep(A_MOMENT);
    botyard.signal(signal);
}

fn faults(dir: &TestDir, tournament: &str) -> Vec<u64> {
    let result = dir.json(tournament);
    result["standings"].items().iter().map(|row| row["faults"].count()).collect()
}

#[test]
fn a_tournament_records_no_crash_of_a_bot_that_was_signalled_first() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP, Signal::KILL] {
        let dir = TestDir::new();
        let mut gate = Gate::new(&dir);
        dir.write("hive.sh", gate.script("test_hive"));
        let tournament = format!(
            "tournament ants 'run:sh hive.sh' idle --games 1 --jobs 1 --set rounds=3 {NO_HURRY} \
             --out cup"
        );
        gate.allow(1);
        let stopped = dir.start(&format!("botyard {tournament}"));
        gate.wait_until_holding();
        stop_from_below(&stopped, "sh hive.sh", signal);
        stopped.finish();
        assert_eq!(recorded_matches(&dir, "cup").len(), 0, "{signal:?}");

        gate.open();
        assert_eq!(faults(&dir, &tournament), [0, 0]);
    }
}

#[test]
fn a_tournament_withdraws_no_bot_whose_build_was_signalled_first() {
    let dir = TestDir::new();
    let go = dir.quoted_path("go");
    dir.write("mine/bot.toml", "build = 'sh build.sh'\nrun = 'test_hive'");
    dir.write("mine/build.sh", format!("[ -e {go} ] || exec sleep 600"));
    let tournament = format!(
        "tournament ants mine idle random --games 1 --set rounds=3 {NO_HURRY} --no-sandbox \
         --out cup"
    );
    let stopped = dir.start(&format!("botyard {tournament}"));
    stop_from_below(&stopped, "sleep 600", Signal::TERM);
    assert_eq!(stopped.finish().code, Some(130));

    dir.write("go", "");
    assert_eq!(dir.json(&tournament)["matches"], 6);
}

#[test]
fn a_bot_that_signals_itself_and_its_reaper_loses() {
    let dir = TestDir::new();
    let answer_once = r#"read -r _; echo '["H","H","H"]'; read -r _"#;
    dir.write("itself.sh", format!("{answer_once}; kill -TERM $$"));
    dir.write("reaper.sh", format!("{answer_once}; sleep 600 & kill -TERM $PPID; wait"));
    for bot in ["itself.sh", "reaper.sh"] {
        let flags = format!("--games 1 --set rounds=3 {NO_HURRY}");
        let result = dir.json(&format!("tournament ants 'stdio:sh {bot}' idle {flags}"));
        assert_eq!(result["standings"].column("faults"), [0, 2]);
        assert_eq!(result["standings"].column("losses"), [0, 2]);
    }
}

#[test]
fn a_bot_that_kills_its_reaper_has_crashed_even_if_an_orphan_holds_its_pipes() {
    let dir = TestDir::new();
    let answer_once = r#"read -r _; echo '["H","H","H"]'; read -r _"#;
    let orphan = "exec 3<&0; cat 4>&1 <&3 >/dev/null &";
    dir.write("bot.sh", format!("{answer_once}; {orphan} kill -KILL $PPID; wait"));
    let result = dir.json("play ants 'stdio:sh bot.sh' idle --set rounds=3 --set startup=180s");
    assert_eq!(result["players"].column("status"), ["crashed", "finished"]);
}

#[test]
#[ignore = "needs NATS and bubblewrap"]
fn a_worker_reports_no_crash_of_a_bot_that_was_signalled_first() {
    let dir = TestDir::new();
    dir.write("mine/bot.toml", "run = 'test_hive'");
    // On the first worker the hive passes its brief test, and then hangs in its match.
    let real_hive = Path::new(BOTYARD).with_file_name("examples/test_hive");
    fs::copy(real_hive, dir.path("mine/real_hive")).unwrap();
    let stuck = "#!/bin/sh
        case $BOTYARD_SETTINGS in *'\"rounds\":77'*) exec sleep 600;; esac
        exec ./real_hive";
    dir.write_executable("stuck/test_hive", stuck);
    let stuck_path = format!("{}:/usr/bin:/bin", dir.path("stuck").display());
    let nats = NatsServer::start("");
    let stopped = nats.worker_with(&[("PATH", &stuck_path)]);
    let flags = format!("--games 1 --set rounds=77 {NO_HURRY} --json --nats {}", nats.url);
    let coordinator = dir.start(&format!("botyard tournament ants mine greedy {flags}"));
    stop_from_below(&stopped.process, "sleep 600", Signal::TERM);
    stopped.process.finish().succeeded();

    let _next_worker = nats.worker();
    let result = coordinator.finish().json();
    assert_eq!(result["matches"], 2);
    assert_eq!(result["standings"].column("faults"), [0, 0]);
}

/// The one number that a query gives from the database of a contest.
fn count(dir: &TestDir, query: &str) -> u64 {
    let database = rusqlite::Connection::open(dir.path("data/contest.db")).unwrap();
    database.query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_server_fails_no_upload_whose_build_or_check_was_signalled_first() {
    for manifest in ["build = 'sleep 600'\nrun = 'true'", "run = 'sleep 600'\nprotocol = 'stdio'"] {
        let dir = TestDir::new();
        let server = RunningContest::start(&dir, "[games.ants]\nsettings = { startup = '180s' }");
        let token = add_team(&dir, "ada");
        dir.write("mine/bot.toml", manifest);
        let mut submit = dir.command(&format!("botyard submit ants mine --server {}", server.url));
        submit.env("BOTYARD_TOKEN", token).env("NO_PROXY", "*");
        let _submitting = RunningCommand::new(submit);
        stop_from_below(&server.process, "sleep 600", Signal::TERM);
        server.process.finish().succeeded();
        let waiting = "SELECT count(*) FROM versions WHERE status = 'checking'";
        assert_eq!(count(&dir, waiting), 1, "{manifest}");
    }
}

#[test]
fn a_server_records_no_crash_of_a_lua_bot_that_was_signalled_first() {
    let busy = "Handlers.add('Tick', function()
        for _ = 1, 100000 do end
        Send({ Target = Game, Action = 'PlayerMove', Direction = 'Up' })
    end)";
    for signal in [Signal::TERM, Signal::KILL] {
        let dir = TestDir::new();
        let config = "matches_per_bot = 10000
            [games.ao-effect]
            settings = { wait = '2s', duration = '20s' }";
        let server = RunningContest::start(&dir, config);
        assert_eq!(server.enter_lua(&add_team(&dir, "ada"), busy)["status"], "ready");
        eventually("a match is played", || count(&dir, "SELECT count(*) FROM matches") > 0);
        stop_from_below(&server.process, "/proc/self/exe", signal);
        server.process.finish();
        let crashes = "SELECT count(*) FROM seats WHERE status = 'crashed'";
        assert_eq!(count(&dir, crashes), 0, "{signal:?}");
    }
}

#[test]
#[ignore = "needs systemd"]
fn the_unit_in_the_docs_is_valid() {
    let docs = fs::read_to_string(repository().join("docs/contest.md")).unwrap();
    let (_, from_unit) = docs.split_once("```ini\n").unwrap();
    let (unit, _) = from_unit.split_once("```").unwrap();
    let dir = TestDir::new();
    dir.write("botyard.service", unit.replace("/usr/local/bin/botyard", BOTYARD));
    let verified = dir.start("systemd-analyze verify ./botyard.service").finish().succeeded();
    assert!(!verified.stderr.contains("botyard.service"), "{verified:?}");
}
