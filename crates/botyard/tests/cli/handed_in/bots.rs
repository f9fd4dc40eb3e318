//! Small bots to hand in, and ways to see which one played.

use crate::harness::{Json, NO_HURRY, TestDir};

/// The flags of a tournament that only has to show who plays. No bot is late in it.
pub const SHORT: &str = "--games 1 --set rounds=2 --set timeout=60s --set startup=180s";

/// A shell script for a hive that registers under this name, and so shows which version plays.
pub fn hive_called(name: &str) -> String {
    format!("exec test_hive --name {name}\n")
}

pub fn name_in_play(dir: &TestDir, bot: &str) -> String {
    let result = dir.json(&format!("play ants {bot} --set rounds=2 {NO_HURRY}"));
    result["players"][0]["name"].text().to_owned()
}

pub fn name_in_tournament(dir: &TestDir, bot: &str) -> String {
    let result = dir.json(&format!("tournament ants {bot} idle --no-sandbox {SHORT}"));
    let row = standing_of(&result, bot);
    assert!(row["withdrawn"].is_null(), "{result}");
    row["name"].text().to_owned()
}

/// A bot's row in a tournament's standings. `bot` is the spec that it was named by.
#[track_caller]
pub fn standing_of<'a>(result: &'a Json, bot: &str) -> &'a Json {
    let mut rows = result["standings"].items().iter();
    rows.find(|row| row["bot"] == bot).unwrap_or_else(|| panic!("no {bot} in {result}"))
}

#[track_caller]
pub fn assert_all_played_cleanly(result: &Json) {
    for row in result["standings"].items() {
        assert!(row["withdrawn"].is_null(), "{result}");
        assert_eq!(row["faults"], 0, "{result}");
        assert_eq!(row["errors"], 0, "{result}");
    }
    assert_eq!(result["unplayed"], 0);
}
