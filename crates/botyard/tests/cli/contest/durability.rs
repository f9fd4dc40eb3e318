//! Crashes, a full disk, backups and earlier releases.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{fs, thread};

use botyard_core::{Rng, Seed};
use rusqlite::Connection;
#[cfg(unix)]
use rustix::process::Signal;
use zip::ZipArchive;

use super::server::{
    PAST_DEADLINE, PUBLIC, RunningContest, SHORT_MATCHES, add_team, lua_printing, organiser_token,
    try_send,
};
use crate::harness::{Json, LONG_WAIT, TestDir, assert_contains, eventually, repository};

fn open_database(dir: &TestDir) -> Connection {
    Connection::open(dir.path("data/contest.db")).unwrap()
}

fn count_rows(dir: &TestDir, query: &str) -> u64 {
    let counting = format!("SELECT count(*) FROM ({query})");
    open_database(dir).query_row(&counting, [], |row| row.get(0)).unwrap()
}

/// Checks that the database is whole, and that each pairing has two matches, played or waiting.
fn assert_sound(dir: &TestDir) {
    let damage = "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'";
    assert_eq!(count_rows(dir, damage), 0);
    let unbalanced = "SELECT * FROM pairings WHERE 2 !=
        (SELECT count(*) FROM matches WHERE pairing = pairings.id) +
        (SELECT count(*) FROM fixtures WHERE pairing = pairings.id)";
    assert_eq!(count_rows(dir, unbalanced), 0);
}

/// All that a server has confirmed to a team, and so must never lose.
#[derive(Default)]
struct Acknowledged {
    /// The code of each upload, by the id of its version.
    uploads: BTreeMap<u64, String>,
    /// The result of each match, by its id.
    results: BTreeMap<usize, Json>,
}

impl Acknowledged {
    /// Uploads a bot and waits for another result, over and over, until the server is gone. It
    /// reports to `progress` each time that it has done both.
    fn collect(&mut self, url: &str, token: &str, progress: Sender<()>) -> Result<(), ureq::Error> {
        let bearer = format!("Bearer {token}");
        let headers = [("authorization", bearer.as_str())];
        loop {
            let code = lua_printing(&format!("{url} {}", self.uploads.len()));
            let upload = "POST /api/games/ao-effect/uploads?file=a.lua";
            let version = try_send(url, upload, &headers, code.as_bytes())?.json();
            assert_eq!(self.uploads.insert(version["id"].count(), code), None);

            let id = self.results.len() + 1;
            while !self.results.contains_key(&id) {
                thread::sleep(Duration::from_millis(150));
                let reply = try_send(url, &format!("GET /api/matches/{id}"), &headers, b"")?;
                if reply.status == 200 {
                    self.results.insert(id, reply.json());
                }
            }
            progress.send(()).unwrap();
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_that_was_acknowledged_is_lost_or_doubled_by_a_kill() {
    const KILLS: usize = 6;
    let dir = TestDir::new();
    let token = add_team(&dir, "ada");
    let config = format!("uploads_per_hour = 10000\n{SHORT_MATCHES}");
    let mut rng = Rng::new(Seed(1), "kills");
    let mut acknowledged = Acknowledged::default();
    for _ in 0..KILLS {
        let server = RunningContest::start(&dir, &config);
        let (sender, progress) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(|| acknowledged.collect(&server.url, &token, sender));
            let has_progressed = progress.recv_timeout(LONG_WAIT).is_ok();
            // Any moment will do. The pause only varies what the kill interrupts.
            thread::sleep(Duration::from_millis(rng.below(900) as u64));
            server.process.signal(Signal::KILL);
            assert!(has_progressed, "the server confirmed no upload, or no result");
        });
    }
    assert!(acknowledged.uploads.len() >= KILLS);
    assert!(acknowledged.results.len() >= KILLS);

    let server = RunningContest::start(&dir, &format!("matches_per_bot = 1\n{config}"));
    let unfinished =
        "SELECT id FROM fixtures UNION ALL SELECT id FROM versions WHERE status = 'checking'";
    eventually("what was interrupted is done", || count_rows(&dir, unfinished) == 0);
    assert_sound(&dir);
    for (id, code) in acknowledged.uploads {
        let zip = server.get(&format!("/api/versions/{id}/code"), &token).bytes;
        let mut archive = ZipArchive::new(Cursor::new(zip)).unwrap();
        assert_eq!(io::read_to_string(archive.by_name("a.lua").unwrap()).unwrap(), code);
    }
    for (id, result) in acknowledged.results {
        assert_eq!(server.json(&format!("/api/matches/{id}"), &token), result);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_gives_an_error_and_harms_nothing() {
    let dir = TestDir::new();
    let token = add_team(&dir, "ada");
    dir.write("data/contest.toml", SHORT_MATCHES);
    // To the server, a limit on its files' size is a disk that is full.
    let limited = RunningContest::start_with(&dir, "trap '' XFSZ; ulimit -f 2048", "");
    let kept = limited.enter_lua(&token, &lua_printing(""));
    let mut rng = Rng::new(Seed(1), "noise");
    let noise: String = (0..2_000_000).map(|_| char::from(b'0' + rng.below(75) as u8)).collect();
    let refused = limited.upload_lua(&token, &noise);
    assert_contains(&refused.text(), "the server's disk is full");
    assert_eq!(limited.json("/api/me", &token)["versions"].items().len(), 1);
    drop(limited);

    let server = RunningContest::start(&dir, SHORT_MATCHES);
    assert_sound(&dir);
    assert_eq!(server.ladder_row("ao-effect", "ada")["version"], kept["id"].count());
    assert_eq!(server.upload_lua(&token, &noise).status, 201);
}

#[test]
fn a_backup_of_a_running_contest_can_be_served() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let token = add_team(&dir, "ada");
    server.enter_lua(&token, &lua_printing(""));
    server.wait_until_rated("ao-effect", "ada");
    dir.assert_fails("serve --data data --listen 0", 2, "another server is using it");
    dir.run("backup --data data copy").succeeded();
    dir.assert_fails("backup --data data copy", 2, "it exists already");
    let first_match = server.json("/api/matches/1", &token);
    drop(server);

    fs::remove_dir_all(dir.path("data")).unwrap();
    fs::rename(dir.path("copy"), dir.path("data")).unwrap();
    let restored = RunningContest::start_with(&dir, "", "");
    assert_eq!(restored.json("/api/matches/1", &token), first_match);
    assert_eq!(restored.json("/api/contest", PUBLIC)["games"].items().len(), 1);
}

#[test]
fn a_database_of_the_first_format_opens_whole_and_a_later_one_is_refused() {
    let dir = TestDir::new();
    let stored = fs::read(repository().join("crates/contest/tests/format-1.db")).unwrap();
    dir.write("data/contest.db", stored);
    let server = RunningContest::start(&dir, &format!("{PAST_DEADLINE}\n{SHORT_MATCHES}"));
    let organiser = organiser_token(&dir);
    server.wait_for_status("/api/finals/ao-effect", 200);
    assert_eq!(server.json("/api/finals/ao-effect", PUBLIC)["matches"], 2);
    assert_eq!(server.get("/api/versions/5/code", &organiser).status, 200);
    dir.write("m.replay", server.get("/api/matches/1/replay", &organiser).bytes);
    let first_match = server.json("/api/matches/1", PUBLIC);
    assert_eq!(dir.json("verify m.replay")["digest"], first_match["digest"].text());
    drop(server);

    open_database(&dir).pragma_update(None, "user_version", 99).unwrap();
    dir.assert_fails("team list --data data", 1, "a newer Botyard has written it");
}
