//! No name makes another program play, and every bot of a class keeps a name of its own.

use super::{BRIEF, hive_called, name_in_play, standing_of, zip};
use crate::yard::Yard;

fn write_hive(yard: &Yard, folder: &str, manifest: &str) {
    yard.write(&format!("{folder}/bot.toml"), format!("{manifest}\nrun = 'sh hive.sh'"));
    yard.write(&format!("{folder}/hive.sh"), hive_called("student"));
}

#[test]
fn a_path_that_is_also_something_else_is_refused_and_can_be_named_either_way() {
    for name in
        ["champion", "builtin:idle", "run:touch x", "stdio:touch x", "a=idle", "--no-sandbox"]
    {
        let yard = Yard::new();
        write_hive(&yard, name, "");
        yard.assert_fails(
            &format!("tournament ants '{name}' greedy"),
            2,
            &format!("Write './{name}'"),
        );
        assert!(!yard.path("x").exists());
        assert_eq!(name_in_play(&yard, &format!("'./{name}'")), "student");
    }
    let yard = Yard::new();
    write_hive(&yard, "champion", "");
    yard.assert_fails("play ants champion", 2, "'builtin:champion' for a built-in bot");
    assert_eq!(name_in_play(&yard, "builtin:champion"), "champion");
}

#[test]
fn namesakes_are_told_apart_by_their_folders() {
    let yard = Yard::new();
    write_hive(&yard, "class/ada", "name = 'my-hive'");
    write_hive(&yard, "class/cem", "name = 'Ameisen'");
    yard.write("class/ben.zip", zip(&[("hive/bot.toml", "name = 'my-hive'\nrun = 'test_hive'")]));
    let bots = ["class/ada", "class/ben.zip", "class/cem"];
    let result = yard.json(&format!("tournament ants {} --no-sandbox {BRIEF}", bots.join(" ")));
    assert_eq!(bots.map(|bot| &standing_of(&result, bot)["name"]), ["ada", "ben", "Ameisen"]);
    let result = yard.json("play ants class/ada class/ben.zip --set rounds=1");
    assert_eq!([0, 1].map(|seat| &result["players"][seat]["name"]), ["ada", "ben"]);
}
