//! `botyard join` at a host of `ao-effect`.

use super::proxy::Proxy;
use super::setup::{QUICK_ARENA, join, start_host, unpacked};
use crate::harness::{
    TELLTALE_LUA, TestDir, ZAP_ARENA, assert_contains, assert_has_secrets, assert_no_secrets,
};

/// It pays no stake itself, and says when a `Tick` has set its loop going.
const WALKER: &str = r#"
Handlers.add("Tick", function(msg)
  if msg.Data ~= "own" then print("set going") end
  Send({ Target = Game, Action = "PlayerMove", Direction = "Up" })
  Send({ Target = ao.id, Action = "Tick", Data = "own" })
end)
"#;

/// A program that moves once, and says when it hears of a move.
const SHELL_WALKER: &str = r#"
while read -r message; do
    case $message in
    *Started-Game*) echo '[{"Target":"game","Action":"PlayerMove","Direction":"Up"}]' ;;
    *Player-Moved*) echo moved >&2; echo '[]' ;;
    *) echo '[]' ;;
    esac
done
"#;

#[test]
fn a_lua_bot_enters_round_after_round_and_sees_no_secret_of_another() {
    let dir = TestDir::new();
    dir.write("SECRETPATH/own.lua", TELLTALE_LUA.replace("if id ~= ao.id", "if false"));
    dir.write("walker.lua", WALKER);
    let flags = "SECRETPATH/own.lua --matches 2 --out class";
    let (host, address) = start_host(&dir, &format!("{QUICK_ARENA} {flags}"));
    let output = join(&dir, &address, "walker.lua --out own").finish();
    assert_contains(&output.stderr, "[walker.lua] set going");
    let results = output.json_lines();
    assert_eq!(results.len(), 2);
    for result in &results {
        assert_eq!(result["players"].column("name"), ["own.lua", "walker.lua"]);
        dir.json(&format!("verify {}", result["replay"]));
        assert_no_secrets(&unpacked(&dir, result["replay"].text()));
        let transcript = dir.stdout(&format!("transcript {} --seat 1", result["replay"]));
        assert_contains(&transcript, r#""Action":"PlayerMove""#);
    }
    host.finish().succeeded();
    assert_has_secrets(&unpacked(&dir, "class/match-0001.replay"), "LOG PATH NOTE");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_and_a_built_in_bot_play_each_other() {
    let dir = TestDir::new();
    dir.write("walker.sh", SHELL_WALKER);
    let (_host, address) = start_host(&dir, &format!("{QUICK_ARENA} --matches 1"));
    let built_in = join(&dir, &address, "idle");
    let program = join(&dir, &address, "'Ada=stdio:sh walker.sh'").finish();
    assert_contains(&program.stderr, "[Ada] moved");
    let [program, built_in] = [program.json(), built_in.finish().json()];
    assert_eq!(program["seat"].count() + built_in["seat"].count(), 1);
    assert_eq!(program["players"][program["seat"].count() as usize]["name"], "Ada");
}

#[test]
fn a_lua_bot_that_does_not_load_never_gets_to_the_arena() {
    let dir = TestDir::new();
    dir.write("broken.lua", "error('no luck')");
    let (_host, address) = start_host(&dir, &format!("{QUICK_ARENA} idle"));
    let message = "the bot cannot start: it did not load: broken.lua:1: no luck";
    dir.assert_fails(&format!("join {address} broken.lua"), 1, message);
}

#[test]
fn a_bot_that_is_cut_off_in_a_round_plays_on_and_the_result_says_so() {
    let dir = TestDir::new();
    dir.write("arena.lua", ZAP_ARENA);
    dir.write("bot.lua", WALKER);
    let flags = "idle --arena arena.lua --set duration=10min --matches 1";
    let (mut host, address) = start_host(&dir, &format!("{QUICK_ARENA} {flags}"));
    let wifi = Proxy::to(&address);
    let mut student = join(&dir, &wifi.address, "Ada=bot.lua");
    student.wait_for("[Ada] set going");
    wifi.cut();
    host.wait_for("dropped out");
    // Its next version ends the round as soon as it is set going.
    let zap = "Send({ Target = Game, Action = 'Zap', Victim = ao.id })";
    dir.write("bot.lua", format!("Handlers.add('Tick', function() {zap} end)"));
    wifi.lead_to(&address);
    let result = student.finish().json();
    assert_contains(result["players"][1]["detail"].text(), "had no connection to the host for");
}
