//! The memory that spectators cost a server.

use std::{fs, thread};

use super::server::{RunningContest, add_team, try_send};
use crate::harness::TestDir;

const CONFIG: &str = "matches_per_bot = 1
[games.ao-effect]
settings = { wait = '2s', duration = '100s' }";

/// It stands still and sends itself 50 kB four times a second, which makes a replay of 20 MB.
const NOTE_TAKER: &str = "local note = ('note '):rep(10000)
Handlers.add('Tick', function()
  Send({ Target = Game, Action = 'PlayerAttack', AttackEnergy = '0' })
  Send({ Target = ao.id, Action = 'Tick', Data = note })
end)";
const REPLAY_BYTES: usize = 19_000_000;
const IDLE_VERSION: u64 = 1;

/// The most memory that the server has had so far.
fn peak_megabytes(server: &RunningContest) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", server.process.child.id())).unwrap();
    let (_, rest) = status.split_once("VmHWM:").unwrap();
    rest.split_whitespace().next().unwrap().parse::<u64>().unwrap() >> 10
}

/// Lets this many spectators open the matches at once. Every fourth one is the bot's team.
fn watch(server: &RunningContest, matches: &[u64], team: &str, spectators: usize) {
    let url = &server.url;
    let bearer = format!("Bearer {team}");
    let as_team = [("authorization", bearer.as_str())];
    thread::scope(|scope| {
        for spectator in 0..spectators {
            let id = matches[spectator / 4 % matches.len()];
            let headers = if spectator % 4 == 0 { &as_team[..] } else { &[] };
            let get =
                move |path| try_send(url, &format!("GET {path}"), headers, b"").unwrap().page();
            scope.spawn(move || {
                for path in ["", "header", "timeline", "scenes/1", "seats/0/1", "seats/1/1"] {
                    get(format!("/matches/{id}/{path}"));
                }
                get(format!("/api/matches/{id}/replay"));
            });
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_number_of_spectators() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, CONFIG);
    let ada = add_team(&dir, "ada");
    server.enter_lua(&ada, NOTE_TAKER);
    let mut matches = Vec::new();
    for _ in 0..2 {
        let played = server.challenge(&ada, IDLE_VERSION);
        matches.extend(played.items().iter().map(|played| played["id"].count()));
    }
    let own_replay = server.get(&format!("/api/matches/{}/replay", matches[0]), &ada).bytes;
    assert!(zstd::decode_all(own_replay.as_slice()).unwrap().len() > REPLAY_BYTES);
    drop(server);

    // A server without this game plays nothing, so its memory is the spectators' alone.
    let peak_with = |spectators| {
        let server = RunningContest::start(&dir, "[games.ants]");
        server.wait_for_status("/healthz", 200);
        let at_rest = peak_megabytes(&server);
        watch(&server, &matches, &ada, spectators);
        peak_megabytes(&server) - at_rest
    };
    let (few, many) = (peak_with(4 * matches.len()), peak_with(160));
    println!("spectators took {few} MB, and ten times as many took {many} MB");
    // Each spectator who held one replay would add 20 MB.
    assert!(few < 100 && many < few + 100, "{few} MB, then {many} MB");
}
