//! Matches of Lua bots and programs, on the virtual clock.

use crate::harness::{
    Json, NO_HURRY, TestDir, ZAP_ARENA, assert_contains, assert_flawless, assert_status,
    joined_text, shared,
};

const SHORT: &str = "--seed 1 --set wait=2s --set duration=40s";

fn play_lua(dir: &TestDir, code: &str) -> Json {
    dir.write("bot.lua", code);
    play_with(dir, "bot.lua", "")
}

/// Plays `bot` against a Lua file, which must come to no harm.
fn play_with(dir: &TestDir, bot: &str, flags: &str) -> Json {
    dir.write("rival.lua", dir.stdout("bot ao-effect random"));
    let flags = format!("{SHORT} {NO_HURRY} {flags} --replay m.replay");
    let result = dir.json(&format!("play ao-effect alice={bot} rival.lua idle {flags}"));
    assert!(result["players"][1]["detail"].is_null(), "{result}");
    assert_eq!(result["steps"], 40, "{result}");
    assert_eq!(dir.json("verify m.replay"), result);
    result
}

/// All that the first seat printed in the latest match.
fn log(dir: &TestDir) -> String {
    joined_text(&dir.json_lines("transcript m.replay --seat 0"), "log")
}

/// A handler for `Tick`, in which `code` starts on line 2.
fn on_tick(code: &str) -> String {
    format!("Handlers.add('Tick', function(msg)\n{code}\nend)")
}

#[test]
fn a_built_in_bot_plays_the_same_from_its_printed_source() {
    let dir = TestDir::new();
    let digest = |bot| {
        let result = dir.json(&format!("play ao-effect {bot} greedy {SHORT}"));
        result["digest"].text().to_owned()
    };
    for level in ["idle", "random", "greedy", "champion"] {
        let source = dir.stdout(&format!("bot ao-effect {level}"));
        let saved_on_windows = format!("\u{feff}#!/usr/bin/lua\n{source}").replace('\n', "\r\n");
        dir.write("bot.lua", saved_on_windows);
        assert_eq!(digest("bot.lua"), digest(level));
    }
}

#[test]
fn errors_are_counted_and_a_bot_that_goes_silent_is_named() {
    let dir = TestDir::new();
    let asks = on_tick("Send({ Target = Game, Action = 'GetGameState' })");
    let fails = "Handlers.add('GameState', function()
        print(Colors.red .. 'thinking')
        return State.x end)";
    let result = play_lua(&dir, &format!("{asks}\n{fails}"));
    let detail = "alice made 1 error, the first in its handler for GameState at 0:00: bot.lua:6: \
        attempt to index a nil value (global 'State'). It went silent at 0:00: the last thing that \
        it sent to the game was GetGameState, and then came that error";
    assert_status(&result, 0, "finished", detail);
    assert_contains(&log(&dir), "\nthinking\nerror in its handler for GameState");
}

#[test]
fn a_bot_that_does_not_load_is_out_with_file_and_line() {
    let cases = [
        ("\nif x then", "bot.lua:2: 'end' expected"),
        ("require('rival')", "bot.lua:1: module 'rival' not found"),
    ];
    for (code, reason) in cases {
        assert_status(&play_lua(&TestDir::new(), code), 0, "invalid", reason);
    }
}

#[test]
fn a_folder_bot_can_require_its_own_files() {
    let dir = TestDir::new();
    let main = "print(require('lib.words').hello)\nHandlers.add('Tick', require('lib.words').fail)";
    let words = b"-- caf\xe9\nreturn { hello = 'szia', fail = function() error('no') end }";
    dir.write("b/bot.toml", "lua = 'main.lua'");
    dir.write("b/main.lua", main);
    dir.write("b/lib/words.lua", words);
    assert_status(&play_with(&dir, "b", ""), 0, "finished", "lib/words.lua:2: no");
    assert_contains(&log(&dir), "szia");
    dir.assert_fails("play ants b", 2, "bot.toml, line 1: ants has no Lua bots");
}

#[test]
fn every_kind_of_excess_ends_as_over_budget() {
    let endless = "function() while true do end end";
    let in_pcall = format!("while true do pcall({endless}) end");
    let in_coroutine = format!("while true do coroutine.resume(coroutine.create({endless})) end");
    let in_finaliser = format!("setmetatable({{}}, {{ __gc = {endless} }}) collectgarbage()");
    let cases = [
        ("while true do end", "million instructions at bot.lua:2, while handling Tick"),
        (&in_pcall, "instructions"),
        (&in_coroutine, "instructions"),
        (&in_finaliser, "processor time"),
        ("string.find(('a'):rep(99), ('a*'):rep(30) .. 'b')", "processor time"),
        ("local t = {} while true do t[#t + 1] = ('x'):rep(1e6) .. #t end", "128 MiB of memory"),
        ("pcall(string.rep, 'x', 1 << 30)", "128 MiB of memory"),
        ("while true do pcall(Send, { Target = Game }) end", "more than 10000 messages"),
        ("for _ = 1, 3e7 do end Send({ Target = ao.id, Action = 'Tick' })", "it used up its"),
    ];
    for (code, reason) in cases {
        let dir = TestDir::new();
        let result = play_lua(&dir, &on_tick(&format!("print('still fine') {code}")));
        assert_status(&result, 0, "over-budget", reason);
        assert_eq!(result["players"][0]["rank"], 3);
        assert_contains(&log(&dir), "still fine");
    }
}

#[test]
fn a_flood_is_dropped_and_harms_neither_its_own_loop_nor_a_rival() {
    let dir = TestDir::new();
    let code = "
        Handlers.add('Tick', function()
          Send({ Target = ao.id, Action = 'Tick' })
          Send({ Target = Game, Action = 'GetGameState' })
          for id in pairs(Rivals or {}) do
            for _ = 1, 40 do Send({ Target = id, Data = ('x'):rep(4000) }) end
          end
          Loops = (Loops or 0) + 1
          if Loops == 100 then print('still looping') end
        end)
        Handlers.add('GameState', function(msg)
          Rivals = require('json').decode(msg.Data).Players
          Rivals[ao.id] = nil
        end)";
    assert_flawless(&play_lua(&dir, code), 0);
    let log = log(&dir);
    assert_contains(&log, "were dropped: a process may send 100 messages a second");
    assert_contains(&log, "still looping");
}

#[test]
fn the_order_of_pairs_and_next_is_the_same_in_every_run() {
    let dir = TestDir::new();
    let code = "
        local t, order = {}, {}
        for i = 1, 30 do
          t['key' .. i] = i
          t[{}] = -i
          t[function() return i end] = 100 + i
          t[tostring({})] = 200 + i
        end
        for _, value in pairs(t) do order[#order + 1] = value end
        for _, value in next, t do order[#order + 1] = value end
        Send({ Target = Game, Data = order })";
    dir.write("bot.lua", on_tick(code));
    let play = || dir.json(&format!("play ao-effect bot.lua idle {SHORT}"));
    let first = play();
    assert_flawless(&first, 0);
    for _ in 0..6 {
        assert_eq!(play(), first);
    }
}

#[test]
#[cfg(unix)]
fn a_program_plays_on_stdio_and_its_lines_are_rebuilt_byte_for_byte() {
    let dir = TestDir::new();
    let script = r#"
        step='[{"Target":"game","Action":"PlayerMove","Direction":"Up"}]'
        tee lines | while read -r line; do
            case $line in *Started-Game*|*Tick*) echo "$step";; *) echo '[]';; esac
        done"#;
    dir.write("bot.sh", script);
    assert_flawless(&play_with(&dir, "'stdio:sh bot.sh'", ""), 0);
    let received = dir.read("lines");
    let entries = dir.json_lines("transcript m.replay --seat 0");
    assert_eq!(joined_text(&entries, "wire"), received);

    let first = Json::parse(received.lines().next().unwrap());
    assert_eq!(first["Tags"]["Action"].text(), first["Action"].text());
    assert!(first["Data"].is_text(), "{first}");
    assert_contains(&received, &format!("{} moved to", first["Target"].text()));
}

#[test]
#[cfg(unix)]
fn a_broken_program_costs_only_itself() {
    let cases = [
        ("'stdio:yes hello'", "invalid", "expected a JSON list of messages to send, got: hello"),
        ("'stdio:yes [{}]'", "finished", "a message needs a Target"),
        ("'run:false'", "crashed", "exited with status 1"),
    ];
    for (bot, status, reason) in cases {
        assert_status(&play_with(&TestDir::new(), bot, ""), 0, status, reason);
    }
    // Its one answer is its first, which has as long as `startup`.
    let falls_silent = "\"stdio:sh -c 'echo []; sleep 600'\"";
    let result = play_with(&TestDir::new(), falls_silent, "--set timeout=200ms");
    assert_status(&result, 0, "timeout", "missed 3 messages in a row");
}

/// A bot for [`ZAP_ARENA`] that zaps too early, and again once it has 8000 mana.
const ZAPPER: &str = "
    Send({ Target = Game, Action = 'Zap' })
    Handlers.add('Action-Failed', function(msg) print(msg.Reason) end)
    Handlers.add('Announcement', function(msg) print(msg.Event .. ' ' .. msg.Data) end)
    Handlers.add('Tick', function()
      local state
      repeat
        local reply = Send({ Target = Game, Action = 'GetGameState' }).receive()
        state = require('json').decode(reply.Data)
      until state.Players[ao.id].mana >= 8000
      print(state.Players[ao.id])
      state.Players[ao.id] = nil
      Send({ Target = Game, Action = 'Zap', Victim = next(state.Players) })
    end)";

#[test]
fn an_arena_script_replaces_the_field_and_the_replay_holds_it() {
    let dir = TestDir::new();
    dir.write("arena.lua", ZAP_ARENA);
    dir.write("bot.lua", ZAPPER);
    let flags = "--arena arena.lua --replay m.replay --json";
    let output = dir.run(&format!("play ao-effect bot.lua random {SHORT} {flags}"));
    let result = output.json();
    assert_status(&result, 1, "eliminated", " by bot");

    let log = log(&dir);
    assert_contains(&log, "You are not playing.");
    assert_contains(&log, "{ energy = 0, health = 9, mana = 8000, x = 7, y = 7 }");
    assert_contains(&log, "Zapped Playing");
    dir.remove("arena.lua");
    assert_eq!(dir.json("verify m.replay"), result);
}

#[test]
fn a_broken_arena_script_is_no_bots_loss() {
    let dir = TestDir::new();
    let play = format!("play ao-effect random random {SHORT} --arena arena.lua");
    dir.write("arena.lua", "\nfunction (");
    dir.assert_fails(&play, 2, "the arena script did not load: arena.lua:2:");
    dir.write("arena.lua", "function onTick() while true do end end");
    dir.assert_fails(&play, 1, "the arena script arena.lua failed: it used up its");
    dir.assert_fails("play ants idle --arena arena.lua", 2, "ants has no such flag");
}

#[test]
#[ignore = "needs the shared folder beside the checkout"]
fn shared_guide_bots_fight_on_the_usual_field_and_on_the_guides() {
    let bots = format!("'{}' ", shared("examples/guide-bot.lua").display()).repeat(8);
    let guides_field = format!("--arena '{}'", shared("examples/guide-arena.lua").display());
    for flags in ["", &guides_field] {
        let result = TestDir::new().json(&format!("play ao-effect {bots} --seed 1 {flags}"));
        assert_eq!(result["players"].column("errors"), [0; 8], "{result}");
        let players = result["players"].items();
        assert!(players.iter().any(|player| player["score"].count() > 0), "{result}");
    }
}

#[test]
#[ignore = "needs the shared folder beside the checkout"]
fn shared_guide_bot_is_mostly_killed_by_the_champion() {
    let bot = shared("examples/guide-bot.lua");
    let champion_kills = |seed: &u32| {
        let duel = format!("play ao-effect champion '{}' --seed {seed}", bot.display());
        TestDir::new().json(&duel)["players"][0]["score"] == 1
    };
    assert!((0..10).filter(champion_kills).count() >= 8);
}
