//! Arena scripts: what they are given, and that a broken one fails its match.

use serde_json::json;

use crate::harness::{Json, TestDir, assert_contains, assert_status, joined_text, repository};

const SHORT: &str = "--seed 1 --set wait=2s --set duration=20s --arena arena.lua";

fn dir_with_arena(script: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("arena.lua", script);
    dir
}

/// Writes `bot.lua`, which runs this code when the round starts.
fn write_bot(dir: &TestDir, code: &str) {
    dir.write("bot.lua", format!("Handlers.add('Tick', function()\n{code}\nend)"));
}

/// Plays `bot.lua` against a bot that does nothing, and verifies the replay.
fn play_bot(dir: &TestDir) -> Json {
    let result = dir.json(&format!("play ao-effect bot.lua idle {SHORT} --replay m.replay"));
    assert_eq!(dir.json("verify m.replay"), result);
    result
}

fn log(dir: &TestDir) -> String {
    joined_text(&dir.json_lines("transcript m.replay --seat 0"), "log")
}

/// The reason in the JSON of a command that must fail with this status, and say so on stderr too.
#[track_caller]
fn failure(dir: &TestDir, arguments: &str, status: i32) -> String {
    let output = dir.run(&format!("{arguments} {SHORT} --json"));
    assert_eq!(output.code, Some(status), "{output:?}");
    let reason = Json::parse(&output.stdout)["error"].text().to_owned();
    assert_contains(&output.stderr, &reason);
    assert!(!output.stderr.contains(" again"), "{output:?}");
    reason
}

#[test]
fn the_example_in_the_docs_ranks_by_its_own_score() {
    let page = std::fs::read_to_string(repository().join("docs/arena-scripts.md")).unwrap();
    let blocks = |language| page.split("```").filter_map(move |block| block.strip_prefix(language));
    let dir = TestDir::new();
    for code in blocks("lua\n") {
        dir.write(code.lines().next().unwrap().strip_prefix("-- ").unwrap(), code);
    }
    let command = blocks("sh\nbotyard ").next().unwrap().trim();
    let result = dir.json(&format!("{command} --replay m.replay"));
    assert_eq!(result["players"].column("rank"), [1, 2]);
    assert_eq!(result["players"].column("errors"), [0, 0]);
    assert!(result["players"][0]["score"].count() >= 5, "{result}");
    assert_contains(&dir.stdout("verify m.replay"), "collector.lua is ahead of random by score, ");
}

#[test]
fn a_round_that_a_script_ends_for_all_is_ranked_by_the_last_scores() {
    for ending in ["eliminatePlayer(id)", "Players[id] = nil"] {
        let dir = dir_with_arena(&format!(
            "function playerInitState() return {{ score = '3' }} end
            Handlers.add('Finish', function(msg)
              Players[msg.From].score = 100
              for id in pairs(Players) do {ending} end
            end)"
        ));
        write_bot(&dir, "Send({ Target = Game, Action = 'Finish' })");
        let result = play_bot(&dir);
        assert_eq!(result["players"].column("score"), [100, 3], "{ending}");
        assert_eq!(result["players"].column("rank"), [1, 2], "{ending}");
    }
}

#[test]
fn a_state_that_is_no_json_is_not_blamed_on_a_line_of_botyards_own() {
    let dir = dir_with_arena("function playerInitState() return { score = 1 / 0 } end");
    let reason = failure(&dir, "play ao-effect idle idle", 1);
    assert_contains(&reason, "that JSON can hold: unexpected number value 'inf'");
}

#[test]
fn a_likely_mistake_in_a_script_is_named_once() {
    let cases = [
        ("function OnTick() end", "OnTick never runs"),
        ("function playerInitState() end", "playerInitState returns no state"),
        ("function onTick() eliminatePlayer({}) end", "eliminatePlayer takes a player's id"),
    ];
    for (script, warning) in cases {
        let output = dir_with_arena(script).run(&format!("play ao-effect random idle {SHORT}"));
        assert_eq!(output.succeeded().stderr.matches(warning).count(), 1, "{script}");
    }
}

#[test]
fn a_script_reads_and_writes_the_balances() {
    let dir = dir_with_arena(
        "Handlers.add('Rob', function(msg)
          for id in pairs(Players) do
            if id ~= msg.From then
              sendReward(msg.From, Balances[id] / 2, 'Loot')
              Balances[id] = 0.5
            end
          end
        end)",
    );
    let rob_twice = "
        for _ = 1, 2 do
          Send({ Target = Game, Action = 'Rob' })
          print('loot', Receive({ Reason = 'Loot' }).Quantity)
        end
        print('balance', Send({ Target = Game, Action = 'Balance' }).receive().Balance)";
    write_bot(&dir, rob_twice);
    play_bot(&dir);
    assert_contains(&log(&dir), "loot\t4999500\nloot\t0\nbalance\t14998500\n");
}

#[test]
fn health_that_a_message_takes_from_others_is_its_senders_damage() {
    let dir = dir_with_arena(
        "function onTick()
          for _, player in pairs(Players) do player.health = player.health - 1 end
        end
        Handlers.add('Burn', function(msg)
          for id, player in pairs(Players) do
            player.health = player.health - (id == msg.From and 50 or 7)
          end
        end)",
    );
    write_bot(&dir, "Send({ Target = Game, Action = 'Burn' })");
    let players = &play_bot(&dir)["players"];
    assert_eq!(players.column("rank"), [1, 2]);
    assert_eq!(players[0]["tie_break"], json!({"by": "damage", "value": 7}));
}

#[test]
fn a_handler_never_gets_the_message_of_a_player_that_on_tick_has_just_put_out() {
    let dir = dir_with_arena(
        "function onTick() for id in pairs(Players) do eliminatePlayer(id) end end
        Handlers.add('PlayerMove', function(msg) Players[msg.From].x = 1 end)",
    );
    write_bot(&dir, "Send({ Target = Game, Action = 'PlayerMove' })");
    assert_status(&play_bot(&dir), 0, "eliminated", "by the arena");
}

#[test]
fn a_bot_cannot_void_a_match_by_an_attack_without_energy() {
    let script = "Handlers.add('PlayerAttack', function(msg) return msg.AttackEnergy + 1 end)";
    let dir = dir_with_arena(script);
    let attack = "Send({ Target = Game, Action = 'PlayerAttack' })";
    write_bot(&dir, &format!("{attack} print(Receive({{ Action = 'Attack-Failed' }}).Reason)"));
    play_bot(&dir);
    assert_contains(&log(&dir), "AttackEnergy must be a number");

    dir.write("arena.lua", script.replace("AttackEnergy", "Power"));
    assert_contains(&failure(&dir, "play ao-effect bot.lua idle", 1), "(field 'Power')");
}

#[test]
fn a_script_that_breaks_in_a_round_fails_the_match_and_says_why() {
    let on_move = |code: &str| format!("Handlers.add('PlayerMove', function(msg)\n{code}\nend)");
    let nest = "local t = {} for _ = 1, 123 do t = { t } end Players[msg.From].deep = t";
    let cases = [
        (on_move("error('no')"), "arena.lua failed: arena.lua:2: no (at 0:00, on PlayerMove)"),
        ("function onTick() Purses.x = 1 end".into(), "(global 'Purses')"),
        ("function playerInitState() error('no') end".into(), "no (as the round began)"),
        (on_move("GameMode = 'Waiting'"), "it has taken over `GameMode`"),
        (on_move("Players = {}"), "it has taken over `Players`"),
        (on_move("announce = nil"), "it has taken over `announce`"),
        (on_move("Players = 5"), "Players must be a table"),
        (on_move("Players[msg.From].x = 0 / 0"), "Players must be a table"),
        (on_move("Balances[msg.From] = 'lots'"), "a number of tokens, not `lots`"),
        (on_move(nest), "nested more than 100 deep"),
    ];
    for (script, reason) in cases {
        let dir = dir_with_arena(&script);
        assert_contains(&failure(&dir, "play ao-effect random idle --replay m.replay", 1), reason);
        assert!(!dir.path("m.replay").exists());
    }
}

#[test]
fn a_script_that_takes_over_a_part_of_the_lobby_does_not_load() {
    let cases = [
        ("function eliminatePlayer() end", "it has taken over `eliminatePlayer`"),
        ("Handlers = { add = print }", "it has taken over `Handlers`"),
        ("_Arena.tick = print", "_Arena belongs to the lobby"),
    ];
    for (script, reason) in cases {
        assert_contains(&failure(&dir_with_arena(script), "play ao-effect idle idle", 2), reason);
    }
}

#[test]
fn a_handler_that_the_lobby_keeps_from_running_is_warned_of() {
    let dir = dir_with_arena("Balances = Balances or {} Handlers.add('GetGameState', print)");
    let output = dir.run(&format!("play ao-effect idle idle {SHORT}")).succeeded();
    assert_contains(&output.stderr, "the lobby answers GetGameState itself");
}

#[test]
fn a_tournament_and_a_comparison_stop_at_a_broken_script_and_rate_nothing() {
    let dir = dir_with_arena("function onTick() error('broken') end");
    let tournament = "tournament ao-effect greedy random --games 50 --out cup";
    assert_contains(&failure(&dir, tournament, 1), "arena.lua:1: broken");
    assert_eq!(dir.read("cup/results.jsonl"), "");
    assert_contains(&failure(&dir, "compare ao-effect greedy random", 1), "arena.lua:1: broken");
}
