//! Matches of Lua bots and programs, on the virtual clock.

use serde_json::Value;

use crate::yard::{Yard, assert_contains, assert_fate, assert_flawless, shared};

pub const SHORT: &str = "--seed 1 --set wait=2s --set duration=40s";

/// Plays a Lua file against another, which must come to no harm.
fn play_lua(yard: &Yard, code: &str) -> Value {
    yard.write("bot.lua", code);
    play_with(yard, "bot.lua")
}

fn play_with(yard: &Yard, bot: &str) -> Value {
    yard.write("rival.lua", yard.run("bot ao-effect random").succeeded().stdout);
    let result =
        yard.json(&format!("play ao-effect alice={bot} rival.lua idle {SHORT} --replay m.replay"));
    assert!(result["players"][1]["detail"].is_null() && result["steps"] == 40, "{result}");
    assert_eq!(yard.json("verify m.replay"), result);
    result
}

fn log(yard: &Yard, seat: usize) -> String {
    let entries = yard.json_lines(&format!("transcript m.replay --seat {seat}"));
    entries.iter().filter_map(|entry| entry["log"].as_str()).collect()
}

fn on_tick(code: &str) -> String {
    format!("Handlers.add('Tick', function(msg)\n{code}\nend)")
}

#[test]
fn a_built_in_bot_plays_the_same_from_its_printed_source() {
    let yard = Yard::new();
    for level in ["idle", "random", "greedy", "champion"] {
        yard.write(
            "bot.lua",
            format!(
                "\u{feff}#!/usr/bin/lua\n{}",
                yard.run(&format!("bot ao-effect {level}")).stdout
            )
            .replace('\n', "\r\n"),
        );
        let digest =
            |bot| yard.json(&format!("play ao-effect {bot} greedy {SHORT}"))["digest"].clone();
        assert_eq!(digest("bot.lua"), digest(level));
    }
}

#[test]
fn errors_are_counted_and_a_bot_that_goes_silent_is_named() {
    let yard = Yard::new();
    let result = play_lua(
        &yard,
        &(on_tick("Send({ Target = Game, Action = 'GetGameState' })")
            + "\nHandlers.add('GameState', function()\nprint(Colors.red .. 'thinking')\nreturn State.x end)"),
    );
    let detail = "alice made 1 error, the first in its handler for GameState at 0:00: bot.lua:6: attempt to index a nil \
                  value (global 'State'). It went silent at 0:00: the last thing that it sent to the game was \
                  GetGameState, and then came that error";
    assert_fate(&result, 0, "finished", detail);
    assert_contains(&log(&yard, 0), "\nthinking\nerror in its handler for GameState");
}

#[test]
fn a_bot_that_does_not_load_is_out_with_file_and_line() {
    for (code, reason) in [
        ("\nif x then", "bot.lua:2: 'end' expected"),
        ("require('rival')", "bot.lua:1: module 'rival' not found"),
    ] {
        assert_fate(&play_lua(&Yard::new(), code), 0, "invalid", reason);
    }
}

#[test]
fn a_folder_bot_can_require_its_own_files() {
    let yard = Yard::new();
    yard.write("b/bot.toml", "lua = 'main.lua'");
    yard.write(
        "b/main.lua",
        "print(require('lib.words').hello)\nHandlers.add('Tick', require('lib.words').fail)",
    );
    yard.write(
        "b/lib/words.lua",
        b"-- caf\xe9\nreturn { hello = 'szia', fail = function() error('no') end }",
    );
    assert_fate(&play_with(&yard, "b"), 0, "finished", "lib/words.lua:2: no");
    assert_contains(&log(&yard, 0), "szia");
    yard.assert_fails("play ants b", 2, "b/bot.toml, line 1: ants has no Lua bots");
}

#[test]
fn every_kind_of_excess_ends_as_over_budget() {
    let cases = [
        ("while true do end", "million instructions at bot.lua:2, while handling Tick"),
        ("while true do pcall(function() while true do end end) end", "instructions"),
        (
            "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
            "instructions",
        ),
        (
            "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()",
            "processor time",
        ),
        ("string.find(('a'):rep(99), ('a*'):rep(30) .. 'b')", "processor time"),
        ("local t = {} while true do t[#t + 1] = ('x'):rep(1e6) .. #t end", "128 MiB of memory"),
        ("pcall(string.rep, 'x', 1 << 30)", "128 MiB of memory"),
        ("while true do pcall(Send, { Target = Game }) end", "more than 10000 messages"),
        ("for _ = 1, 3e7 do end Send({ Target = ao.id, Action = 'Tick' })", "it used up its"),
    ];
    for (code, reason) in cases {
        let yard = Yard::new();
        let result = play_lua(&yard, &on_tick(&format!("print('last words') {code}")));
        assert_fate(&result, 0, "over-budget", reason);
        assert_eq!(result["players"][0]["rank"], 3);
        assert_contains(&log(&yard, 0), "last words");
    }
}

#[test]
fn a_flood_is_dropped_and_harms_neither_its_own_loop_nor_a_rival() {
    let yard = Yard::new();
    let flood = "Send({ Target = ao.id, Action = 'Tick' }) Send({ Target = Game, Action = 'GetGameState' })
        for id in pairs(Rivals or {}) do for _ = 1, 40 do Send({ Target = id, Data = ('x'):rep(4000) }) end end
        Loops = (Loops or 0) + 1 if Loops == 100 then print('still looping') end";
    let learn = "Handlers.add('GameState', function(msg) Rivals = require('json').decode(msg.Data).Players Rivals[ao.id] = nil end)";
    assert_flawless(&play_lua(&yard, &(on_tick(flood) + learn)), 0);
    assert_contains(&log(&yard, 0), "were dropped: a process may send 100 messages a second");
    assert_contains(&log(&yard, 0), "still looping");
}

#[test]
fn the_order_of_pairs_and_next_is_the_same_in_every_run() {
    let yard = Yard::new();
    yard.write("bot.lua", on_tick(
        "local t, order = {}, {}
         for i = 1, 30 do t['key' .. i], t[{}], t[function() return i end], t[tostring({})] = i, -i, 100 + i, 200 + i end
         for _, value in pairs(t) do order[#order + 1] = value end
         for _, value in next, t do order[#order + 1] = value end
         Send({ Target = Game, Data = order })"));
    let play = || yard.json(&format!("play ao-effect bot.lua idle {SHORT}"));
    assert_flawless(&play(), 0);
    assert!([play(), play(), play()].iter().all(|result| *result == play()));
}

#[test]
fn a_program_plays_on_stdio_and_its_lines_are_rebuilt_byte_for_byte() {
    let yard = Yard::new();
    let step = r#"[{"Target":"game","Action":"PlayerMove","Direction":"Up"}]"#;
    yard.write("bot.sh", format!("tee lines | while read -r line; do case $line in *Started-Game*|*Tick*) echo '{step}';; *) echo '[]';; esac; done"));
    assert_flawless(&play_with(&yard, "'stdio:sh bot.sh'"), 0);
    let entries = yard.json_lines("transcript m.replay --seat 0");
    assert_eq!(
        String::from_iter(entries.iter().filter_map(|entry| entry["wire"].as_str())),
        yard.read("lines")
    );
    let first: Value = serde_json::from_str(yard.read("lines").lines().next().unwrap()).unwrap();
    assert!(first["Tags"]["Action"] == first["Action"] && first["Data"].is_string(), "{first}");
    assert_contains(
        &yard.read("lines"),
        &format!("{} moved to", first["Target"].as_str().unwrap()),
    );
}

#[test]
fn a_broken_program_costs_only_itself() {
    let cases = [
        ("'stdio:yes hello'", "invalid", "expected a JSON list of messages to send, got: hello"),
        ("'stdio:yes [{}]'", "finished", "a message needs a Target"),
        ("'run:false'", "crashed", "exited with status 1"),
        (
            "\"stdio:sh -c 'echo []; sleep 60'\" --set timeout=200ms",
            "timeout",
            "missed 3 messages in a row",
        ),
    ];
    for (bot, status, reason) in cases {
        assert_fate(&play_with(&Yard::new(), bot), 0, status, reason);
    }
}

/// Everyone starts on one cell with mana, and one `Zap` is the end of whoever it names.
pub const ARENA: &str = "
function playerInitState() return { x = 7, y = 7, health = 9, energy = 0, mana = 0 } end
function onTick() for _, player in pairs(Players) do player.mana = Now % 100000 end end
Handlers.add('Zap', function(msg)
  announce('Zapped', GameMode)
  eliminatePlayer(msg.Victim, msg.From)
end)
Handlers.add('PlayerMove', function() error('no moving') end)";

#[test]
fn an_arena_script_replaces_the_field_and_the_replay_holds_it() {
    let yard = Yard::new();
    yard.write("arena.lua", ARENA);
    yard.write("bot.lua", "Send({ Target = Game, Action = 'Zap' })
        Handlers.add('Action-Failed', function(msg) print(msg.Reason) end)
        Handlers.add('Announcement', function(msg) print(msg.Event .. ' ' .. msg.Data) end)
        Handlers.add('Tick', function()
          local state
          repeat state = require('json').decode(Send({ Target = Game, Action = 'GetGameState' }).receive().Data)
          until state.Players[ao.id].mana >= 8000
          print(state.Players[ao.id])
          state.Players[ao.id] = nil
          Send({ Target = Game, Action = 'Zap', Victim = next(state.Players) })
        end)");
    let outcome = yard.run(&format!(
        "play ao-effect bot.lua random {SHORT} --arena arena.lua --replay m.replay --json"
    ));
    assert_contains(&outcome.stderr, "error in the arena script: arena.lua:8: no moving");
    let result = outcome.json_lines().remove(0);
    assert_fate(&result, 1, "eliminated", "by seat 0");
    for line in [
        "You are not playing.",
        "{ energy = 0, health = 9, mana = 8000, x = 7, y = 7 }",
        "Zapped Playing",
    ] {
        assert_contains(&log(&yard, 0), line);
    }
    std::fs::remove_file(yard.path("arena.lua")).unwrap();
    assert_eq!(yard.json("verify m.replay"), result);
}

#[test]
fn a_broken_arena_script_is_no_bots_loss() {
    let yard = Yard::new();
    let play = format!("play ao-effect random random {SHORT} --arena arena.lua");
    yard.write("arena.lua", "\nfunction (");
    yard.assert_fails(&play, 2, "the arena script did not load: arena.lua:2:");
    yard.write("arena.lua", "function onTick() while true do end end");
    yard.assert_fails(&play, 1, "the arena script arena.lua failed: it used up its");
    yard.assert_fails("play ants idle --arena arena.lua", 2, "ants has no such flag");
}

#[test]
#[ignore = "needs the shared folder beside the checkout"]
fn shared_guide_bots_fight_on_the_usual_field_and_on_the_guides() {
    let [bot, arena] = ["bot", "arena"]
        .map(|it| format!("'{}' ", shared(&format!("examples/guide-{it}.lua")).display()));
    for flags in [String::new(), format!("--arena {arena}")] {
        let result =
            Yard::new().json(&format!("play ao-effect {} --seed 1 {flags}", bot.repeat(8)));
        let players = result["players"].as_array().unwrap();
        assert!(
            players.iter().all(|it| it["errors"] == 0) && players.iter().any(|it| it["score"] != 0),
            "{result}"
        );
    }
}

#[test]
#[ignore = "needs the shared folder beside the checkout"]
fn shared_guide_bot_is_mostly_killed_by_the_champion() {
    let bot = shared("examples/guide-bot.lua");
    let duel = |seed| {
        Yard::new().json(&format!("play ao-effect champion '{}' --seed {seed}", bot.display()))
    };
    assert!((0..10).filter(|&seed| duel(seed)["players"][0]["score"] == 1).count() >= 8);
}
