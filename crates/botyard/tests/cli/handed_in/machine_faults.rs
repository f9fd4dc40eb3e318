//! What the machine lacks or loses never ranks a bot.

use std::fs;
use std::os::unix::fs::symlink;

use super::bots::{SHORT, assert_all_played_cleanly, hive_called};
use crate::harness::{
    BOTYARD, CommandOutput, Gate, NO_HURRY, TestDir, assert_contains, run_to_end,
};

/// Runs `botyard` with nothing on PATH but `sh` and what the test has put in `bin`.
fn run_without_toolchains(dir: &TestDir, arguments: &str) -> CommandOutput {
    fs::create_dir_all(dir.path("bin")).unwrap();
    if !dir.path("bin/sh").exists() {
        symlink("/bin/sh", dir.path("bin/sh")).unwrap();
    }
    let mut command = dir.command(&format!("'{BOTYARD}' {arguments}"));
    command.env("PATH", dir.path("bin"));
    run_to_end(command)
}

#[track_caller]
fn assert_rates_nothing(output: &CommandOutput, cause: &str) {
    output.assert_failed(1, cause);
}

#[test]
fn a_missing_toolchain_is_reported_and_nothing_is_rated() {
    let dir = TestDir::new();
    dir.write("runs/bot.toml", "run = 'node main.js'");
    dir.write("builds/bot.toml", "build = 'node make.js'\nrun = './bot'");
    dir.write("recognised/main.js", "");
    dir.write("script/bot.toml", "run = 'sh -c \"node main.js\"'");
    dir.write("build-script/bot.toml", "build = 'sh -c \"node make.js\"'\nrun = './bot'");
    let commands =
        ["tournament ants idle --no-sandbox", "compare ants idle", "play ants", "check ants"];
    for bot in ["runs", "builds", "recognised", "script", "build-script"] {
        for command in commands {
            let output = run_without_toolchains(&dir, &format!("{command} {bot}"));
            assert_rates_nothing(&output, "`node` is not installed on this machine");
        }
    }
}

#[test]
fn a_broken_toolchain_is_told_from_a_broken_bot() {
    let dir = TestDir::new();
    dir.write("bot/main.js", "");
    let tournament = |node: &str| {
        dir.write_executable("bin/node", &format!("#!/bin/sh\n{node}"));
        let arguments = format!("tournament ants bot idle greedy --no-sandbox {SHORT}");
        run_without_toolchains(&dir, &arguments)
    };
    assert_rates_nothing(&tournament("echo no libnode.so; exit 1"), "toolchain does not work");
    let said = tournament("[ \"$1\" = --version ]").succeeded().stderr;
    assert_contains(&said, "bot could not play, and ranks last");
}

#[test]
fn a_cache_that_cannot_be_written_rates_nothing() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "run = 'test_hive'");
    dir.write("bot/model", vec![1; 1 << 20]);
    let tournament = format!("botyard tournament ants bot idle greedy --no-sandbox {SHORT}");
    let full = dir.start(&format!("sh -c \"trap '' XFSZ; ulimit -f 100; {tournament}\"")).finish();
    assert_rates_nothing(&full, "cannot use the cache");
    let with_room = dir.start(&format!("{tournament} --json")).finish();
    assert_all_played_cleanly(&with_room.json());
}

#[test]
fn too_few_file_descriptors_rank_no_bot_last() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "build = 'cp source.sh hive.sh'\nrun = 'sh hive.sh'");
    for limit in 8..40 {
        // Each try is of a new bot, so that the cache does not spare it the work.
        dir.write("bot/source.sh", hive_called(&format!("v{limit}")));
        let tournament =
            format!("botyard tournament ants bot idle --no-sandbox {SHORT} --jobs 1 --json");
        let output = dir.start(&format!("sh -c 'ulimit -n {limit}; {tournament}'")).finish();
        assert!(!output.stderr.contains("ranks last"), "{limit}: {output:?}");
        if output.code == Some(0) {
            assert_all_played_cleanly(&output.json());
            return;
        }
        assert_eq!(output.code, Some(1), "{limit}: {output:?}");
    }
    panic!("no limit was high enough to play");
}

#[test]
fn a_match_that_loses_its_files_to_a_deleted_cache_is_played_again() {
    let dir = TestDir::new();
    let mut gate = Gate::new(&dir);
    dir.write("bot/bot.toml", "build = 'cp source.sh hive.sh'\nrun = 'sh start.sh'");
    dir.write("bot/start.sh", gate.script("sh hive.sh"));
    dir.write("bot/source.sh", hive_called("patient"));
    let flags = format!("--no-sandbox --games 2 --set rounds=2 {NO_HURRY} --jobs 1 --json");
    let running = dir.start(&format!("botyard tournament ants bot idle {flags}"));
    // Its third start waits until the cache is gone, and then finds no file to run.
    gate.allow(2);
    gate.wait_until_holding();
    fs::remove_dir_all(dir.path(".cache")).unwrap();
    gate.open();
    let output = running.finish();
    assert_contains(&output.stderr, "again: the bot's copy in Botyard's cache was deleted");
    assert_all_played_cleanly(&output.json());
}

#[test]
fn a_tournament_can_go_on_without_a_bot_that_this_machine_cannot_run() {
    let dir = TestDir::new();
    dir.write("my bot/main.js", "");
    let tournament = format!("tournament ants 'my bot/' idle greedy --no-sandbox {SHORT} --json");
    assert_rates_nothing(&run_without_toolchains(&dir, &tournament), "add: --without 'my bot'");
    let output = run_without_toolchains(&dir, &format!("{tournament} --without 'my bot'"));
    assert_eq!(output.json()["standings"].items().len(), 2);
}

#[test]
#[ignore = "needs a C compiler"]
fn a_compiler_without_its_assembler_is_a_broken_toolchain() {
    let dir = TestDir::new();
    dir.write("bot.c", "int main() {}");
    dir.write_executable("bin/cc", "#!/bin/sh\nexec /usr/bin/gcc \"$@\"");
    let output = run_without_toolchains(&dir, "play ants bot.c");
    assert_rates_nothing(&output, "toolchain does not work");
}
