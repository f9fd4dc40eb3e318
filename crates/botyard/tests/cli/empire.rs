//! The contest's protocol, from both sides.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::yard::{Yard, assert_contains, assert_fate, assert_flawless, repository, shared};

/// A road from A to E, on which the test bots go to and fro between A and B.
pub const ROAD: &str = r#"{"starts":["A","E"],"edges":[["A","B"],["B","C"],["C","D"],["D","E"]]}"#;

fn scripted(replies: &[impl AsRef<str>]) -> String {
    let flags = replies.iter().flat_map(|reply| ["--reply", reply.as_ref()]);
    let command =
        shell_words::join(["test_player", "--record", "requests"].into_iter().chain(flags));
    shell_words::quote(&format!("run:{command}")).into_owned()
}

fn requests(yard: &Yard) -> Vec<Value> {
    let entries = yard.json_lines("transcript m.replay --seat 0");
    let bodies = entries.iter().filter_map(|entry| entry["request"].as_str());
    bodies.map(|body| serde_json::from_str(body).unwrap()).collect()
}

#[test]
#[ignore = "needs the shared folder beside the checkout"]
fn shared_example_has_the_sources_fields_and_its_commands_are_legal() {
    let (yard, pass) = (Yard::new(), r#"{"type":"pass"}"#);
    let bot = scripted(&[
        r#"{"type":"move","from":"A","to":"B","unitid":"1_1_1"}"#,
        r#"{"type":"buy_upgrade","upgradeid":1}"#,
        pass,
        pass,
        r#"{"type":"buy_upgrade","upgradeid":2}"#,
        r#"{"type":"buy_unit","unittype":2,"nodeid":"B"}"#,
    ]);
    let map = shared("examples/empire-ring.json");
    let flags =
        format!("--map '{}' --set timeout=5s --set rounds=3 --replay m.replay", map.display());
    assert_flawless(&yard.json(&format!("play empire {bot} idle {flags}")), 0);
    let mut requests = requests(&yard);
    assert_eq!(requests[7]["units"][2], json!(["1_2_3", 2, "B", 1]));

    requests[0]["available_units"].as_array_mut().unwrap().truncate(2);
    requests[0]["available_upgrades"].as_array_mut().unwrap().truncate(3);
    let upgrade = |id, name, price, productivity, dependency, defense| {
        json!({"upgradeid": id, "name": name, "price": price, "productivity_bonus": productivity,
               "dependency": dependency, "defense_bonus": defense})
    };
    let unit = |id, name, price, dependency, defense| {
        json!({"unitid": id, "name": name, "price": price, "dependency": dependency,
               "attack_power": 1, "defense_level": defense, "speed": 1})
    };
    let round_0 = json!({
        "yourid": 1, "timeout": 5, "round_length": 20,
        "available_units": [unit(1, "Harcos", 4, 0, 1), unit(2, "Falanx", 5, 2, 2)],
        "available_upgrades": [
            upgrade(1, "Bronzmuvesseg", 5, 10, 0, 0),
            upgrade(2, "Vasmuvesseg", 5, 5, 1, 0),
            upgrade(3, "Kiralysag", 12, 25, 1, 50),
        ],
    });
    assert_eq!(requests[0], round_0);

    let edges = requests[1].as_object_mut().unwrap().remove("map").unwrap();
    for edge in [["A", "B"], ["A", "F"], ["C", "H"], ["C", "B"], ["B", "A"], ["B", "C"]] {
        assert!(edges.as_array().unwrap().contains(&json!(edge)));
    }
    let round_1 = json!({
        "round_number": 1,
        "player_info": [{"playerid": 1, "money": 7, "upgrades": []}, {"playerid": 2, "money": 7, "upgrades": []}],
        "territories": [["B", 1], ["F", 1], ["H", 2], ["L", 2]],
        "units": [["1_1_1", 1, "A", 1], ["1_1_2", 1, "A", 1], ["2_1_1", 1, "M", 2], ["2_1_2", 1, "M", 2]],
        "towns": [["A", 1], ["M", 2]],
    });
    assert_eq!(requests[1], round_1);
}

#[test]
fn the_transcript_in_the_docs_is_what_crosses_the_wire() {
    let page = std::fs::read_to_string(repository().join("docs/empire-protocol.md")).unwrap();
    let block = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let block = block.replace("\n   ", "");
    let lines = |mark| Vec::from_iter(block.lines().filter_map(|line| line.strip_prefix(mark)));
    let yard = Yard::new();
    yard.write("road.json", page.split('`').find(|part| part.starts_with(r#"{"starts""#)).unwrap());
    let bot = scripted(&lines("< ")[1..]);
    yard.json(&format!("play empire {bot} idle --map road.json --set rounds=2"));
    let recorded = yard.read("requests");
    let bodies =
        recorded.split("POST / ").filter_map(|request| Some(request.split_once("\r\n\r\n")?.1));
    assert_eq!(Vec::from_iter(bodies), lines("> "));
}

#[test]
fn a_replay_rebuilds_every_request_byte_for_byte_as_posted_to_the_url_given() {
    let yard = Yard::new();
    let mut bot = yard.start("test_player --record requests --fault never-pass --rounds 2");
    let url = format!("http://{}/teams//elek?v=2", bot.address());
    yard.write("road.json", ROAD);
    let result =
        yard.json(&format!("play empire {url} greedy --map road.json --replay m.replay --seed 1"));
    assert_eq!(result["players"][0]["name"], "Elek");
    let entries = yard.json_lines("transcript m.replay --seat 0");
    let recorded = yard.read("requests");
    assert_eq!(
        String::from_iter(entries.iter().filter_map(|entry| entry["wire"].as_str())),
        recorded
    );
    assert!(recorded.starts_with("POST /teams//elek?v=2 HTTP/1.1\r\n"));
    assert!(recorded.ends_with(r#""gameover""#) && recorded.matches("gameover").count() == 1);
}

#[test]
fn a_built_in_bot_plays_the_same_over_http_and_stdio() {
    let yard = Yard::new();
    let units = "[{unitid=1,name='Pike',price=3,dependency=0,attack_power=2,defense_level=3,speed=1},\
                  {unitid=7,name='Knight',price=6,dependency=3,attack_power=6,defense_level=2,speed=3}]";
    for level in ["random", "greedy", "champion"] {
        let flags = format!("greedy random --seed 4 --set rounds=25 --set \"units={units}\"");
        let play = |bot: String| yard.json(&format!("play empire 'a={bot}' {flags}"));
        let built_in = play(level.to_owned());
        assert_eq!(play(format!("run:botyard bot empire {level}")), built_in);
        assert_eq!(play(format!("stdio:botyard bot empire {level} --stdio")), built_in);
    }
}

#[test]
fn a_served_bot_plays_game_after_game_but_takes_one_seat() {
    let yard = Yard::new();
    let mut bot = yard.start("botyard bot empire champion --port 0");
    let url = format!("http://{}", bot.address());
    for (seat, bots) in [format!("{url} random"), format!("random {url}")].iter().enumerate() {
        let result = yard.json(&format!("play empire {bots} --seed 2"));
        assert_flawless(&result, seat);
        assert_fate(&result, 1 - seat, "eliminated", "its last town was taken");
        assert_eq!(
            (&result["players"][seat]["name"], &result["end"]),
            (&json!("champion"), &json!("last-standing"))
        );
    }
    yard.assert_fails(&format!("play empire {url} {url}/"), 2, "is named twice");
    yard.assert_fails(&format!("play ants {url}"), 2, "ants bots do not speak HTTP");
}

fn post(address: &str, path: &str, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "POST {path} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len())
        .unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

#[test]
fn a_served_bot_takes_another_referees_ids_and_survives_its_mistakes() {
    let yard = Yard::new();
    let mut bot = yard.start("botyard bot empire greedy");
    let address = bot.address();
    let ask = |body: &Value| post(&address, "/any", "", &body.to_string());
    let turn = json!({
        "round_number": 1, "last_command_status": "", "territories": [],
        "player_info": [{"playerid": 9, "money": 0, "upgrades": []}, {"playerid": 4, "money": 0, "upgrades": []}],
        "map": [["x", "y"], ["y", "z"]], "towns": [["x", 4], ["z", 9]], "units": [["scout", 5, "x", 4]],
    });
    assert_contains(&ask(&turn), "round 0 has not come");
    let scout = json!({"unitid": 5, "name": "", "price": 1, "dependency": 0, "attack_power": 1, "defense_level": 1, "speed": 1});
    let round_0 = json!({"yourid": 4, "timeout": 3, "round_length": 20, "available_units": [scout], "available_upgrades": []});
    assert_contains(&ask(&round_0), r#"{"name":"greedy"}"#);
    assert_contains(&ask(&turn), r#"{"type":"move","unitid":"scout","from":"x","to":"y"}"#);
    assert_contains(&ask(&turn), r#"{"type":"pass"}"#);
}

#[test]
fn bots_join_a_host_match_after_match() {
    let yard = Yard::new();
    let mut host =
        yard.start("botyard host empire --listen 127.0.0.1:0 --matches 3 --set rounds=8 --json");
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
    let bots = ["greedy", "random"]
        .map(|it| yard.start(&format!("botyard bot empire {it} --discovery {address} --rejoin")));
    let results = host.finish().json_lines();
    assert_eq!(results.len(), 3);
    results.iter().for_each(|result| (0..2).for_each(|seat| assert_flawless(result, seat)));
    for bot in bots {
        assert_contains(&bot.finish().succeeded().stderr, "the host has closed");
    }
}

#[test]
fn a_catalogue_is_read_from_a_config_file_and_checked() {
    let yard = Yard::new();
    let upgrade = |id, needs| {
        format!(
            "[[upgrades]]\nupgradeid = {id}\nname = 'Ékírás'\nprice = 1\ndependency = {needs}\nproductivity_bonus = 0\ndefense_bonus = 0\n"
        )
    };
    let config = |first_needs| {
        format!("rounds = 2\n{}{}{}", upgrade(2, first_needs), upgrade(4, 2), upgrade(5, 4))
    };
    yard.write("c.toml", config(0));
    yard.json("play empire idle idle --config c.toml --replay m.replay");
    assert_eq!(requests(&yard)[0]["available_upgrades"][2]["name"], "Ékírás");
    yard.write("c.toml", config(5));
    let message =
        "c.toml, line 2: the upgrades depend on one another in a circle: 2 needs 5 needs 4 needs 2";
    yard.assert_fails("play empire idle idle --config c.toml", 2, message);
}
