//! The cache keeps to its limit, and mends itself.

use std::fs;
use std::path::{Path, PathBuf};

use super::{BRIEF, assert_all_played_cleanly, hive_called, name_in_tournament};
use crate::yard::{Running, Yard};

fn files_called(name: &str, folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| match path.is_dir() {
        true => files_called(name, &path),
        false => Vec::from_iter(path.ends_with(name).then_some(path)),
    };
    paths.flat_map(below).collect()
}

#[test]
fn the_cache_keeps_to_its_limit_but_never_drops_what_is_playing() {
    let yard = Yard::new();
    let tournament = |bots: &str| {
        let mut command =
            yard.command(&format!("botyard tournament ants {bots} --no-sandbox {BRIEF} --json"));
        command.env("BOTYARD_CACHE_SIZE", "3500kB");
        assert_all_played_cleanly(&Running::new(command).finish().json_lines()[0]);
        files_called("model", &yard.path(".cache")).len()
    };
    for number in 0..5 {
        yard.write(&format!("{number}/bot.toml"), "run = 'test_hive'");
        yard.write(&format!("{number}/model"), vec![number; 1_000_000]);
    }
    assert!((1..=3).contains(&tournament("0 1 2 3 4")));
    assert!((1..=3).contains(&tournament("0 idle")));
}

#[test]
fn files_that_a_cleaner_has_taken_from_the_cache_are_copied_again() {
    let yard = Yard::new();
    yard.write("bot/bot.toml", "run = 'sh hive.sh'");
    yard.write("bot/hive.sh", hive_called("x$(cat weights)"));
    yard.write("bot/weights", "whole");
    assert_eq!(name_in_tournament(&yard, "bot"), "xwhole");
    for copy in files_called("weights", &yard.path(".cache")) {
        fs::remove_file(copy).unwrap();
    }
    assert_eq!(name_in_tournament(&yard, "bot"), "xwhole");
}

#[test]
fn an_edit_that_keeps_a_large_files_size_and_time_is_noticed() {
    let yard = Yard::new();
    yard.write("bot/bot.toml", "run = 'sh hive.sh'");
    yard.write("bot/hive.sh", hive_called("$(head -c 1 model)"));
    for letter in ["a", "a", "b"] {
        yard.write("bot/model", letter.repeat(1 << 20));
        yard.start("touch -d 2020-01-01 bot/model").finish().succeeded();
        assert_eq!(name_in_tournament(&yard, "bot"), letter);
        assert_eq!(name_in_tournament(&yard, "bot"), letter);
    }
}
