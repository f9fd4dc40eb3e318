//! What the machine lacks or loses never ranks a bot.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{BRIEF, assert_all_played_cleanly, hive_called};
use crate::yard::{BOTYARD, Outcome, Running, Yard, assert_contains, eventually};

/// With nothing on PATH but `sh` and what lies in the yard's `bin`.
fn run_without_toolchains(yard: &Yard, arguments: &str) -> Outcome {
    fs::create_dir_all(yard.path("bin")).unwrap();
    if !yard.path("bin/sh").exists() {
        symlink("/bin/sh", yard.path("bin/sh")).unwrap();
    }
    let mut command = yard.command(&format!("'{BOTYARD}' {arguments}"));
    command.env("PATH", yard.path("bin"));
    Running::new(command).finish()
}

#[track_caller]
fn assert_rates_nothing(outcome: &Outcome, cause: &str) {
    assert_contains(&outcome.stderr, cause);
    assert_eq!((outcome.code, &*outcome.stdout), (Some(1), ""), "{outcome:?}");
}

#[test]
fn a_missing_toolchain_is_reported_and_nothing_is_rated() {
    let yard = Yard::new();
    yard.write("runs/bot.toml", "run = 'node main.js'");
    yard.write("builds/bot.toml", "build = 'node make.js'\nrun = './bot'");
    yard.write("recognised/main.js", "");
    yard.write("script/bot.toml", "run = 'sh -c \"node main.js\"'");
    yard.write("build-script/bot.toml", "build = 'sh -c \"node make.js\"'\nrun = './bot'");
    for bot in ["runs", "builds", "recognised", "script", "build-script"] {
        for command in
            ["tournament ants idle --no-sandbox", "compare ants idle", "play ants", "check ants"]
        {
            let outcome = run_without_toolchains(&yard, &format!("{command} {bot}"));
            assert_rates_nothing(&outcome, "`node` is not installed on this machine");
        }
    }
}

#[test]
fn a_broken_toolchain_is_told_from_a_broken_bot() {
    let yard = Yard::new();
    yard.write("bot/main.js", "");
    let tournament = |node: &str| {
        yard.write("bin/node", format!("#!/bin/sh\n{node}"));
        fs::set_permissions(yard.path("bin/node"), fs::Permissions::from_mode(0o755)).unwrap();
        run_without_toolchains(
            &yard,
            &format!("tournament ants bot idle greedy --no-sandbox {BRIEF}"),
        )
    };
    assert_rates_nothing(&tournament("echo no libnode.so; exit 1"), "toolchain does not work");
    let said = tournament("[ \"$1\" = --version ]").succeeded().stderr;
    assert_contains(&said, "bot could not play, and ranks last");
}

#[test]
fn a_cache_that_cannot_be_written_rates_nothing() {
    let yard = Yard::new();
    yard.write("bot/bot.toml", "run = 'test_hive'");
    yard.write("bot/model", vec![1; 1 << 20]);
    let tournament = format!("botyard tournament ants bot idle greedy --no-sandbox {BRIEF}");
    let full = yard.start(&format!("sh -c \"trap '' XFSZ; ulimit -f 100; {tournament}\"")).finish();
    assert_rates_nothing(&full, "cannot use the cache");
    assert_all_played_cleanly(
        &yard.start(&format!("{tournament} --json")).finish().json_lines()[0],
    );
}

#[test]
fn too_few_file_descriptors_rank_no_bot_last() {
    let yard = Yard::new();
    yard.write("bot/bot.toml", "build = 'cp source.sh hive.sh'\nrun = 'sh hive.sh'");
    let mut has_played = false;
    for limit in 8..40 {
        // Each try is of a new bot, so that the cache does not spare it the work.
        yard.write("bot/source.sh", hive_called(&format!("v{limit}")));
        let tournament =
            format!("botyard tournament ants bot idle --no-sandbox {BRIEF} --jobs 1 --json");
        let outcome = yard.start(&format!("sh -c 'ulimit -n {limit}; {tournament}'")).finish();
        assert!(!outcome.stderr.contains("ranks last"), "{limit}: {outcome:?}");
        if outcome.code == Some(0) {
            assert_all_played_cleanly(&outcome.json_lines()[0]);
            has_played = true;
            break;
        }
        assert_eq!(outcome.code, Some(1), "{limit}: {outcome:?}");
    }
    assert!(has_played);
}

#[test]
fn a_match_that_loses_its_files_to_a_deleted_cache_is_played_again() {
    let yard = Yard::new();
    let [starts, go] = ["starts", "go"].map(|name| yard.path(name).display().to_string());
    // Its third start waits until the cache is gone, and then finds no file to run.
    let wait =
        format!("[ $(wc -l < '{starts}') != 3 ] || until [ -e '{go}' ]; do sleep 0.01; done");
    yard.write("bot/bot.toml", "build = 'cp source.sh hive.sh'\nrun = 'sh start.sh'");
    yard.write("bot/start.sh", format!("echo >> '{starts}'; {wait}; exec sh hive.sh"));
    yard.write("bot/source.sh", hive_called("patient"));
    yard.write("starts", "");
    let flags = "--no-sandbox --games 2 --set rounds=2 --jobs 1 --json";
    let running = yard.start(&format!("botyard tournament ants bot idle {flags}"));
    eventually("it has started thrice", || yard.read("starts").lines().count() == 3);
    fs::remove_dir_all(yard.path(".cache")).unwrap();
    yard.write("go", "");
    let outcome = running.finish();
    assert_contains(&outcome.stderr, "again: the bot's copy in Botyard's cache was deleted");
    assert_all_played_cleanly(&outcome.json_lines()[0]);
}

#[test]
fn a_tournament_can_go_on_without_a_bot_that_this_machine_cannot_run() {
    let yard = Yard::new();
    yard.write("my bot/main.js", "");
    let tournament = format!("tournament ants 'my bot/' idle greedy --no-sandbox {BRIEF} --json");
    assert_rates_nothing(&run_without_toolchains(&yard, &tournament), "add: --without 'my bot'");
    let outcome = run_without_toolchains(&yard, &format!("{tournament} --without 'my bot'"));
    assert_eq!(outcome.json_lines()[0]["standings"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "needs a C compiler"]
fn a_compiler_without_its_assembler_is_a_broken_toolchain() {
    let yard = Yard::new();
    yard.write("bot.c", "int main() {}");
    yard.write("bin/cc", "#!/bin/sh\nexec /usr/bin/gcc \"$@\"");
    fs::set_permissions(yard.path("bin/cc"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_rates_nothing(
        &run_without_toolchains(&yard, "play ants bot.c"),
        "toolchain does not work",
    );
}
