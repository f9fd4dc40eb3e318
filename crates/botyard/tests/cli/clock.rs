//! A bot is held to its own time: neither a rival nor the machine can make it late.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::harness::{
    EMPIRE_ROAD, Json, NO_HURRY, TestDir, assert_contains, assert_flawless, assert_status,
    eventually, joined_text, recorded_matches,
};

/// The first round includes starting up, so three rounds are timed.
const FOUR_ROUNDS: &str = "--set rounds=4 --set timeout=200ms --set startup=180s";
const BUSY_RIVAL: &str = "'stdio:test_thinker --busy-threads 4'";
const MISSED_ALL: &str = "missed 3 rounds in a row: no reply within 200ms";

/// A folder whose commands, with all their bots, have to share one core.
fn dir_on_one_core() -> TestDir {
    let mut cores = CpuSet::new();
    cores.set(sched_getcpu());
    sched_setaffinity(None, &cores).unwrap();
    TestDir::new()
}

fn play_against_busy_rival(options: &str) -> Json {
    let bot = format!("'stdio:test_thinker {options}'");
    dir_on_one_core().json(&format!("play ants {bot} {BUSY_RIVAL} {FOUR_ROUNDS}"))
}

/// The processor time that the first seat's bot had used when it was last asked.
fn millis_computed(dir: &TestDir) -> u32 {
    let log = joined_text(&dir.json_lines("transcript m.replay --seat 0"), "log");
    let mut times = log.lines().filter_map(|line| line.strip_prefix("processor time: "));
    times.next_back().unwrap().parse().unwrap()
}

/// A folder with a `stdio` bot.
fn add_bot(dir: &TestDir, name: &str, file: &str, contents: impl AsRef<[u8]>, run: &str) {
    dir.write(&format!("{name}/{file}"), contents);
    dir.write(&format!("{name}/bot.toml"), format!("run = '{run}'\nprotocol = 'stdio'"));
}

#[test]
fn a_busy_rival_makes_no_bot_late() {
    assert_flawless(&play_against_busy_rival("--compute 130"), 0);
}

#[test]
fn a_busy_rival_excuses_no_bot_that_is_slow() {
    for options in ["--compute 300", "--sleep 600", "--sleep 400 --compute 150"] {
        assert_status(&play_against_busy_rival(options), 0, "timeout", MISSED_ALL);
    }
}

#[test]
fn a_bots_own_threads_buy_it_no_time() {
    let result = play_against_busy_rival("--compute 130 --busy-threads 4");
    assert_status(&result, 0, "timeout", MISSED_ALL);
}

#[test]
fn work_in_brief_processes_is_the_bots_own_time() {
    let dir = TestDir::new();
    dir.write("bot.sh", r#"read -r _; echo '["H","H","H"]'; while :; do env true; done"#);
    let result = dir.json(&format!("play ants 'stdio:sh bot.sh' {FOUR_ROUNDS}"));
    assert_status(&result, 0, "timeout", MISSED_ALL);
}

#[test]
fn a_reply_time_is_the_bots_own() {
    let dir = dir_on_one_core();
    let bots = format!("'stdio:test_thinker --compute 200' {BUSY_RIVAL}");
    dir.json(&format!("play ants {bots} --set rounds=2 {NO_HURRY} --replay m.replay"));
    let entries = dir.json_lines("transcript m.replay --seat 0");
    let second_round = entries.iter().find(|entry| entry["title"] == "round 2").unwrap();
    let micros = second_round["reply_micros"].count();
    assert!((100_000..350_000).contains(&micros), "{micros}");
}

#[test]
fn a_bot_at_a_url_of_this_machine_has_its_own_time_too() {
    let dir = dir_on_one_core();
    dir.write("road.json", EMPIRE_ROAD);
    let mut server = dir.start("test_player --compute 130");
    let mut other_work = dir.start_interactive("test_thinker --busy-threads 4");
    other_work.type_in("go\n").unwrap();
    let bots = format!("http://{}/ idle", server.address());
    let flags = "--map road.json --set rounds=2 --set timeout=200ms --set startup=180s";
    assert_flawless(&dir.json(&format!("play empire {bots} {flags}")), 0);
}

#[test]
fn the_time_in_which_botyard_is_suspended_is_no_bots_time() {
    let dir = TestDir::new();
    let script = r#"
        read -r _; echo '["H","H","H"]'
        read -r _; touch asked; read -r _ < go; echo '["H","H","H"]'
        read -r _"#;
    dir.write("bot.sh", script);
    dir.start("mkfifo go").finish().succeeded();
    let flags = "--set rounds=2 --set timeout=3s --set startup=180s --json";
    let play = dir.start(&format!("botyard play ants 'stdio:sh bot.sh' {flags}"));
    eventually("the bot is asked", || dir.path("asked").exists());

    play.signal(Signal::STOP);
    sleep(Duration::from_secs(4));
    play.signal(Signal::CONT);
    // Botyard must have its chance to find that no reply has come.
    sleep(Duration::from_millis(300));
    dir.write("go", "\n");
    assert_flawless(&play.finish().json(), 0);
}

#[test]
fn a_match_on_a_starved_machine_is_void_and_is_played_again() {
    let dir = dir_on_one_core();
    // In the first match the bot gets a seventieth of the core, alone or as a session's group.
    let script = "
        mkdir first-match || exec test_thinker --compute 300
        until [ ! -e /proc/self/autogroup ] || echo 19 > /proc/self/autogroup; do sleep 0.1; done
        exec nice -n 19 test_thinker --compute 300";
    dir.write("bot.sh", script);
    let flags = "--set rounds=2 --set timeout=500ms --set startup=180s --json";
    let output = dir.run(&format!("play ants 'stdio:sh bot.sh' {BUSY_RIVAL} {flags}"));
    let warning = "the match is void, because this machine is too busy: a bot waited over 10s";
    assert_contains(&output.stderr, warning);
    assert_flawless(&output.json(), 0);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_bot_gains_nothing_by_thinking_on_a_rivals_turn() {
    let dir = TestDir::new();
    let bots = "'stdio:test_thinker --busy-threads 2' 'stdio:test_thinker --sleep 1000'";
    let flags = format!("--sandbox --set rounds=4 {NO_HURRY} --replay m.replay");
    assert_flawless(&dir.json(&format!("play ants {bots} {flags}")), 0);
    // Its rival has taken two seconds by then.
    assert!(millis_computed(&dir) < 300);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_bot_pays_for_the_time_by_which_its_threads_put_off_its_pause() {
    let dir = dir_on_one_core();
    let bots = "'stdio:test_thinker --busy-threads 200' 'stdio:test_thinker --sleep 20'";
    let flags = "--set rounds=20 --set timeout=20ms --set startup=180s --replay m.replay";
    let result = dir.json(&format!("play ants {bots} --sandbox {flags}"));
    // Whether the threads put the pause off depends on the kernel.
    assert!(millis_computed(&dir) < 1000 || result["players"][0]["errors"] != 0, "{result}");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_sandboxed_bot_that_wakes_itself_from_its_pause_is_removed() {
    let dir = TestDir::new();
    add_bot(
        &dir,
        "sleepless",
        "hive.py",
        include_str!("../bots/sleepless_hive.py"),
        "python3 hive.py",
    );
    let bots = "sleepless 'stdio:test_thinker --sleep 1000'";
    let result = dir.json(&format!("play ants {bots} --sandbox --set rounds=60 {NO_HURRY}"));
    assert_status(&result, 0, "over-budget", "it kept computing while it was paused");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_check_in_the_sandbox_gives_a_bot_one_core_as_a_tournament_does() {
    let dir = TestDir::new();
    add_bot(&dir, "counter", "bot.sh", "echo cores: $(nproc) >&2", "sh bot.sh");
    let allowed = sched_getaffinity(None).unwrap().count() as usize;
    // Under a quota of less time than the cores have, nothing is pinned.
    let has_quota = std::thread::available_parallelism().unwrap().get() < allowed;
    let expected = format!("cores: {}\n", if has_quota { allowed } else { 1 });
    assert_contains(&dir.run("check ants counter --sandbox").stdout, &expected);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_bot_keeps_its_core_and_its_priority() {
    let dir = dir_on_one_core();
    let script = r#"
        state() { grep Cpus_allowed_list /proc/self/status; nice; }
        [ "$1" ] && { state; exit; }
        [ "$(state)" = "$(taskset -c 0-1023 nice -n 19 sh bot.sh state)" ] || exit 1
        while read -r _; do echo '["H","H","H"]'; done"#;
    add_bot(&dir, "restless", "bot.sh", script, "sh bot.sh");
    assert_flawless(
        &dir.json(&format!("play ants restless --sandbox --set rounds=2 {NO_HURRY}")),
        0,
    );
}

/// An `ao-effect` program that keeps its loop going, and runs `think` for each `Tick`.
fn add_ticking_program(dir: &TestDir, think: &str) {
    let script = r#"while read -r line; do case $line in
        *'"Action":"Tick"'*)
            id=${line#*'"Target":"'}; THINK
            echo '[{"Target":"'${id%%'"'*}'","Action":"Tick"}]' ;;
        *) echo '[]' ;;
    esac; done"#;
    dir.write("bot.sh", script.replace("THINK", think));
}

#[test]
fn an_ao_effect_program_that_answers_each_message_just_in_time_is_soon_removed() {
    let dir = TestDir::new();
    add_ticking_program(&dir, "sleep 0.7");
    let result = dir.json("play ao-effect 'stdio:sh bot.sh' idle");
    let reason =
        "it may think for 500ms in each second of play, and has used up its reserve of 10s";
    assert_status(&result, 0, "over-budget", reason);
    assert!(result["steps"].count() < 60, "{result}");
}

#[test]
fn an_ao_effect_program_that_keeps_up_may_think_for_longer_than_its_reserve() {
    let dir = TestDir::new();
    add_ticking_program(&dir, "sleep 0.05");
    let result = dir.json("play ao-effect 'stdio:sh bot.sh' idle --set duration=55s");
    assert_flawless(&result, 0);
    assert_eq!(result["steps"], 55);
}

#[test]
fn many_jobs_play_under_a_low_limit_on_open_files() {
    let limits = [("-S -n 64", false), ("-n 200", true)];
    for (limit, is_hard) in limits {
        let dir = TestDir::new();
        dir.write("bot.sh", "ulimit -n > limit; exec test_thinker --sleep 500");
        let bots = "a='stdio:sh bot.sh' b='stdio:sh bot.sh'";
        let flags = format!("--games 6 --jobs 12 --set rounds=2 {NO_HURRY} --out cup");
        dir.write("run.sh", format!("ulimit {limit}; botyard tournament ants {bots} {flags}"));
        let output = dir.start("sh run.sh").finish().succeeded();
        assert_eq!(recorded_matches(&dir, "cup").len(), 12);
        assert!(!output.stderr.contains("again"), "{output:?}");
        assert_eq!(output.stderr.contains("allows only 200 open files"), is_hard, "{output:?}");
        let limit_of_bot = fs::read_to_string(dir.path("limit")).unwrap();
        assert!(limit.ends_with(limit_of_bot.trim()), "{limit_of_bot}");
    }
}
