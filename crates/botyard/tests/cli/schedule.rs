//! That neither the order of the arguments, nor a seat, a map or a repeat decides a ranking.

use std::fs;

use serde_json::json;

use crate::harness::{Json, TestDir, assert_contains, digests, repository};

#[test]
fn three_champions_are_rated_alike_beside_a_bot_that_only_its_neighbours_can_rob() {
    let bots = "idle a=champion b=champion c=champion";
    let result =
        TestDir::new().json(&format!("tournament empire {bots} --seats 4 --games 60 --seed 5"));
    assert_eq!(result["matches"], 240);
    let champions = &result["standings"].items()[..3];
    let common = champions.iter().map(|row| row["rating"].number()).sum::<f64>() / 3.0;
    for row in champions {
        assert!((row["rating"].number() - common).abs() < 50.0, "{result}");
    }
}

#[test]
fn the_order_of_the_arguments_changes_no_match() {
    let formats = ["round-robin --seats 4", "gauntlet --seats 3", "swiss", "knockout"];
    for format in formats {
        let dir = TestDir::new();
        let flags = format!("--format {format} --games 1 --set rounds=8 --seed 2");
        let one = dir.json(&format!(
            "tournament empire greedy a=idle b=idle c=idle random {flags} --out one"
        ));
        let other = dir.json(&format!(
            "tournament empire greedy random c=idle b=idle a=idle {flags} --out other"
        ));
        let sorted_digests = |folder| {
            let mut digests = Vec::from_iter(digests(&dir, folder).into_values());
            digests.sort();
            digests
        };
        assert_eq!(sorted_digests("one"), sorted_digests("other"), "{format}");
        for row in one["standings"].items() {
            assert!(other["standings"].items().contains(row), "{format}: {one} {other}");
        }
    }
}

#[test]
fn equal_bots_get_equal_results_from_a_gauntlet() {
    let bots = "random a=greedy b=greedy c=greedy";
    let command = format!("tournament empire {bots} --format gauntlet --set rounds=6 --seed 1");
    let result = TestDir::new().json(&command);
    let entrants = result["standings"].items().iter().filter(|row| row["name"] != "random");
    let records = entrants.map(|row| ["rank", "wins", "draws"].map(|column| row[column].count()));
    let records = Vec::from_iter(records);
    assert_eq!(records, [records[0]; 3], "{result}");
}

#[test]
fn a_knockouts_tie_and_bye_say_what_has_decided_them() {
    let dir = TestDir::new();
    let command = "tournament ants a=idle b=idle c=idle --format knockout --set rounds=2 --seed 1";
    let result = dir.json(&format!("{command} --out cup"));
    let winner = result["standings"][0]["name"].text();
    let second = result["standings"][1]["name"].text();
    let tie = json!({
        "round": 2, "winner": winner, "losers": [second],
        "tie_break": {"by": "lot"}, "scores": [0, 0],
    });
    assert_eq!(result["ties"][1], tie);
    let bye = result["byes"][0]["names"][0].text();
    let on_tie =
        format!("{winner} was level with {second} on points and on total score, and won by lot");
    for shown in [dir.stdout(command), dir.read("cup/report.html")] {
        assert_contains(&shown, "The bots were seeded by lot.");
        assert_contains(&shown, &format!("In round 1, a bye went to {bye}."));
        assert_contains(&shown, &on_tie);
    }

    let seeded = dir.json(&format!("{command} --seeded"));
    assert_eq!(seeded["seeding"], "order");
    assert_eq!(seeded["byes"], json!([{"round": 1, "names": ["a"]}]));
    dir.assert_fails("tournament ants idle random --seeded", 2, "is for --format knockout");
}

/// A folder with one generated map of a game in the file `map`.
fn dir_with_map(game: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("map", dir.stdout(&format!("map {game} --seed 1")));
    dir
}

#[test]
fn repeats_of_a_match_narrow_no_interval() {
    // In `ao-effect` the digest differs with the seed, although nobody moves.
    let cases = [
        "ants champion idle --set rounds=60",
        "empire a=idle b=idle --set rounds=3",
        "ao-effect a=idle b=idle --set wait=2s --set duration=3s",
    ];
    for case in cases {
        let dir = dir_with_map(case.split(' ').next().unwrap());
        let command = format!("tournament {case} --map map --seed 1");
        let once = dir.json(&format!("{command} --games 1"));
        let often = dir.json(&format!("{command} --games 10 --out cup"));
        assert_eq!(often["repeats"], 18, "{case}");
        for column in ["low", "rating", "high"] {
            assert_eq!(often["standings"].column(column), once["standings"].column(column));
        }
        assert_contains(&dir.read("cup/report.html"), "18 of the matches only repeated");
        assert_contains(&dir.stdout(&format!("{command} --games 2")), "2 of the matches only");
    }
}

#[test]
fn a_comparison_that_only_repeats_itself_ends_undecided_and_says_why() {
    let dir = dir_with_map("ants");
    let command = "compare ants champion idle --map map --set rounds=60 --seed 1";
    let result = dir.json(command);
    assert_eq!(result["verdict"], "undecided");
    assert_eq!(result["repeats"], 2 * (result["pairs"].count() - 1));
    assert!(result["low"].number() < 0.0, "{result}");
    let text = dir.stdout(command);
    assert!(text.starts_with("undecided: the same 2 matches are played over and over"), "{text}");
    assert_contains(&text, "Leave out --map");
}

#[test]
fn bots_that_play_by_chance_can_be_compared_on_one_map() {
    let command = "compare ants greedy idle --map map --set rounds=120 --elo1 50 --seed 1";
    let result = dir_with_map("ants").json(command);
    assert_eq!(result["verdict"], "better", "{result}");
}

/// The first release made these folders. They are never made again, and have no replays.
#[test]
fn an_unfinished_folder_of_format_1_goes_on_under_its_own_schedule() {
    let cases = [
        ("round-robin", "--games 2"),
        ("swiss", "again=greedy --games 1 --format swiss --rounds 3 --seeded"),
    ];
    for (format, arguments) in cases {
        let dir = TestDir::new();
        let stored = repository().join(format!("crates/batch/tests/format-1-{format}"));
        for name in ["tournament.json", "results.jsonl", "standings.json"] {
            dir.write(&format!("whole/{name}"), fs::read(stored.join(name)).unwrap());
        }
        dir.write("cut/tournament.json", dir.read("whole/tournament.json"));
        let first_matches =
            String::from_iter(dir.read("whole/results.jsonl").split_inclusive('\n').take(4));
        dir.write("cut/results.jsonl", first_matches);

        let bots = "idle greedy random champion";
        let flags = "--seats 3 --set rounds=6 --out cut";
        let result = dir.json(&format!("tournament empire {bots} {arguments} {flags}"));
        assert_eq!(digests(&dir, "cut"), digests(&dir, "whole"), "{format}");
        let stored_result = Json::parse(&dir.read("whole/standings.json"));
        assert_eq!(result["standings"], stored_result["standings"], "{format}");
    }
}
