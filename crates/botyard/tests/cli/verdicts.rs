//! Every result says what decided it, in the table and in the JSON.

use serde_json::json;

use crate::harness::{NO_HURRY, TestDir, assert_contains, repository};

#[test]
fn equal_towns_and_territory_are_decided_by_money() {
    let dir = TestDir::new();
    let play = "play empire idle idle --seed 1 --set rounds=3";
    let players = &dir.json(play)["players"];
    assert_eq!(players.column("rank"), [2, 1]);
    assert_eq!(players.column("tie_break").column("by"), ["money"; 2]);
    let [less, more] = [0, 1].map(|seat| players[seat]["tie_break"]["value"].count());
    assert!(less < more);

    let table = dir.stdout(play);
    let reason =
        format!("idle-2 is ahead of idle by money, {more} to {less}, with equal towns (1)");
    assert_contains(&table, &reason);
    assert_contains(&table, &format!("  money {less}"));
}

#[test]
fn a_win_on_the_score_has_no_tie_break() {
    let dir = TestDir::new();
    let play = "play ants idle greedy --seed 7 --set rounds=100";
    assert_eq!(dir.json(play)["players"].column("tie_break"), json!([null, null]));
    assert_contains(&dir.stdout(play), "\ngreedy is ahead of idle by food, ");
}

#[test]
fn a_draw_says_what_was_equal() {
    let table = TestDir::new().stdout("play ao-effect idle idle --set wait=2s --set duration=5s");
    assert_contains(&table, "idle and idle-2 have equal kills (0), damage (0) and health (100).");
}

#[test]
#[cfg(unix)]
fn a_leader_that_crashes_loses_because_it_was_removed() {
    let dir = TestDir::new();
    dir.write("bot.sh", "sed -u 150q | botyard bot ants greedy --stdio");
    let flags = format!("--seed 7 --replay m.replay {NO_HURRY}");
    let players = &dir.json(&format!("play ants 'ada=stdio:sh bot.sh' idle {flags}"))["players"];
    assert!(players[0]["score"].count() > players[1]["score"].count(), "{players}");
    assert_eq!(players[0]["tie_break"], json!({"by": "survival", "value": 0}));
    assert_eq!(players[1]["tie_break"], json!({"by": "survival", "value": 1}));
    assert_contains(&dir.stdout("verify m.replay"), "\nidle is ahead because ada was removed.\n");
}

#[test]
fn a_bot_that_only_runs_away_ranks_below_a_champion_that_has_dealt_damage() {
    let runner = "Handlers.add('Tick', function()
        Send({ Target = Game, Action = 'PlayerMove', Direction = 'DownLeft' })
        Send({ Target = ao.id, Action = 'Tick' })
      end)";
    let dir = TestDir::new();
    dir.write("runner.lua", runner);
    let result = dir.json("play ao-effect runner.lua champion champion champion --seed 1");
    assert_eq!(result["players"][0]["status"], "finished");
    assert!(result["players"][0]["rank"].count() >= 3, "{result}");
}

#[test]
fn an_elimination_names_who_made_it() {
    let result = TestDir::new().json("play ao-effect ada=greedy idle --seed 1");
    assert!(result["players"][1]["detail"].text().ends_with(" by ada"), "{result}");
}

#[test]
fn a_replay_of_the_first_release_says_what_decided_it_by_name() {
    let dir = TestDir::new();
    let folder = repository().join("crates/botyard/tests/replays");
    for game in ["ants", "empire", "ao-effect"] {
        let replay = folder.join(format!("format-1-{game}.replay"));
        let table = dir.stdout(&format!("verify '{}'", replay.display()));
        assert_contains(table.lines().nth(1).unwrap(), " is ahead ");
        assert!(!table.contains("by seat"), "{table}");
    }
}

#[test]
fn a_tournament_of_the_first_release_goes_on_under_the_rules_that_it_began_with() {
    let stored = repository().join("crates/botyard/tests/stored/format-1-ao-effect-cup");
    let dir = TestDir::new();
    for name in ["tournament.json", "results.jsonl"] {
        dir.write(&format!("cup/{name}"), std::fs::read(stored.join(name)).unwrap());
    }
    let flags = "--seats 3 --games 1 --seed 1 --set duration=1min --out cup";
    let summary = dir.json(&format!("tournament ao-effect greedy champion random {flags}"));
    assert_eq!(summary["matches"], 3);
    let last = dir.json("verify cup/replays/match-000003.replay");
    assert_eq!(last["ranked_by"].column("by"), ["survival", "kills", "health"]);
}

/// Under today's rules, the players that have dealt damage would rank above the one that has not.
#[test]
fn a_stored_ao_effect_replay_keeps_the_ranking_by_health() {
    let replay = repository().join("crates/botyard/tests/replays/format-1-ao-effect-health.replay");
    let dir = TestDir::new();
    let stored = dir.json(&format!("verify '{}'", replay.display()));
    assert_eq!(stored["ranked_by"].column("by"), ["survival", "kills", "health"]);
    assert_eq!(stored["players"][2]["rank"], 1);

    let today = dir.json("play ao-effect greedy greedy random --seed 1 --set duration=1min");
    assert_eq!(today["digest"], stored["digest"]);
    assert_eq!(today["rules_version"], 2);
    assert_eq!(today["players"][2]["rank"], 3);
}
