//! What plays is always built from the sources as they are now.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::{BRIEF, hive_called, name_in_play, name_in_tournament, zip};
use crate::yard::Yard;

/// Like `make`, it builds only if the source is newer than the output.
const MAKE: &str = "[ ! -e hive.sh ] || [ source.sh -nt hive.sh ] && cp source.sh hive.sh; true";
const MANIFEST: &str = "build = 'sh make.sh'\nrun = 'sh hive.sh'";

fn yard_building_with(script: &str) -> Yard {
    let yard = Yard::new();
    yard.write("bot/bot.toml", MANIFEST);
    yard.write("bot/make.sh", script);
    yard.write("bot/source.sh", hive_called("first"));
    yard
}

fn make_older(yard: &Yard, file: &str) {
    let file = File::options().write(true).open(yard.path(file)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
}

#[test]
fn an_edit_after_play_is_what_a_tournament_plays() {
    let yard = yard_building_with(MAKE);
    assert_eq!(name_in_play(&yard, "bot"), "first");
    yard.write("bot/source.sh", hive_called("second"));
    assert_eq!(name_in_tournament(&yard, "bot"), "second");
}

#[test]
fn an_edit_after_a_build_by_hand_is_what_a_tournament_plays() {
    let yard = yard_building_with(MAKE);
    yard.write("bot/hive.sh", hive_called("stale"));
    make_older(&yard, "bot/hive.sh");
    assert_eq!(name_in_tournament(&yard, "bot"), "first");
}

#[test]
fn a_stale_output_in_a_zip_file_is_built_again_although_all_its_times_are_equal() {
    let yard = Yard::new();
    let [stale, fresh] = ["stale", "fresh"].map(hive_called);
    let files =
        [("bot.toml", MANIFEST), ("make.sh", MAKE), ("hive.sh", &stale), ("source.sh", &fresh)];
    yard.write("bot.zip", zip(&files));
    assert_eq!(name_in_play(&yard, "bot.zip"), "fresh");
}

#[test]
#[ignore = "needs make and a C compiler"]
fn a_stale_binary_is_compiled_again_even_if_it_looks_newer() {
    let yard = Yard::new();
    let source = |name| {
        format!(
            "#include <unistd.h>\nint main() {{ execlp(\"test_hive\", \"h\", \"--name={name}\", NULL); }}"
        )
    };
    yard.write("bot/bot.toml", "build = 'make'\nrun = './hive'");
    yard.write("bot/Makefile", "hive: hive.o\n");
    yard.write("bot/hive.c", source("stale"));
    yard.start("make -C bot").finish().succeeded();
    yard.write("bot/hive.c", source("fresh"));
    make_older(&yard, "bot/hive.c");
    assert_eq!(name_in_tournament(&yard, "bot"), "fresh");
}

#[test]
fn a_build_that_rewrites_a_source_still_sees_every_edit() {
    let yard = yard_building_with("sed -i 's/  */ /g' source.sh; cp source.sh hive.sh");
    for name in ["one", "two", "three", "four"] {
        yard.write("bot/source.sh", hive_called(name).replace(' ', "  "));
        assert_eq!(name_in_play(&yard, "bot"), name);
        assert_eq!(name_in_tournament(&yard, "bot"), name);
    }
}

#[test]
fn an_edit_during_a_build_is_built_next_time() {
    let edit_once = "[ -e ../edited ] || { touch ../edited; cp ../edit.sh source.sh; }";
    let slow = format!("cp source.sh ../read; {edit_once}; cp ../read hive.sh");
    let yard = yard_building_with(&format!("[ hive.sh -nt source.sh ] || {{ {slow}; }}"));
    yard.write("edit.sh", hive_called("edited"));
    assert_eq!(name_in_play(&yard, "bot"), "first");
    assert_eq!(name_in_play(&yard, "bot"), "edited");
}

#[test]
fn a_backup_that_is_moved_into_place_is_built_although_it_is_old() {
    let yard = yard_building_with(MAKE);
    yard.write("backup.sh", hive_called("backup"));
    make_older(&yard, "backup.sh");
    assert_eq!(name_in_play(&yard, "bot"), "first");
    std::fs::rename(yard.path("backup.sh"), yard.path("bot/source.sh")).unwrap();
    assert_eq!(name_in_play(&yard, "bot"), "backup");
}

#[test]
fn a_file_that_is_saved_during_a_build_stays_part_of_the_bot() {
    let yard = yard_building_with("cp source.sh hive.sh; [ ! -e ../params ] || mv ../params .");
    yard.write("bot/source.sh", hive_called("x$(cat params)"));
    yard.write("params", "tuned");
    assert_eq!(name_in_play(&yard, "bot"), "xtuned");
    assert_eq!(name_in_tournament(&yard, "bot"), "xtuned");
}

#[test]
fn a_build_folder_of_cmakes_is_not_copied() {
    let yard = yard_building_with("[ ! -e build ] && cp source.sh hive.sh");
    yard.write("bot/build/CMakeCache.txt", "");
    assert_eq!(name_in_tournament(&yard, "bot"), "first");
}

#[test]
fn a_tournaments_folder_inside_the_bot_is_no_part_of_it() {
    let yard = yard_building_with(MAKE);
    let tournament = format!("tournament ants bot idle --no-sandbox {BRIEF} --out bot/cup");
    assert_eq!(yard.json(&tournament), yard.json(&tournament));
}

#[test]
fn playing_a_bot_in_place_does_not_change_it_for_its_tournament() {
    let yard = yard_building_with("mkdir -p out; date +%N > out/stamp; cp source.sh hive.sh");
    yard.write("bot/source.sh", format!("date +%N >> debug.log; {}", hive_called("logger")));
    let tournament = format!("tournament ants bot idle --no-sandbox {BRIEF} --out cup");
    let result = yard.json(&tournament);
    for _ in 0..2 {
        yard.json("play ants bot --set rounds=2 --replay bot/last.replay");
        assert_eq!(yard.json(&tournament), result);
    }
}

#[test]
fn a_snapshot_is_built_once() {
    let yard = yard_building_with("cp source.sh hive.sh");
    let builds = || {
        let outcome = yard.run(&format!("tournament ants a=bot b=bot --no-sandbox {BRIEF}"));
        outcome.succeeded().stderr.matches("building bot").count()
    };
    assert_eq!([builds(), builds()], [1, 0]);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_build_that_fails_for_want_of_a_network_is_told_that_it_has_none() {
    let fetch = "python3 -c \"import socket; socket.getaddrinfo('packages.invalid', 80)\"";
    let yard = yard_building_with(fetch);
    yard.assert_fails("play ants bot --sandbox", 1, "Builds in the sandbox have no network");
}
