//! `DIR@REV` is the whole bot as it was.

use super::bots::{hive_called, name_in_play};
use crate::harness::{TestDir, assert_contains};

/// Runs `git` once with each of these lines of arguments.
fn git(dir: &TestDir, steps: &[&str]) {
    let options = "-c user.name=n -c user.email=e@x -c protocol.file.allow=always";
    for step in steps {
        dir.start(&format!("git {options} {step}")).finish().succeeded();
    }
}

#[test]
#[ignore = "needs git"]
fn a_revision_names_a_folder_as_it_was() {
    let dir = TestDir::new();
    let write = |name: &str| {
        dir.write("bots/mine/bot.toml", format!("name = '{name}'\nrun = 'test_hive'"));
    };
    write("old");
    git(&dir, &["init", "add bots", "commit -m old"]);
    write("new");
    let result = dir.json("play ants bots/mine bots/mine@HEAD --set rounds=2");
    assert_eq!(result["players"].column("name"), ["new", "old"]);
    dir.assert_fails("play ants bots/mine@nowhere", 2, "bots/mine@nowhere: git:");
}

#[test]
#[ignore = "needs git"]
fn a_revision_has_its_submodules_its_unexported_files_and_what_git_ignores() {
    let dir = TestDir::new();
    dir.write("library/part", "a");
    git(&dir, &["init library", "-C library add .", "-C library commit -m a", "init bot"]);
    dir.write("bot/bot.toml", "run = 'sh hive.sh'");
    dir.write("bot/hive.sh", hive_called("$(cat lib/part table models/weights)"));
    dir.write("bot/table", "b");
    dir.write("bot/models/weights", "c");
    dir.write("bot/.gitattributes", "table export-ignore");
    dir.write("bot/.gitignore", "models");
    git(&dir, &["-C bot submodule add ../library lib", "-C bot add .", "-C bot commit -m one"]);
    dir.write("bot/lib/part", "A");
    git(&dir, &["-C bot/lib commit -am newer"]);
    dir.write("bot/forgotten", "");

    assert_eq!(name_in_play(&dir, "bot"), "Abc");
    assert_eq!(name_in_play(&dir, "bot@HEAD"), "abc");
    let said = dir.run("play ants bot@HEAD --set rounds=1").stderr;
    assert_contains(&said, "as it is now: models/weights");
    assert_contains(&said, "neither tracks nor ignores: forgotten");
}

#[test]
#[ignore = "needs git"]
fn todays_ignored_program_never_plays_for_a_revision() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "run = 'sh out.sh'");
    dir.write("bot/source.sh", hive_called("old"));
    dir.write("bot/.gitignore", "out.sh");
    git(&dir, &["init bot", "-C bot add .", "-C bot commit -m unbuilt"]);
    let build = "build = 'sh -c \"[ out.sh -nt source.sh ] || cp source.sh out.sh\"'";
    dir.write("bot/bot.toml", format!("{build}\nrun = 'sh out.sh'"));
    git(&dir, &["-C bot commit -am built"]);
    dir.write("bot/out.sh", hive_called("new"));

    assert_eq!(name_in_play(&dir, "bot@HEAD"), "old");
    dir.assert_fails("play ants bot@HEAD~1", 2, "git ignores out.sh");
}

#[test]
#[ignore = "needs git"]
fn a_generated_file_that_was_committed_before_its_source_is_made_again() {
    let dir = TestDir::new();
    let build = "build = 'sh -c \"[ ! source -nt table ] || cp source table\"'";
    dir.write("repo/bot/bot.toml", format!("{build}\nrun = 'sh hive.sh'"));
    dir.write("repo/bot/hive.sh", hive_called("$(cat table)"));
    dir.write("repo/bot/source", "stale");
    dir.write("repo/bot/table", "stale");
    git(&dir, &["init repo", "-C repo add .", "-C repo commit -m one"]);
    dir.write("repo/bot/source", "fresh");
    git(&dir, &["-C repo commit -am two"]);
    assert_eq!(name_in_play(&dir, "repo/bot@HEAD"), "fresh");
}

#[test]
#[ignore = "needs git"]
fn a_revision_has_the_linked_code_of_its_time_and_none_of_todays_build_folder() {
    let dir = TestDir::new();
    dir.write("repo/shared/name", "then");
    dir.write("repo/bot/bot.toml", "run = 'sh hive.sh'");
    dir.write("repo/bot/hive.sh", hive_called("$(cat lib/name build/Makefile)"));
    dir.write("repo/.gitignore", "build");
    std::os::unix::fs::symlink("../shared", dir.path("repo/bot/lib")).unwrap();
    git(&dir, &["init repo", "-C repo add .", "-C repo commit -m one"]);
    dir.write("repo/shared/name", "now");
    dir.write("repo/bot/build/Makefile", "leak");
    assert_eq!(name_in_play(&dir, "repo/bot@HEAD"), "then");
    let said = dir.run("play ants repo/bot@HEAD --set rounds=1").stderr;
    assert_contains(&said, "built from today's sources: build");
}
