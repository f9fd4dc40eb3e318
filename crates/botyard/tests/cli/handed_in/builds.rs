//! What plays is always built from the sources as they are now.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::bots::{SHORT, hive_called, name_in_play, name_in_tournament};
use crate::harness::{TestDir, zip};

/// Like `make`, it builds only if the source is newer than the output.
const MAKE: &str = "[ ! -e hive.sh ] || [ source.sh -nt hive.sh ] && cp source.sh hive.sh; true";
const MANIFEST: &str = "build = 'sh make.sh'\nrun = 'sh hive.sh'";

/// A folder with a bot called `first`, whose build is this shell script.
fn dir_building_with(script: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", MANIFEST);
    dir.write("bot/make.sh", script);
    dir.write("bot/source.sh", hive_called("first"));
    dir
}

fn make_older(dir: &TestDir, file: &str) {
    let file = File::options().write(true).open(dir.path(file)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
}

#[test]
fn an_edit_after_play_is_what_a_tournament_plays() {
    let dir = dir_building_with(MAKE);
    assert_eq!(name_in_play(&dir, "bot"), "first");
    dir.write("bot/source.sh", hive_called("second"));
    assert_eq!(name_in_tournament(&dir, "bot"), "second");
}

#[test]
fn an_edit_after_a_build_by_hand_is_what_a_tournament_plays() {
    let dir = dir_building_with(MAKE);
    dir.write("bot/hive.sh", hive_called("stale"));
    make_older(&dir, "bot/hive.sh");
    assert_eq!(name_in_tournament(&dir, "bot"), "first");
}

#[test]
fn a_stale_output_in_a_zip_file_is_built_again_although_all_its_times_are_equal() {
    let dir = TestDir::new();
    let stale = hive_called("stale");
    let fresh = hive_called("fresh");
    let files =
        [("bot.toml", MANIFEST), ("make.sh", MAKE), ("hive.sh", &stale), ("source.sh", &fresh)];
    dir.write("bot.zip", zip(&files));
    assert_eq!(name_in_play(&dir, "bot.zip"), "fresh");
}

#[test]
#[ignore = "needs make and a C compiler"]
fn a_stale_binary_is_compiled_again_even_if_it_looks_newer() {
    let dir = TestDir::new();
    let source = |name| {
        let start_hive = format!(r#"execlp("test_hive", "h", "--name={name}", NULL);"#);
        format!("#include <unistd.h>\nint main() {{ {start_hive} }}")
    };
    dir.write("bot/bot.toml", "build = 'make'\nrun = './hive'");
    dir.write("bot/Makefile", "hive: hive.o\n");
    dir.write("bot/hive.c", source("stale"));
    dir.start("make -C bot").finish().succeeded();
    dir.write("bot/hive.c", source("fresh"));
    make_older(&dir, "bot/hive.c");
    assert_eq!(name_in_tournament(&dir, "bot"), "fresh");
}

#[test]
fn a_build_that_rewrites_a_source_still_sees_every_edit() {
    let dir = dir_building_with("sed -i 's/  */ /g' source.sh; cp source.sh hive.sh");
    for name in ["one", "two", "three", "four"] {
        dir.write("bot/source.sh", hive_called(name).replace(' ', "  "));
        assert_eq!(name_in_play(&dir, "bot"), name);
        assert_eq!(name_in_tournament(&dir, "bot"), name);
    }
}

#[test]
fn an_edit_during_a_build_is_built_next_time() {
    let edit_once = "[ -e ../edited ] || { touch ../edited; cp ../edit.sh source.sh; }";
    let slow = format!("cp source.sh ../read; {edit_once}; cp ../read hive.sh");
    let dir = dir_building_with(&format!("[ hive.sh -nt source.sh ] || {{ {slow}; }}"));
    dir.write("edit.sh", hive_called("edited"));
    assert_eq!(name_in_play(&dir, "bot"), "first");
    assert_eq!(name_in_play(&dir, "bot"), "edited");
}

#[test]
fn a_backup_that_is_moved_into_place_is_built_although_it_is_old() {
    let dir = dir_building_with(MAKE);
    dir.write("backup.sh", hive_called("backup"));
    make_older(&dir, "backup.sh");
    assert_eq!(name_in_play(&dir, "bot"), "first");
    std::fs::rename(dir.path("backup.sh"), dir.path("bot/source.sh")).unwrap();
    assert_eq!(name_in_play(&dir, "bot"), "backup");
}

#[test]
fn a_file_that_is_saved_during_a_build_stays_part_of_the_bot() {
    let dir = dir_building_with("cp source.sh hive.sh; [ ! -e ../params ] || mv ../params .");
    dir.write("bot/source.sh", hive_called("x$(cat params)"));
    dir.write("params", "tuned");
    assert_eq!(name_in_play(&dir, "bot"), "xtuned");
    assert_eq!(name_in_tournament(&dir, "bot"), "xtuned");
}

#[test]
fn a_build_folder_of_cmakes_is_not_copied() {
    let dir = dir_building_with("[ ! -e build ] && cp source.sh hive.sh");
    dir.write("bot/build/CMakeCache.txt", "");
    assert_eq!(name_in_tournament(&dir, "bot"), "first");
}

#[test]
fn a_tournaments_folder_inside_the_bot_is_no_part_of_it() {
    let dir = dir_building_with(MAKE);
    let tournament = format!("tournament ants bot idle --no-sandbox {SHORT} --out bot/cup");
    assert_eq!(dir.json(&tournament), dir.json(&tournament));
}

#[test]
fn playing_a_bot_in_place_does_not_change_it_for_its_tournament() {
    let dir = dir_building_with("mkdir -p out; date +%N > out/stamp; cp source.sh hive.sh");
    dir.write("bot/source.sh", format!("date +%N >> debug.log; {}", hive_called("logger")));
    let tournament = format!("tournament ants bot idle --no-sandbox {SHORT} --out cup");
    let result = dir.json(&tournament);
    for _ in 0..2 {
        dir.json("play ants bot --set rounds=2 --replay bot/last.replay");
        assert_eq!(dir.json(&tournament), result);
    }
}

#[test]
fn a_snapshot_is_built_once() {
    let dir = dir_building_with("cp source.sh hive.sh");
    let builds = || {
        let output = dir.run(&format!("tournament ants a=bot b=bot --no-sandbox {SHORT}"));
        output.succeeded().stderr.matches("building bot").count()
    };
    assert_eq!(builds(), 1);
    assert_eq!(builds(), 0);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_build_that_fails_for_want_of_a_network_is_told_that_it_has_none() {
    let fetch = "python3 -c \"import socket; socket.getaddrinfo('packages.invalid', 80)\"";
    let dir = dir_building_with(fetch);
    dir.assert_fails("play ants bot --sandbox", 1, "Builds in the sandbox have no network");
}
