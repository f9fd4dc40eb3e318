//! The command line's contract: what goes where, under which names, with which exit status.

use crate::yard::{Yard, assert_contains, repository};

#[test]
fn a_json_result_has_the_agreed_fields() {
    let result = Yard::new().json("play ants idle greedy --seed 7");
    let keys = |value: &serde_json::Value| {
        Vec::from_iter(value.as_object().unwrap().keys().cloned()).join(" ")
    };
    assert_eq!(keys(&result), "game seed steps end digest players replay");
    assert_eq!(keys(&result["players"][0]), "seat name rank score status detail errors");
    assert!(result["seed"] == 7 && result["steps"] == 500 && result["players"][1]["rank"] == 1);
}

#[test]
fn the_table_names_the_winner_first() {
    let table = Yard::new().run("play ants idle greedy --seed 7").succeeded().stdout;
    assert!(table.starts_with("greedy wins (ants, seed 7, 500 rounds"), "{table}");
    assert_contains(&table, "rank  name    score  status");
}

#[test]
fn a_printed_map_is_the_one_that_its_seed_plays_on() {
    let yard = Yard::new();
    for game in yard.json_lines("games") {
        let game = game["game"].as_str().unwrap();
        yard.write("m", yard.run(&format!("map {game} --seed 9 --players 3")).succeeded().stdout);
        let play = format!("play {game} greedy random greedy --seed 9");
        assert_eq!(yard.json(&format!("{play} --map m")), yard.json(&play));
    }
}

#[test]
fn an_unknown_name_is_refused_with_the_valid_ones() {
    let cases = [
        ("play chess idle", "ants"),
        ("bot chess idle", "ants"),
        ("play ants gredy", "unknown bot `gredy`; choose from idle, random, greedy, champion"),
        ("play ants idle --set round=5", "unknown setting `round`; choose from rounds, start_ants"),
        ("play ants idle --set timeout=5", "such as 250ms or 3s"),
        ("play ants run:no-such-program", "cannot run `no-such-program`: it is not installed"),
        ("map ants --players 9", "ants takes 1 to 8 players, not 9"),
        ("host ants idle idle --players 2", "no seat is left"),
    ];
    let yard = Yard::new();
    cases.into_iter().for_each(|(line, message)| yard.assert_fails(line, 2, message));
}

#[test]
fn games_lists_the_bots_and_the_settings() {
    let text = Yard::new().run("games ants").succeeded().stdout;
    ["champion", "hatch_cost", "20s"].into_iter().for_each(|part| assert_contains(&text, part));
}

#[test]
fn completions_know_the_commands_and_the_games() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Yard::new().run(&format!("completions {shell}")).succeeded().stdout;
        ["verify", "ants", "no-timeout"]
            .into_iter()
            .for_each(|part| assert_contains(&script, part));
    }
}

/// `UPDATE_EXPECT=1 cargo test schemas` writes them again.
#[test]
fn the_schemas_in_the_docs_are_those_of_the_wire_types() {
    for game in Yard::new().json_lines("games") {
        let folder = repository().join("docs/schemas").join(game["game"].as_str().unwrap());
        for (name, schema) in game["schemas"].as_object().unwrap() {
            expect_test::expect_file![folder.join(format!("{name}.json"))]
                .assert_eq(&format!("{schema:#}\n"));
        }
    }
}
