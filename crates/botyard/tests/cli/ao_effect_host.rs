//! `botyard host ao-effect`, with WebSocket clients and aos prompts.

use std::net::TcpStream;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::harness::{
    ENTER_ROUND, Json, LONG_WAIT, RunningCommand, TestDir, assert_contains, assert_flawless,
};

/// A process that has joined the host over a WebSocket.
struct SocketClient {
    socket: WebSocket<TcpStream>,
    /// The host's answer to the client's first frame.
    welcome: Json,
}

impl SocketClient {
    fn join(address: &str, hello: Value) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(LONG_WAIT)).unwrap();
        let (mut socket, _) = tungstenite::client(format!("ws://{address}"), stream).unwrap();
        socket.send(Message::text(hello.to_string())).unwrap();
        let welcome = Json::parse(socket.read().unwrap().to_text().unwrap());
        Self { socket, welcome }
    }

    fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    fn receive(&mut self) -> Json {
        Json::parse(self.socket.read().unwrap().to_text().unwrap())
    }

    /// Skips messages up to the one with this action, and gives it.
    fn wait_for(&mut self, action: &str) -> Json {
        loop {
            let message = self.receive();
            if message.optional("Action").is_some_and(|found| found == action) {
                return message;
            }
        }
    }

    fn wait_for_event(&mut self, event: &str) {
        while self.wait_for("Announcement")["Event"] != event {}
    }

    fn pay(&mut self) {
        self.send(json!([
            {"Target": "game", "Action": "Register"},
            {"Target": "game", "Action": "RequestTokens"},
            {"Target": "game", "Action": "Transfer", "Recipient": "game", "Quantity": "1000"},
        ]));
    }

    /// Pays in each wait, until a round has started with its stake.
    fn enter_a_round(&mut self) {
        self.pay();
        loop {
            match self.wait_for("Announcement")["Event"].text() {
                "Started-Waiting-Period" => self.pay(),
                "Started-Game" => return,
                _ => {}
            }
        }
    }

    /// Closes the connection, and waits until the host has closed its end too.
    fn leave(mut self) -> Json {
        self.socket.close(None).unwrap();
        while self.socket.read().is_ok() {}
        self.welcome
    }
}

fn start_host(dir: &TestDir, flags: &str) -> (RunningCommand, String) {
    let quick = "--set latency=20ms --set wait=1s --set duration=3s";
    let mut host =
        dir.start(&format!("botyard host ao-effect --listen 127.0.0.1:0 {quick} --json {flags}"));
    let address = host.address();
    (host, address)
}

#[test]
fn a_client_sends_only_as_itself_and_comes_back_as_itself() {
    let dir = TestDir::new();
    let (_host, address) = start_host(&dir, "");
    let mut ada = SocketClient::join(&address, json!({"name": "Ada"}));
    let mut eve = SocketClient::join(&address, json!({"name": "Ada"}));
    assert_eq!(ada.welcome["name"], "Ada");
    assert_eq!(eve.welcome["name"], "Ada-2");
    ada.send(json!({"Target": ada.welcome["game"].text(), "Action": "RequestTokens"}));
    ada.wait_for("Credit-Notice");
    let adas_welcome = ada.leave();
    let id = adas_welcome["id"].text();

    eve.send(json!({"Target": id, "Action": "Forged", "From": id, "Tags": {"From": id}}));
    eve.send(json!([{"Action": "Lost"}]));
    assert_contains(eve.wait_for("Host-Notice")["Data"].text(), "needs a Target");
    let with_id_as_key = SocketClient::join(&address, json!({"key": id})).welcome;
    assert_ne!(with_id_as_key["id"].text(), id);
    let with_short_key = SocketClient::join(&address, json!({"key": "short"})).welcome;
    assert_contains(with_short_key["error"].text(), "at least 16");

    let mut ada = SocketClient::join(&address, json!({"key": adas_welcome["key"].text()}));
    assert_eq!(ada.welcome["id"], id);
    assert_eq!(ada.welcome["name"], "Ada");
    assert_eq!(ada.wait_for("Forged")["From"], eve.welcome["id"].text());
    ada.send(json!({"Target": "any token", "Action": "Balance"}));
    assert_eq!(ada.receive()["Balance"], "10000000");
}

/// Starts an aos prompt that joins the host, and pays for every round.
fn start_prompt(dir: &TestDir, name: &str, address: &str) -> RunningCommand {
    let pay = ENTER_ROUND.lines().last().unwrap();
    let pattern = "{ Event = 'Started-Waiting-Period' }";
    let pay_again = format!("Handlers.add('again', {pattern}, function() {pay} end)");
    let mut prompt = dir.start_interactive(&format!("botyard aos {name} --connect {address}"));
    prompt.type_in(&format!("{pay_again}\n{ENTER_ROUND}")).unwrap();
    prompt
}

#[test]
fn a_host_plays_round_after_round_with_a_prompt_and_outlives_a_broken_bot_of_its_own() {
    let dir = TestDir::new();
    dir.write("loop.lua", "Handlers.add('Tick', function() while true do end end)");
    let flags = "greedy loop.lua --players 3 --matches 2 --out class";
    let (mut host, address) = start_host(&dir, flags);
    let prompts = ["ada", "bob"].map(|name| start_prompt(&dir, name, &address));
    host.wait_for("loop.lua plays no more rounds");

    let results = host.finish().json_lines();
    assert_eq!(results.len(), 2);
    assert_eq!(results[0]["players"][1]["status"], "over-budget");
    for seat in 0..3 {
        assert_flawless(&results[1], seat);
    }
    for result in &results {
        let verified = dir.json(&format!("verify {}", result["replay"]));
        assert_eq!(verified["digest"].text(), result["digest"].text());
    }
    assert_contains(&dir.read("class/standings.csv"), "bob");
    for mut prompt in prompts {
        prompt.close_stdin();
        assert_contains(&prompt.finish().succeeded().stdout, "Action = Payment-Received");
    }
}

#[test]
fn a_client_that_pays_and_leaves_before_the_round_gets_no_seat() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "idle --set wait=3s --matches 1");
    let mut ada = SocketClient::join(&address, json!({"name": "Ada"}));
    // A wait that has only just begun leaves her the time to go.
    ada.send(json!({"Target": "game", "Action": "Register"}));
    ada.wait_for_event("Not-Enough-Players");
    ada.pay();
    ada.wait_for("Payment-Received");
    ada.leave();
    host.wait_for("dropped out");

    let mut ben = SocketClient::join(&address, json!({"name": "Ben"}));
    ben.send(json!({"Target": "game", "Action": "Register"}));
    ben.wait_for_event("Not-Enough-Players");
    ben.enter_a_round();
    // Leaving now saves nobody from the result.
    ben.leave();
    assert_eq!(host.finish().json()["players"].column("name"), ["idle", "Ben"]);
}

#[test]
fn a_row_stays_with_its_key_when_the_host_restarts() {
    let dir = TestDir::new();
    let hello = |key: &str| json!({"name": "Ada", "key": key.repeat(16)});
    let (host, address) = start_host(&dir, "idle --matches 1 --out class");
    let mut ada = SocketClient::join(&address, hello("a"));
    ada.enter_a_round();
    host.finish().succeeded();

    let (_host, address) = start_host(&dir, "idle --out class");
    assert_eq!(SocketClient::join(&address, hello("b")).welcome["name"], "Ada-2");
    assert_eq!(SocketClient::join(&address, hello("a")).welcome["name"], "Ada");
}

#[test]
#[ignore = "needs Python"]
fn a_restart_of_the_python_kit_is_the_same_player_and_a_copy_of_it_is_not() {
    let dir = TestDir::new();
    let (mut host, address) = start_host(&dir, "--players 3");
    let mut start = |folder: &str| {
        let _kit = dir.start(&format!("python3 {folder}/main.py {address}"));
        host.wait_for("joined from").rsplit(' ').next().unwrap().to_owned()
    };
    dir.run("new ao-effect Ada --lang python").succeeded();
    let first_id = start("Ada");
    assert_eq!(start("Ada"), first_id);
    dir.start("cp -r Ada copy").finish().succeeded();
    assert_ne!(start("copy"), first_id);
}
