//! No name makes another program play, and every bot of a class keeps a name of its own.

use super::bots::{SHORT, hive_called, name_in_play, standing_of};
use crate::harness::{TestDir, zip};

fn write_hive(dir: &TestDir, folder: &str, manifest: &str) {
    dir.write(&format!("{folder}/bot.toml"), format!("{manifest}\nrun = 'sh hive.sh'"));
    dir.write(&format!("{folder}/hive.sh"), hive_called("student"));
}

#[test]
fn a_path_that_is_also_something_else_is_refused_and_can_be_named_either_way() {
    let names =
        ["champion", "builtin:idle", "run:touch x", "stdio:touch x", "a=idle", "--no-sandbox"];
    for name in names {
        let dir = TestDir::new();
        write_hive(&dir, name, "");
        let advice = format!("Write {} for", shell_words::quote(&format!("./{name}")));
        dir.assert_fails(&format!("tournament ants '{name}' greedy"), 2, &advice);
        assert!(!dir.path("x").exists());
        assert_eq!(name_in_play(&dir, &format!("'./{name}'")), "student");
    }
    let dir = TestDir::new();
    write_hive(&dir, "champion", "");
    dir.assert_fails("play ants champion", 2, "and builtin:champion for a built-in bot");
    assert_eq!(name_in_play(&dir, "builtin:champion"), "champion");
}

#[test]
fn namesakes_are_told_apart_by_their_folders() {
    let dir = TestDir::new();
    write_hive(&dir, "class/ada", "name = 'my-hive'");
    write_hive(&dir, "class/cem", "name = 'Ameisen'");
    dir.write("class/ben.zip", zip(&[("hive/bot.toml", "name = 'my-hive'\nrun = 'test_hive'")]));
    let bots = ["class/ada", "class/ben.zip", "class/cem"];
    let result = dir.json(&format!("tournament ants {} --no-sandbox {SHORT}", bots.join(" ")));
    assert_eq!(bots.map(|bot| standing_of(&result, bot)["name"].text()), ["ada", "ben", "Ameisen"]);
    let result = dir.json("play ants class/ada class/ben.zip --set rounds=1");
    assert_eq!(result["players"].column("name"), ["ada", "ben"]);
}
