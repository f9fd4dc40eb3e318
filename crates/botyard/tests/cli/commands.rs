//! The command line's contract: what goes where, under which names, with which exit status.

use crate::harness::{Json, TestDir, assert_contains, repository};

fn field_names(object: &Json) -> String {
    let names: Vec<_> = object.fields().iter().map(|(name, _)| name.as_str()).collect();
    names.join(" ")
}

#[test]
fn a_json_result_has_the_agreed_fields() {
    let result = TestDir::new().json("play ants idle greedy --seed 7");
    assert_eq!(field_names(&result), "game seed steps end digest players ranked_by replay");
    let of_a_player = "seat name rank score tie_break status detail errors";
    assert_eq!(field_names(&result["players"][0]), of_a_player);
    assert_eq!(result["seed"], 7);
    assert_eq!(result["steps"], 500);
    assert_eq!(result["players"][1]["rank"], 1);
}

#[test]
fn the_table_names_the_winner_first() {
    let table = TestDir::new().stdout("play ants idle greedy --seed 7");
    assert!(table.starts_with("greedy wins (ants, seed 7, 500 rounds"), "{table}");
    assert_contains(&table, "rank  name    score  status");
}

#[test]
fn a_printed_map_is_the_one_that_its_seed_plays_on() {
    let dir = TestDir::new();
    for game in dir.json_lines("games") {
        let name = game["game"].text();
        dir.write("m", dir.stdout(&format!("map {name} --seed 9 --players 3")));
        let play = format!("play {name} greedy random greedy --seed 9");
        assert_eq!(dir.json(&format!("{play} --map m")), dir.json(&play));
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
    let dir = TestDir::new();
    for (arguments, message) in cases {
        dir.assert_fails(arguments, 2, message);
    }
}

#[test]
fn games_lists_the_bots_and_the_settings() {
    let text = TestDir::new().stdout("games ants");
    for part in ["champion", "hatch_cost", "20s"] {
        assert_contains(&text, part);
    }
}

#[test]
fn completions_know_the_commands_and_the_games() {
    for shell in ["bash", "zsh", "fish"] {
        let script = TestDir::new().stdout(&format!("completions {shell}"));
        for part in ["verify", "ants", "no-timeout"] {
            assert_contains(&script, part);
        }
    }
}

/// `UPDATE_EXPECT=1 cargo test schemas` writes them again.
#[test]
fn the_schemas_in_the_docs_are_those_of_the_wire_types() {
    for game in TestDir::new().json_lines("games") {
        let folder = repository().join("docs/schemas").join(game["game"].text());
        let schemas = game["schemas"].fields();
        for (name, schema) in schemas {
            let documented = expect_test::expect_file![folder.join(format!("{name}.json"))];
            documented.assert_eq(&format!("{schema:#}\n"));
        }
        assert_eq!(folder.read_dir().unwrap().count(), schemas.len(), "{}", folder.display());
    }
}
