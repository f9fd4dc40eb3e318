//! The protocol of `empire`, from the referee's side and from a bot's.

use std::fs;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::{
    EMPIRE_ROAD, Json, NO_HURRY, TestDir, assert_contains, assert_flawless, assert_status,
    eventually, exchange, joined_text, repository, shared,
};

/// A bot that gives these replies after its name, and records what it gets in `requests`.
fn scripted(replies: &[&str]) -> String {
    let mut words = vec!["test_player", "--record", "requests"];
    for reply in replies {
        words.extend(["--reply", reply]);
    }
    let spec = format!("run:{}", shell_words::join(words));
    shell_words::quote(&spec).into_owned()
}

/// The bodies that the first seat of `m.replay` was sent.
fn requests(dir: &TestDir) -> Vec<Json> {
    let entries = dir.json_lines("transcript m.replay --seat 0");
    let bodies = entries.iter().map(|entry| &entry["request"]).filter(|body| !body.is_null());
    bodies.map(|body| Json::parse(body.text())).collect()
}

/// The request of round 0 in the protocol's document, which has a shorter catalogue.
fn sources_round_0() -> Value {
    let upgrade = |id, name, price, productivity, dependency, defense| {
        json!({"upgradeid": id, "name": name, "price": price, "productivity_bonus": productivity,
               "dependency": dependency, "defense_bonus": defense})
    };
    let unit = |id, name, price, dependency, defense| {
        json!({"unitid": id, "name": name, "price": price, "dependency": dependency,
               "attack_power": 1, "defense_level": defense, "speed": 1})
    };
    json!({
        "yourid": 1, "timeout": 5, "round_length": 20,
        "available_units": [unit(1, "Harcos", 4, 0, 1), unit(2, "Falanx", 5, 2, 2)],
        "available_upgrades": [
            upgrade(1, "Bronzmuvesseg", 5, 10, 0, 0),
            upgrade(2, "Vasmuvesseg", 5, 5, 1, 0),
            upgrade(3, "Kiralysag", 12, 25, 1, 50),
        ],
    })
}

/// The first request of round 1 in the protocol's document, without its map.
fn sources_round_1() -> Value {
    json!({
        "round_number": 1,
        "player_info": [
            {"playerid": 1, "money": 7, "upgrades": []},
            {"playerid": 2, "money": 7, "upgrades": []},
        ],
        "territories": [["B", 1], ["F", 1], ["H", 2], ["L", 2]],
        "units": [
            ["1_1_1", 1, "A", 1], ["1_1_2", 1, "A", 1], ["2_1_1", 1, "M", 2], ["2_1_2", 1, "M", 2],
        ],
        "towns": [["A", 1], ["M", 2]],
    })
}

#[test]
#[ignore = "needs the shared folder beside the checkout"]
fn shared_example_has_the_sources_fields_and_its_commands_are_legal() {
    let dir = TestDir::new();
    let bot = scripted(&[
        r#"{"type":"move","from":"A","to":"B","unitid":"1_1_1"}"#,
        r#"{"type":"buy_upgrade","upgradeid":1}"#,
        r#"{"type":"pass"}"#,
        r#"{"type":"pass"}"#,
        r#"{"type":"buy_upgrade","upgradeid":2}"#,
        r#"{"type":"buy_unit","unittype":2,"nodeid":"B"}"#,
    ]);
    let map = shared("examples/empire-ring.json");
    let flags =
        format!("--map '{}' --set timeout=5s --set rounds=3 --replay m.replay", map.display());
    assert_flawless(&dir.json(&format!("play empire {bot} idle {flags}")), 0);
    let requests = requests(&dir);
    assert_eq!(requests[7]["units"][2], json!(["1_2_3", 2, "B", 1]));

    let mut round_0 = json!(requests[0]);
    round_0["available_units"].as_array_mut().unwrap().truncate(2);
    round_0["available_upgrades"].as_array_mut().unwrap().truncate(3);
    assert_eq!(round_0, sources_round_0());

    let edges = requests[1]["map"].items();
    for expected in [["A", "B"], ["A", "F"], ["C", "H"], ["C", "B"], ["B", "A"], ["B", "C"]] {
        assert!(edges.iter().any(|edge| *edge == expected), "{expected:?}");
    }
    let mut round_1 = json!(requests[1]);
    round_1.as_object_mut().unwrap().remove("map");
    assert_eq!(round_1, sources_round_1());
}

#[test]
fn the_transcript_in_the_docs_is_what_crosses_the_wire() {
    let page = fs::read_to_string(repository().join("docs/empire-protocol.md")).unwrap();
    let (_, from_block) = page.split_once("```text\n").unwrap();
    let (block, _) = from_block.split_once("```").unwrap();
    let unwrapped = block.replace("\n   ", "");
    let lines_after = |mark| unwrapped.lines().filter_map(move |line| line.strip_prefix(mark));
    let documented_requests: Vec<_> = lines_after("> ").collect();
    let documented_replies: Vec<_> = lines_after("< ").collect();
    let map = page.split('`').find(|part| part.starts_with(r#"{"starts""#)).unwrap();

    let dir = TestDir::new();
    dir.write("road.json", map);
    let bot = scripted(&documented_replies[1..]);
    dir.json(&format!("play empire {bot} idle --map road.json --set rounds=2"));
    let recorded = dir.read("requests");
    let heads_and_bodies = recorded.split("POST / ").filter_map(|post| post.split_once("\r\n\r\n"));
    let bodies: Vec<_> = heads_and_bodies.map(|(_, body)| body).collect();
    assert_eq!(bodies, documented_requests);
}

#[test]
fn a_replay_rebuilds_every_request_byte_for_byte_as_posted_to_the_url_given() {
    let dir = TestDir::new();
    let mut bot = dir.start("test_player --record requests --fault never-pass --rounds 2");
    let url = format!("http://{}/teams//elek?v=2", bot.address());
    dir.write("road.json", EMPIRE_ROAD);
    let flags = format!("--map road.json --replay m.replay --seed 1 {NO_HURRY}");
    let result = dir.json(&format!("play empire {url} greedy {flags}"));
    assert_eq!(result["players"][0]["name"], "Elek");

    let entries = dir.json_lines("transcript m.replay --seat 0");
    eventually("the bot has read all", || dir.read("requests").ends_with(r#""gameover""#));
    let recorded = dir.read("requests");
    assert_eq!(joined_text(&entries, "wire"), recorded);
    assert!(recorded.starts_with("POST /teams//elek?v=2 HTTP/1.1\r\n"));
    assert_eq!(recorded.matches("gameover").count(), 1);
}

#[test]
fn a_built_in_bot_plays_the_same_over_http_and_stdio() {
    let dir = TestDir::new();
    let units = "[\
        {unitid=1,name='Pike',price=3,dependency=0,attack_power=2,defense_level=3,speed=1},\
        {unitid=7,name='Knight',price=6,dependency=3,attack_power=6,defense_level=2,speed=3}]";
    let flags = format!("--seed 4 --set rounds=25 --set \"units={units}\" {NO_HURRY}");
    let play = |bot: &str| dir.json(&format!("play empire 'a={bot}' greedy random {flags}"));
    for level in ["random", "greedy", "champion"] {
        let built_in = play(level);
        assert_eq!(play(&format!("run:botyard bot empire {level}")), built_in);
        assert_eq!(play(&format!("stdio:botyard bot empire {level} --stdio")), built_in);
    }
}

#[test]
fn a_served_bot_plays_game_after_game_but_takes_one_seat() {
    let dir = TestDir::new();
    let mut bot = dir.start("botyard bot empire champion --port 0");
    let url = format!("http://{}", bot.address());
    for (seat, bots) in [format!("{url} random"), format!("random {url}")].iter().enumerate() {
        let result = dir.json(&format!("play empire {bots} --seed 2 {NO_HURRY}"));
        assert_flawless(&result, seat);
        assert_status(&result, 1 - seat, "eliminated", "its last town was taken");
        assert_eq!(result["players"][seat]["name"], "champion");
        assert_eq!(result["end"], "last-standing");
    }
    dir.assert_fails(&format!("play empire {url} {url}/"), 2, "is named twice");
    dir.assert_fails(&format!("play ants {url}"), 2, "ants bots do not speak HTTP");
}

fn post(address: &str, path: &str, headers: &str, body: &str) -> String {
    let length = body.len();
    let request =
        format!("POST {path} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
    exchange(TcpStream::connect(address).unwrap(), &request)
}

#[test]
fn a_served_bot_takes_another_referees_ids_and_survives_its_mistakes() {
    let scout = json!({
        "unitid": 5, "name": "", "price": 1, "dependency": 0,
        "attack_power": 1, "defense_level": 1, "speed": 1,
    });
    let round_0 = json!({
        "yourid": 4, "timeout": 3, "round_length": 20,
        "available_units": [scout], "available_upgrades": [],
    });
    let turn = json!({
        "round_number": 1, "last_command_status": "", "territories": [],
        "player_info": [
            {"playerid": 9, "money": 0, "upgrades": []},
            {"playerid": 4, "money": 0, "upgrades": []},
        ],
        "map": [["x", "y"], ["y", "z"]],
        "towns": [["x", 4], ["z", 9]],
        "units": [["scout", 5, "x", 4]],
    });
    let dir = TestDir::new();
    let mut bot = dir.start("botyard bot empire greedy");
    let address = bot.address();
    let ask = |body: &Value| post(&address, "/any", "", &body.to_string());
    assert_contains(&ask(&turn), "round 0 has not come");
    assert_contains(&ask(&round_0), r#"{"name":"greedy"}"#);
    assert_contains(&ask(&turn), r#"{"type":"move","unitid":"scout","from":"x","to":"y"}"#);
    assert_contains(&ask(&turn), r#"{"type":"pass"}"#);
}

#[test]
fn bots_join_a_host_match_after_match() {
    let dir = TestDir::new();
    let flags = format!("--matches 3 --set rounds=8 {NO_HURRY} --json");
    let mut host = dir.start(&format!("botyard host empire --listen 127.0.0.1:0 {flags}"));
    let address = host.address();
    let refused = [
        ("/", "", r#"{"port":1}"#, "expected a POST to /join"),
        ("/join", "", r#"{"port":0}"#, "expected a body such as"),
        ("/join", "", r#"{"port":1,"path":"@localhost/"}"#, "`path` must start with /"),
        ("/join", "Origin: null\r\n", r#"{"port":1}"#, "from a web page"),
    ];
    for (path, headers, body, reason) in refused {
        assert_contains(&post(&address, path, headers, body), reason);
    }

    let join = |level| format!("botyard bot empire {level} --discovery {address} --rejoin");
    let bots = [dir.start(&join("greedy")), dir.start(&join("random"))];
    let results = host.finish().json_lines();
    assert_eq!(results.len(), 3);
    for result in &results {
        assert_flawless(result, 0);
        assert_flawless(result, 1);
    }
    for bot in bots {
        assert_contains(&bot.finish().succeeded().stderr, "the host has closed");
    }
}

/// A config file in which upgrade 5 needs 4, 4 needs 2, and 2 needs `first_dependency`.
fn chain_of_upgrades(first_dependency: u32) -> String {
    let mut config = "rounds = 2\n".to_owned();
    for (id, dependency) in [(2, first_dependency), (4, 2), (5, 4)] {
        config += &format!(
            "[[upgrades]]\nupgradeid = {id}\nname = 'Ékírás'\nprice = 1\n\
             dependency = {dependency}\nproductivity_bonus = 0\ndefense_bonus = 0\n"
        );
    }
    config
}

#[test]
fn a_catalogue_is_read_from_a_config_file_and_checked() {
    let dir = TestDir::new();
    dir.write("c.toml", chain_of_upgrades(0));
    dir.json("play empire idle idle --config c.toml --replay m.replay");
    assert_eq!(requests(&dir)[0]["available_upgrades"][2]["name"], "Ékírás");

    dir.write("c.toml", chain_of_upgrades(5));
    let message =
        "c.toml, line 2: the upgrades depend on one another in a circle: 2 needs 5 needs 4 needs 2";
    dir.assert_fails("play empire idle idle --config c.toml", 2, message);
}
