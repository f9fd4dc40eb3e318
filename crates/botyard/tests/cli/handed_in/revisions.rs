//! `DIR@REV` is the whole bot as it was.

use super::{hive_called, name_in_play};
use crate::yard::{Yard, assert_contains};

fn git(yard: &Yard, steps: &[&str]) {
    let options = "-c user.name=n -c user.email=e@x -c protocol.file.allow=always";
    for step in steps {
        yard.start(&format!("git {options} {step}")).finish().succeeded();
    }
}

#[test]
#[ignore = "needs git"]
fn a_revision_names_a_folder_as_it_was() {
    let yard = Yard::new();
    let write = |name: &str| {
        yard.write("bots/mine/bot.toml", format!("name = '{name}'\nrun = 'test_hive'"));
    };
    write("old");
    git(&yard, &["init", "add bots", "commit -m old"]);
    write("new");
    let result = yard.json("play ants bots/mine bots/mine@HEAD --set rounds=2");
    assert_eq!([0, 1].map(|seat| &result["players"][seat]["name"]), ["new", "old"]);
    yard.assert_fails("play ants bots/mine@nowhere", 2, "bots/mine@nowhere: git:");
}

#[test]
#[ignore = "needs git"]
fn a_revision_has_its_submodules_its_unexported_files_and_what_git_ignores() {
    let yard = Yard::new();
    yard.write("library/part", "a");
    git(&yard, &["init library", "-C library add .", "-C library commit -m a", "init bot"]);
    yard.write("bot/bot.toml", "run = 'sh hive.sh'");
    yard.write("bot/hive.sh", hive_called("$(cat lib/part table models/weights)"));
    yard.write("bot/table", "b");
    yard.write("bot/models/weights", "c");
    yard.write("bot/.gitattributes", "table export-ignore");
    yard.write("bot/.gitignore", "models");
    git(&yard, &["-C bot submodule add ../library lib", "-C bot add .", "-C bot commit -m one"]);
    yard.write("bot/lib/part", "A");
    git(&yard, &["-C bot/lib commit -am newer"]);
    yard.write("bot/forgotten", "");

    assert_eq!(name_in_play(&yard, "bot"), "Abc");
    assert_eq!(name_in_play(&yard, "bot@HEAD"), "abc");
    let said = yard.run("play ants bot@HEAD --set rounds=1").stderr;
    assert_contains(&said, "as it is now: models/weights");
    assert_contains(&said, "neither tracks nor ignores: forgotten");
}

#[test]
#[ignore = "needs git"]
fn todays_ignored_program_never_plays_for_a_revision() {
    let yard = Yard::new();
    yard.write("bot/bot.toml", "run = 'sh out.sh'");
    yard.write("bot/source.sh", hive_called("old"));
    yard.write("bot/.gitignore", "out.sh");
    git(&yard, &["init bot", "-C bot add .", "-C bot commit -m unbuilt"]);
    let build = "build = 'sh -c \"[ out.sh -nt source.sh ] || cp source.sh out.sh\"'";
    yard.write("bot/bot.toml", format!("{build}\nrun = 'sh out.sh'"));
    git(&yard, &["-C bot commit -am built"]);
    yard.write("bot/out.sh", hive_called("new"));

    assert_eq!(name_in_play(&yard, "bot@HEAD"), "old");
    yard.assert_fails("play ants bot@HEAD~1", 2, "git ignores out.sh");
}

#[test]
#[ignore = "needs git"]
fn a_generated_file_that_was_committed_before_its_source_is_made_again() {
    let yard = Yard::new();
    let build = "build = 'sh -c \"[ ! source -nt table ] || cp source table\"'";
    yard.write("repo/bot/bot.toml", format!("{build}\nrun = 'sh hive.sh'"));
    yard.write("repo/bot/hive.sh", hive_called("$(cat table)"));
    yard.write("repo/bot/source", "stale");
    yard.write("repo/bot/table", "stale");
    git(&yard, &["init repo", "-C repo add .", "-C repo commit -m one"]);
    yard.write("repo/bot/source", "fresh");
    git(&yard, &["-C repo commit -am two"]);
    assert_eq!(name_in_play(&yard, "repo/bot@HEAD"), "fresh");
}

#[test]
#[ignore = "needs git"]
fn a_revision_has_the_linked_code_of_its_time_and_none_of_todays_build_folder() {
    let yard = Yard::new();
    yard.write("repo/shared/name", "then");
    yard.write("repo/bot/bot.toml", "run = 'sh hive.sh'");
    yard.write("repo/bot/hive.sh", hive_called("$(cat lib/name build/Makefile)"));
    yard.write("repo/.gitignore", "build");
    std::os::unix::fs::symlink("../shared", yard.path("repo/bot/lib")).unwrap();
    git(&yard, &["init repo", "-C repo add .", "-C repo commit -m one"]);
    yard.write("repo/shared/name", "now");
    yard.write("repo/bot/build/Makefile", "leak");
    assert_eq!(name_in_play(&yard, "repo/bot@HEAD"), "then");
    let said = yard.run("play ants repo/bot@HEAD --set rounds=1").stderr;
    assert_contains(&said, "built from today's sources: build");
}
