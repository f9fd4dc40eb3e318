//! The aos prompt, with an arena of its own.

use std::fs;

use crate::harness::{
    CommandOutput, ENTER_ROUND, TestDir, ZAP_ARENA, assert_contains, eventually, shared,
};

const PRINT_BALANCE: &str =
    "print('balance', Send({ Target = Game, Action = 'Balance' }).receive().Balance)\n.wait 1s\n";

/// Runs `botyard aos` with `lines` as all of its input.
fn type_in(dir: &TestDir, arguments: &str, lines: &str) -> CommandOutput {
    let mut prompt = dir.start_interactive(&format!("botyard aos {arguments}"));
    // It may have refused its arguments and gone.
    let _ = prompt.type_in(lines);
    prompt.close_stdin();
    prompt.finish()
}

#[track_caller]
fn shown(dir: &TestDir, arguments: &str, lines: &str) -> String {
    type_in(dir, arguments, lines).succeeded().stdout
}

#[test]
fn values_are_shown_and_a_mistake_does_not_end_the_session() {
    let typed = "\u{feff}1 + 1\r\n\
        x = {\n  a = 'b' }\nx\n\
        .editor\ny = 1\nreturn y\n.done\n\
        .editor\nlost()\n.cancel\n\
        nope()\n\
        .lod\n\
        .load missing.lua\n\
        print('\\27[2J\\27[31mred')\n\
        .exit\n\
        'unreached'";
    let expected = "2\n\
        { a = \"b\" }\n\
        Type lines, and then .done to run them or .cancel to drop them.\n1\n\
        Type lines, and then .done to run them or .cancel to drop them.\n\
        error: aos:1: attempt to call a nil value (global 'nope')\n\
        error: unknown command `.lod`; choose from .load, .editor, .wait, .help, .exit\n\
        error: missing.lua: cannot read it: NOT FOUND\n\
        \\u{1b}[2Jred\n";
    let not_found = std::io::Error::from_raw_os_error(2).to_string();
    let expected = expected.replace("NOT FOUND", &not_found);
    assert_eq!(shown(&TestDir::new(), "", typed), expected);
    assert_eq!(type_in(&TestDir::new(), "--strict", "assert(1 == 2)").code, Some(1));
}

#[test]
fn a_scripts_clock_stands_still_until_it_waits_and_the_seed_decides_the_rest() {
    let dir = TestDir::new();
    let typed =
        format!("ao.id\n{ENTER_ROUND}#Inbox\n.wait 1s\n#Inbox\n.wait 2min\nInbox[#Inbox].Data");
    let output = shown(&dir, "--seed 3", &typed);
    let late_reply =
        "Message added to outbox\n0\nNew message from 3HS...3Xk: Action = Registered\n";
    assert_contains(&output, late_reply);
    assert_contains(&output, "A round starts: greedy, aos.");
    assert_eq!(output, shown(&dir, "--seed 3", &typed));
    assert!(!dir.path("data").exists());
}

#[test]
fn a_named_process_keeps_its_id_globals_handlers_and_balance() {
    let dir = TestDir::new();
    let set_up =
        "ao.id\nN = math.random(1e9)\nN\nHandlers.add('Ping', function() print('pong') end)";
    let first = shown(&dir, "ada", &format!("{set_up}\n{ENTER_ROUND}"));
    let look = "ao.id\nN\nSend({ Target = ao.id, Action = 'Ping' })";
    let again = shown(&dir, "ada", &format!("{look}\n{PRINT_BALANCE}.wait 2min"));
    let first_lines: Vec<_> = first.lines().collect();
    let later_lines: Vec<_> = again.lines().collect();
    assert_eq!(first_lines[..2], later_lines[..2], "the id and N");
    assert_contains(&again, "pong");
    assert_contains(&again, "balance 9999000");
    assert_contains(&again, "A round starts: greedy, ada");

    let journal = "data/botyard/aos/ada.jsonl";
    dir.write(journal, dir.read(journal) + "{\"Message\":{\"cut sh");
    assert_contains(&shown(&dir, "ada", "'kept', N ~= nil"), "kept true");
    let fresh = shown(&dir, "ada --fresh", &format!("'kept', N ~= nil\n{PRINT_BALANCE}"));
    assert_contains(&fresh, "kept false\nbalance 0");
    assert_eq!(type_in(&dir, "../ada", "").code, Some(2));
}

#[test]
fn an_endless_loop_at_the_prompt_is_undone() {
    let output = shown(&TestDir::new(), "ada", "N = 1\nwhile true do N = 2 end\nN");
    assert!(output.starts_with("error: over-budget: it used up its"), "{output}");
    assert!(output.ends_with("before that.\n1\n"), "{output}");
}

#[test]
fn loading_a_blueprint_is_explained_and_is_no_error() {
    let output = shown(&TestDir::new(), "--strict", ".load-blueprint arena");
    assert_contains(&output, "the arena and its token are built in");
    assert_contains(&output, "--arena FILE");
}

#[test]
fn an_arena_script_is_pointed_to_its_flag_and_works_there() {
    let dir = TestDir::new();
    dir.write("mod.lua", ZAP_ARENA);
    assert_contains(&shown(&dir, "", ".load mod.lua"), "botyard aos --arena mod.lua");

    let zap_the_others = "do
        local reply = Send({ Target = Game, Action = 'GetGameState' }).receive()
        for id in pairs(require('json').decode(reply.Data).Players) do
          if id ~= ao.id then Send({ Target = Game, Action = 'Zap', Victim = id }) end
        end
      end";
    let round = format!("{ENTER_ROUND}.wait 6s\n{zap_the_others}\n.wait 3s\n");
    let flags = "--arena mod.lua --against idle --set wait=5s --replay m.replay";
    let output = shown(&dir, flags, &round.repeat(2));
    let wins = output.matches("The round is over: 1. aos (1 kill), 2. idle").count();
    assert_eq!(wins, 2, "{output}");
    assert_eq!(dir.json("verify m.replay")["players"][1]["score"], 1);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script, from util-linux"]
fn at_a_terminal_the_clock_runs_and_lines_come_back_from_the_history() {
    let dir = TestDir::new();
    let session = |steps: &[(&str, &str)]| {
        dir.write("screen", "");
        let mut prompt = dir.start_interactive("script -qefc 'botyard aos --speed 20' screen");
        for (awaited, typed) in steps {
            eventually(awaited, || dir.read("screen").contains(awaited));
            prompt.type_in(typed).unwrap();
        }
        prompt.finish().succeeded();
    };
    let register =
        "N = (N or 40) + 1 print('n' .. N) Send({ Target = Game, Action = 'Register' })\r";
    let ctrl_c = "\x03";
    let up_and_enter = "\x1b[A\r";
    session(&[("aos[Inbox:0]> ", register), ("Action = Registered", ctrl_c)]);
    session(&[("]> ", up_and_enter), ("n42", ".exit\r")]);
}

/// The name and the code of each file that the guide has its reader write with `nano`.
fn files_of(guide: &str) -> Vec<(&str, &str)> {
    let mut files = Vec::new();
    for step in guide.split("\nnano ").skip(1) {
        let (name, rest) = step.split_once('\n').unwrap();
        let before_saving = rest.split("\nCtrl").next().unwrap();
        let (_instruction, code) = before_saving.trim_start().split_once('\n').unwrap();
        files.push((name, code));
    }
    files
}

#[test]
#[ignore = "needs the shared folder beside the checkout"]
fn shared_guide_can_be_typed_as_printed() {
    let dir = TestDir::new();
    let guide = fs::read_to_string(shared("sources/ao-effect-guide.ko.txt")).unwrap();
    let is_typed = |line: &&str| line.starts_with("aos> ") || line.starts_with("//");
    let typed: String = guide.split_inclusive('\n').filter(is_typed).collect();
    let output = shown(&dir, "reader --strict", &(typed + ".wait 2s\n#Inbox"));
    for action in
        ["Registered", "Credit-Notice", "Payment-Received", "Move-Failed", "Attack-Failed"]
    {
        assert_contains(&output, action);
    }

    let files = files_of(&guide);
    let expected_outputs = [
        "Started-Game: ",
        "Started-Game: ",
        "Started-Game: ",
        "Deciding next action.",
        "--arena ao-effect.lua",
    ];
    assert_eq!(files.len(), expected_outputs.len());
    for ((name, code), expected) in files.into_iter().zip(expected_outputs) {
        dir.write(name, code);
        let output = shown(&dir, "reader", &format!(".load {name}\n.wait 125s"));
        assert_contains(&output, expected);
        assert!(!output.contains("error"), "{output}");
    }
}
