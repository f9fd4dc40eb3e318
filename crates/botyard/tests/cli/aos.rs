//! The aos prompt, on its own and at a host.

use std::io::Write;
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::ao_effect::ARENA;
use crate::yard::{Outcome, Running, Yard, assert_contains, assert_flawless, eventually, shared};

fn start(yard: &Yard, line: &str) -> Running {
    let mut command = yard.command(line);
    command.stdin(Stdio::piped()).env("XDG_DATA_HOME", yard.path("data")).env("TERM", "xterm");
    Running::new(command)
}

fn type_in(yard: &Yard, arguments: &str, lines: &str) -> Outcome {
    let mut aos = start(yard, &format!("botyard aos {arguments}"));
    // It may have refused its arguments and gone.
    let _ = aos.child.stdin.take().unwrap().write_all(lines.as_bytes());
    aos.finish()
}

fn shown(yard: &Yard, arguments: &str, lines: &str) -> String {
    type_in(yard, arguments, lines).succeeded().stdout
}

const ENTER: &str = "Send({ Target = Game, Action = 'Register' })
Send({ Target = Game, Action = 'RequestTokens' })
Send({ Target = Game, Action = 'Transfer', Recipient = Game, Quantity = '1000' })\n";
const BALANCE: &str =
    "print('balance', Send({ Target = Game, Action = 'Balance' }).receive().Balance)\n.wait 1s\n";

#[test]
fn values_are_shown_and_a_mistake_does_not_end_the_session() {
    let typed = "\u{feff}1 + 1\r\nx = {\n  a = 'b' }\nx\n.editor\ny = 1\nreturn y\n.done\n.editor\nlost()\n.cancel\n\
                 nope()\n.lod\n.load missing.lua\nprint('\\27[2J\\27[31mred')\n.exit\n'unreached'";
    let expected = "2\n{ a = \"b\" }\nType lines, and then .done to run them or .cancel to drop them.\n1\n\
                    Type lines, and then .done to run them or .cancel to drop them.\n\
                    error: aos:1: attempt to call a nil value (global 'nope')\n\
                    error: unknown command `.lod`; choose from .load, .editor, .wait, .help, .exit\n\
                    error: missing.lua: cannot read it: No such file or directory (os error 2)\n\\u{1b}[2Jred\n";
    assert_eq!(shown(&Yard::new(), "", typed), expected);
    assert_eq!(type_in(&Yard::new(), "--strict", "assert(1 == 2)").code, Some(1));
}

#[test]
fn a_scripts_clock_stands_still_until_it_waits_and_the_seed_decides_the_rest() {
    let yard = Yard::new();
    let typed = format!("ao.id\n{ENTER}#Inbox\n.wait 1s\n#Inbox\n.wait 2min\nInbox[#Inbox].Data");
    let output = shown(&yard, "--seed 3", &typed);
    assert_contains(
        &output,
        "Message added to outbox\n0\nNew message from 3HS...3Xk: Action = Registered\n",
    );
    assert_contains(&output, "A round starts: greedy, aos.");
    assert_eq!(output, shown(&yard, "--seed 3", &typed));
    assert!(!yard.path("data").exists());
}

#[test]
fn a_named_process_keeps_its_id_globals_handlers_and_balance() {
    let yard = Yard::new();
    let first = shown(
        &yard,
        "ada",
        &format!(
            "ao.id\nN = math.random(1e9)\nN\nHandlers.add('Ping', function() print('pong') end)\n{ENTER}"
        ),
    );
    let again = shown(
        &yard,
        "ada",
        &format!("ao.id\nN\nSend({{ Target = ao.id, Action = 'Ping' }})\n{BALANCE}.wait 2min"),
    );
    assert!(first.lines().take(2).eq(again.lines().take(2)), "{first}{again}");
    ["pong", "balance 9999000", "A round starts: greedy, ada"]
        .into_iter()
        .for_each(|part| assert_contains(&again, part));

    let journal = "data/botyard/aos/ada.jsonl";
    yard.write(journal, yard.read(journal) + "{\"Message\":{\"cut sh");
    assert_contains(&shown(&yard, "ada", "'kept', N ~= nil"), "kept true");
    assert_contains(
        &shown(&yard, "ada --fresh", &format!("'kept', N ~= nil\n{BALANCE}")),
        "kept false\nbalance 0",
    );
    assert_eq!(type_in(&yard, "../ada", "").code, Some(2));
}

#[test]
fn an_endless_loop_at_the_prompt_is_undone() {
    let output = shown(&Yard::new(), "ada", "N = 1\nwhile true do N = 2 end\nN");
    assert!(
        output.starts_with("error: over-budget: it used up its")
            && output.ends_with("before that.\n1\n"),
        "{output}"
    );
}

#[test]
fn an_arena_script_is_pointed_to_its_flag_and_works_there() {
    let yard = Yard::new();
    yard.write("mod.lua", ARENA);
    assert_contains(&shown(&yard, "", ".load mod.lua"), "botyard aos --arena mod.lua");
    let zap = "for id in pairs(require('json').decode(Send({ Target = Game, Action = 'GetGameState' }).receive().Data).Players) do
               if id ~= ao.id then Send({ Target = Game, Action = 'Zap', Victim = id }) end end\n.wait 3s\n";
    let round = format!("{ENTER}.wait 6s\n{zap}");
    let output = shown(
        &yard,
        "--arena mod.lua --against idle --set wait=5s --replay m.replay",
        &round.repeat(2),
    );
    assert_eq!(
        output.matches("The round is over: 1. aos (1 kill), 2. idle").count(),
        2,
        "{output}"
    );
    assert_eq!(yard.json("verify m.replay")["players"][1]["score"], 1);
}

#[test]
#[ignore = "needs script, from util-linux"]
fn at_a_terminal_the_clock_runs_and_lines_come_back_from_the_history() {
    let yard = Yard::new();
    let session = |keys: &[(&str, &str)]| {
        yard.write("screen", "");
        let mut aos = start(&yard, "script -qefc 'botyard aos --speed 20' screen");
        for (awaited, typed) in keys {
            eventually(awaited, || yard.read("screen").contains(awaited));
            aos.child.stdin.as_mut().unwrap().write_all(typed.as_bytes()).unwrap();
        }
        aos.finish().succeeded();
    };
    let register =
        "N = (N or 40) + 1 print('n' .. N) Send({ Target = Game, Action = 'Register' })\r";
    session(&[("aos[Inbox:0]> ", register), ("Action = Registered", "\x03")]);
    session(&[("]> ", "\x1b[A\r"), ("n42", ".exit\r")]);
}

#[test]
#[ignore = "needs the shared folder beside the checkout"]
fn shared_guide_can_be_typed_as_printed() {
    let (yard, guide) =
        (Yard::new(), std::fs::read_to_string(shared("sources/ao-effect-guide.ko.txt")).unwrap());
    let typed = String::from_iter(
        guide
            .split_inclusive('\n')
            .filter(|line| line.starts_with("aos> ") || line.starts_with("//")),
    );
    let output = shown(&yard, "reader --strict", &(typed + ".wait 2s\n#Inbox"));
    ["Registered", "Credit-Notice", "Payment-Received", "Move-Failed", "Attack-Failed"]
        .into_iter()
        .for_each(|it| assert_contains(&output, it));

    let files = guide.split("\nnano ").skip(1).map(|step| {
        let (name, rest) = step.split_once('\n').unwrap();
        (name, rest.split("\nCtrl").next().unwrap().trim_start().split_once('\n').unwrap().1)
    });
    let signs = [
        "Started-Game: ",
        "Started-Game: ",
        "Started-Game: ",
        "Deciding next action.",
        "--arena ao-effect.lua",
    ];
    for ((name, code), sign) in files.zip(signs) {
        yard.write(name, code);
        let output = shown(&yard, "reader", &format!(".load {name}\n.wait 125s"));
        assert_contains(&output, sign);
        assert!(!output.contains("error"), "{output}");
    }
}

struct Guest(WebSocket<TcpStream>, Value);

impl Guest {
    fn join(address: &str, hello: Value) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        let mut guest =
            Self(tungstenite::client(format!("ws://{address}"), stream).unwrap().0, Value::Null);
        guest.send(hello);
        guest.1 = guest.next();
        guest
    }

    fn send(&mut self, json: Value) {
        self.0.send(Message::text(json.to_string())).unwrap();
    }

    fn next(&mut self) -> Value {
        serde_json::from_slice(&self.0.read().unwrap().into_data()).unwrap()
    }

    fn wait_for(&mut self, kind: &str) -> Value {
        std::iter::repeat_with(|| self.next())
            .find(|it| it["Action"] == kind || it["Event"] == kind)
            .unwrap()
    }
}

fn start_host(yard: &Yard, flags: &str) -> (Running, String) {
    let quick = "--set latency=20ms --set wait=1s --set duration=1s";
    let mut host =
        yard.start(&format!("botyard host ao-effect --listen 127.0.0.1:0 {quick} --json {flags}"));
    let address = host.address();
    (host, address)
}

#[test]
fn a_guest_sends_only_as_itself_and_comes_back_as_itself() {
    let yard = Yard::new();
    let (_host, address) = start_host(&yard, "");
    let [mut ada, mut eve] = [(); 2].map(|()| Guest::join(&address, json!({"name": "Ada"})));
    assert_eq!((&ada.1["name"], &eve.1["name"]), (&json!("Ada"), &json!("Ada-2")));
    ada.send(json!({"Target": ada.1["game"], "Action": "RequestTokens"}));
    ada.wait_for("Credit-Notice");
    let (id, key) = (ada.1["id"].clone(), ada.1["key"].clone());
    drop(ada);

    eve.send(json!({"Target": id, "Action": "Forged", "From": id, "Tags": {"From": id}}));
    eve.send(json!([{"Action": "Lost"}]));
    assert_contains(eve.wait_for("Host-Notice")["Data"].as_str().unwrap(), "needs a Target");
    assert_ne!(Guest::join(&address, json!({"key": id})).1["id"], id);
    assert_contains(
        Guest::join(&address, json!({"key": "short"})).1["error"].as_str().unwrap(),
        "at least 16",
    );

    let mut ada = Guest::join(&address, json!({"key": key}));
    assert_eq!((&ada.1["id"], &ada.1["name"]), (&id, &json!("Ada")));
    assert_eq!(ada.wait_for("Forged")["From"], eve.1["id"]);
    ada.send(json!({"Target": "any token", "Action": "Balance"}));
    assert_eq!(ada.next()["Balance"], "10000000");
}

#[test]
fn a_host_plays_round_after_round_with_a_prompt_and_outlives_a_broken_bot_of_its_own() {
    let yard = Yard::new();
    yard.write("loop.lua", "Handlers.add('Tick', function() while true do end end)");
    let (mut host, address) =
        start_host(&yard, "greedy loop.lua --players 3 --matches 2 --out class");
    let guests = ["ada", "bob"].map(|name| {
        let mut aos = start(&yard, &format!("botyard aos {name} --connect {address}"));
        let pay_again = ENTER.lines().last().unwrap();
        let rejoin = format!("Handlers.add('again', {{ Event = 'Started-Waiting-Period' }}, function() {pay_again} end)");
        write!(aos.child.stdin.as_mut().unwrap(), "{rejoin}\n{ENTER}").unwrap();
        aos
    });
    host.wait_for("loop.lua plays no more rounds");
    let results = host.finish().json_lines();
    assert_eq!((results.len(), &results[0]["players"][1]["status"]), (2, &json!("over-budget")));
    (0..3).for_each(|seat| assert_flawless(&results[1], seat));
    for result in &results {
        assert_eq!(yard.json(&format!("verify {}", result["replay"]))["digest"], result["digest"]);
    }
    assert_contains(&yard.read("class/standings.csv"), "bob");
    for mut aos in guests {
        aos.child.stdin.take();
        assert_contains(&aos.finish().succeeded().stdout, "Action = Payment-Received");
    }
}
