//! Crashes, a full disk, backups and earlier releases.

use std::collections::BTreeMap;
use std::time::Duration;
use std::{fs, thread};

use botyard_core::{Rng, Seed};
use rusqlite::Connection;
use rustix::process::Signal;

use super::{BRIEF, Contest, add_team, lua};
use crate::yard::{Yard, assert_contains, eventually, repository};

fn count(yard: &Yard, rows: &str) -> u64 {
    let db = Connection::open(yard.path("data/contest.db")).unwrap();
    db.query_row(&format!("SELECT count(*) FROM ({rows})"), [], |row| row.get(0)).unwrap()
}

fn assert_sound(yard: &Yard) {
    assert_eq!(
        count(yard, "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'"),
        0
    );
    let unbalanced = "SELECT * FROM pairings WHERE 2 != (SELECT count(*) FROM matches WHERE pairing = pairings.id)
        + (SELECT count(*) FROM fixtures WHERE pairing = pairings.id)";
    assert_eq!(count(yard, unbalanced), 0);
}

#[test]
fn nothing_that_was_acknowledged_is_lost_or_doubled_by_a_kill() {
    let (yard, mut rng) = (Yard::new(), Rng::new(Seed(1), "kills"));
    let (token, config) = (add_team(&yard, "ada"), format!("uploads_per_hour = 10000\n{BRIEF}"));
    let (mut uploads, mut results) = (BTreeMap::new(), BTreeMap::new());
    for life in 0..6 {
        let contest = Contest::start(&yard, &config);
        let (url, bearer) = (&contest.url, format!("Bearer {token}"));
        let send = |line: &str, body: &str| {
            Contest::try_send(url, line, &[("authorization", &bearer)], body.as_bytes())
        };
        thread::scope(|scope| {
            scope.spawn(|| {
                for number in 0.. {
                    let code = lua(&format!("{life} {number}"));
                    let Ok(reply) = send("POST /api/games/ao-effect/uploads?file=a.lua", &code)
                    else {
                        return;
                    };
                    assert_eq!(uploads.insert(reply.json()["id"].as_u64().unwrap(), code), None);
                    let id = results.len() + 1;
                    let played = send(&format!("GET /api/matches/{id}"), "")
                        .ok()
                        .filter(|it| it.status == 200);
                    results.extend(played.map(|it| (id, it.json())));
                    thread::sleep(Duration::from_millis(150));
                }
            });
            thread::sleep(Duration::from_millis(200 + rng.below(900) as u64));
            contest.server.signal(Signal::KILL);
        });
    }
    let contest = Contest::start(&yard, &format!("matches_per_bot = 1\n{config}"));
    let open =
        "SELECT id FROM fixtures UNION ALL SELECT id FROM versions WHERE status = 'checking'";
    eventually("what was interrupted is done", || count(&yard, open) == 0);
    assert_sound(&yard);
    for (id, code) in uploads {
        let zip = contest.call(&format!("GET /api/versions/{id}/code"), &token, "").bytes;
        let mut zip = zip::ZipArchive::new(std::io::Cursor::new(zip)).unwrap();
        assert_eq!(std::io::read_to_string(zip.by_name("a.lua").unwrap()).unwrap(), code);
    }
    for (id, result) in results {
        assert_eq!(contest.get(&format!("/api/matches/{id}"), &token), result);
    }
}

#[test]
fn a_full_disk_gives_an_error_and_harms_nothing() {
    let yard = Yard::new();
    let token = add_team(&yard, "ada");
    yard.write("data/contest.toml", BRIEF);
    // To the server, a limit on its files' size is a disk that is full.
    let cramped = Contest::start_as(&yard, "trap '' XFSZ; ulimit -f 2048", "");
    let kept = cramped.checked(&token, &cramped.upload_lua(&token, &lua("")));
    let mut rng = Rng::new(Seed(1), "noise");
    let noise = String::from_iter((0..2_000_000).map(|_| char::from(b'0' + rng.below(75) as u8)));
    let refused = cramped.upload_lua(&token, &noise);
    assert_contains(&refused.text(), "the server's disk is full");
    assert_eq!(cramped.get("/api/me", &token)["versions"].as_array().unwrap().len(), 1);
    drop(cramped);

    let contest = Contest::start(&yard, BRIEF);
    assert_sound(&yard);
    assert_eq!(contest.row("ao-effect", "ada")["version"], kept["id"]);
    assert_eq!(contest.upload_lua(&token, &noise).status, 201);
}

#[test]
fn a_backup_of_a_running_contest_can_be_served() {
    let yard = Yard::new();
    let (contest, token) = (Contest::start(&yard, BRIEF), add_team(&yard, "ada"));
    contest.checked(&token, &contest.upload_lua(&token, &lua("")));
    eventually("it is rated", || contest.row("ao-effect", "ada")["rating"].is_number());
    yard.assert_fails("serve --data data --listen 0", 2, "another server is using it");
    yard.run("backup --data data copy").succeeded();
    yard.assert_fails("backup --data data copy", 2, "it exists already");
    let first = contest.get("/api/matches/1", &token);
    drop(contest);

    fs::remove_dir_all(yard.path("data")).unwrap();
    fs::rename(yard.path("copy"), yard.path("data")).unwrap();
    let restored = Contest::start_as(&yard, "", "");
    assert_eq!(restored.get("/api/matches/1", &token), first);
    assert_eq!(restored.get("/api/contest", "")["games"].as_array().unwrap().len(), 1);
}

#[test]
fn a_database_of_the_first_format_opens_whole_and_a_later_one_is_refused() {
    let yard = Yard::new();
    yard.write(
        "data/contest.db",
        fs::read(repository().join("crates/contest/tests/format-1.db")).unwrap(),
    );
    let contest = Contest::start(&yard, &format!("deadline = 2000-01-01T00:00:00Z\n{BRIEF}"));
    let organiser = yard.json("admin token --data data")["token"].as_str().unwrap().to_owned();
    assert_eq!(contest.get("/api/finals/ao-effect", "")["matches"], 2);
    assert_eq!(contest.call("GET /api/versions/5/code", &organiser, "").status, 200);
    yard.write("m.replay", contest.call("GET /api/matches/1/replay", &organiser, "").bytes);
    assert_eq!(yard.json("verify m.replay")["digest"], contest.get("/api/matches/1", "")["digest"]);
    drop(contest);

    Connection::open(yard.path("data/contest.db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    yard.assert_fails("team list --data data", 1, "a newer Botyard has written it");
}
