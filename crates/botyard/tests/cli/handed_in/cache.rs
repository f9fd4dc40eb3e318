//! The cache keeps to its limit, and mends itself.

use std::fs;
use std::path::{Path, PathBuf};

use super::bots::{SHORT, assert_all_played_cleanly, hive_called, name_in_tournament};
use crate::harness::{TestDir, run_to_end};

fn files_called(name: &str, folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files_called(name, &path));
        } else if path.ends_with(name) {
            found.push(path);
        }
    }
    found
}

#[test]
fn the_cache_keeps_to_its_limit_but_never_drops_what_is_playing() {
    let dir = TestDir::new();
    let models_cached_after = |bots: &str| {
        let mut command =
            dir.command(&format!("botyard tournament ants {bots} --no-sandbox {SHORT} --json"));
        command.env("BOTYARD_CACHE_SIZE", "3500kB");
        assert_all_played_cleanly(&run_to_end(command).json());
        files_called("model", &dir.path(".cache")).len()
    };
    for number in 0..5 {
        dir.write(&format!("{number}/bot.toml"), "run = 'test_hive'");
        dir.write(&format!("{number}/model"), vec![number; 1_000_000]);
    }
    assert!((1..=3).contains(&models_cached_after("0 1 2 3 4")));
    assert!((1..=3).contains(&models_cached_after("0 idle")));
}

#[test]
fn files_that_a_cleaner_has_taken_from_the_cache_are_copied_again() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "run = 'sh hive.sh'");
    dir.write("bot/hive.sh", hive_called("x$(cat weights)"));
    dir.write("bot/weights", "whole");
    assert_eq!(name_in_tournament(&dir, "bot"), "xwhole");
    let copies = files_called("weights", &dir.path(".cache"));
    assert!(!copies.is_empty());
    for copy in copies {
        fs::remove_file(copy).unwrap();
    }
    assert_eq!(name_in_tournament(&dir, "bot"), "xwhole");
}

#[test]
fn an_edit_that_keeps_a_large_files_size_and_time_is_noticed() {
    let dir = TestDir::new();
    dir.write("bot/bot.toml", "run = 'sh hive.sh'");
    dir.write("bot/hive.sh", hive_called("$(head -c 1 model)"));
    for letter in ["a", "a", "b"] {
        dir.write("bot/model", letter.repeat(1 << 20));
        dir.start("touch -d 2020-01-01 bot/model").finish().succeeded();
        assert_eq!(name_in_tournament(&dir, "bot"), letter);
        assert_eq!(name_in_tournament(&dir, "bot"), letter);
    }
}
