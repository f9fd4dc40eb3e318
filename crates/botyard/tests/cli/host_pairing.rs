//! A host whose bots rejoin: whom they meet, and their ratings.

use std::collections::{BTreeMap, BTreeSet};

use crate::harness::{Json, TestDir, assert_contains};
use crate::host::start_host;

#[test]
fn bots_that_rejoin_meet_many_opponents_and_get_ratings() {
    let dir = TestDir::new();
    let (host, address) = start_host(&dir, "--matches 80 --set rounds=60 --out class");
    let start = |number: usize| {
        let level = if number == 0 { "greedy" } else { "idle" };
        dir.start(&format!(
            "botyard bot ants {level} --name b{number} --rejoin --discovery {address}"
        ))
    };
    let _bots = Vec::from_iter((0..8).map(start));
    assert_contains(&host.finish().succeeded().stdout, "95% interval");

    let mut opponents: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for result in dir.read("class/results.jsonl").lines().map(Json::parse) {
        let name = |seat: usize| result["players"][seat]["name"].text().to_owned();
        opponents.entry(name(0)).or_default().insert(name(1));
        opponents.entry(name(1)).or_default().insert(name(0));
    }
    assert_eq!(opponents.len(), 8);
    assert!(opponents.values().all(|met| met.len() >= 4), "{opponents:?}");

    let standings = Json::parse(&dir.read("class/standings.json"));
    let best = &standings["standings"][0];
    assert_eq!(best["name"], "b0");
    assert!(1500.0 < best["low"].number() && best["low"].number() < best["rating"].number());
    assert_contains(&dir.read("class/standings.csv"), "mean_score,faults,rating,low,high\n");
}
