//! Full disks, and giving space back.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use botyard_bots::archive::{Archive, Entry};
use botyard_core::{Rng, Seed};
use rusqlite::Connection;

use super::server::{
    PUBLIC, RunningContest, SHORT_MATCHES, add_team, lua_printing, organiser_token,
};
use crate::harness::{TestDir, assert_contains, eventually, repository};

/// How many entries of this kind the cache has.
pub fn cache_entries(dir: &TestDir, kind: &str) -> usize {
    let entries = fs::read_dir(dir.path(".cache/botyard/bots")).unwrap().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(kind)).count()
}

/// A Lua comment that a zip file can shrink only by a fifth.
fn noise(seed: u64, bytes: usize) -> String {
    let mut rng = Rng::new(Seed(seed), "noise");
    let characters = (0..bytes).map(|_| char::from(b'0' + rng.below(75) as u8));
    "\n-- ".chars().chain(characters).collect()
}

/// Starts a server that has a disk of 12 MiB at `folder`, and gives the path of a file on that.
fn start_with_small_disk(dir: &TestDir, folder: &str) -> (RunningContest, PathBuf) {
    dir.write("data/contest.toml", SHORT_MATCHES);
    let script = format!(
        "mkdir -p {folder} && cp -r {folder} kept && mount -t tmpfs -o size=12m none {folder}
        cp -r kept/. {folder} && echo $$ > pid
        exec {} serve --data data --listen 0 --jobs 1",
        dir.program()
    );
    dir.write("start.sh", script);
    let server = RunningContest::start_with(dir, "exec unshare -rm sh start.sh", "");
    (server, format!("/proc/{}/cwd/{folder}/filler", dir.read("pid").trim()).into())
}

fn fill_disk(filler: &Path) {
    let mut file = File::options().append(true).create(true).open(filler).unwrap();
    let error = io::copy(&mut io::repeat(0), &mut file).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::StorageFull);
}

/// Watches for longer than the server waits before it tries again.
#[track_caller]
fn assert_steadily_unhealthy(server: &RunningContest, organiser: &str, problem: &str) {
    for _ in 0..35 {
        let health = server.get("/healthz", PUBLIC);
        assert_eq!(health.status, 503);
        assert_contains(&health.text(), problem);
        assert_contains(&server.get("/organiser", organiser).page(), problem);
        thread::sleep(Duration::from_millis(200));
    }
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_cache_is_reported_and_its_upload_passes_once_there_is_room() {
    let dir = TestDir::new();
    let ada = add_team(&dir, "ada");
    let organiser = organiser_token(&dir);
    let (server, filler) = start_with_small_disk(&dir, ".cache");
    // There is some room, but too little for this upload.
    fs::write(&filler, vec![0; 10 << 20]).unwrap();
    let files = [("main.lua", lua_printing("")), ("weights.txt", " ".repeat(3 << 20))];
    let zip =
        Archive(files.map(|(path, text)| (path.to_owned(), Entry::file(text))).into()).to_zip();
    let id = server.call("POST /api/games/ao-effect/uploads", &ada, zip).json()["id"].count();
    server.wait_for_status("/healthz", 503);
    assert_steadily_unhealthy(&server, &organiser, "the cache is full");

    fs::remove_file(filler).unwrap();
    let path = format!("/api/versions/{id}");
    eventually("it has passed", || server.json(&path, &ada)["status"] == "ready");
    server.wait_for_status("/healthz", 200);
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_data_disk_is_reported_until_there_is_room() {
    let dir = TestDir::new();
    let ada = add_team(&dir, "ada");
    let organiser = organiser_token(&dir);
    let (server, filler) = start_with_small_disk(&dir, "data");
    server.enter_lua(&ada, &lua_printing(""));
    fill_disk(&filler);
    assert_eq!(server.upload_lua(&ada, &noise(1, 7 << 20)).status, 507);
    assert_steadily_unhealthy(&server, &organiser, "the database cannot be written to");

    fs::remove_file(filler).unwrap();
    server.wait_for_status("/healthz", 200);
}

#[test]
fn failed_and_replaced_uploads_leave_the_cache_and_the_oldest_failed_lose_their_code() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("matches_per_bot = 1\n{SHORT_MATCHES}"));
    let ada = add_team(&dir, "ada");
    let good = ["1", "2", "3"].map(|text| server.enter_lua(&ada, &lua_printing(text)));
    let failed = [1, 2].map(|seed| server.enter_lua(&ada, &format!("if{}", noise(seed, 6 << 20))));

    let paths =
        [&good[0], &failed[0], &failed[1]].map(|v| format!("/api/versions/{}", v["id"].count()));
    eventually("it is pruned", || server.json(&paths[1], PUBLIC)["has_code"] == false);
    assert_eq!(paths.map(|path| server.get(&format!("{path}/code"), &ada).status), [200, 410, 200]);
    let cached = || [cache_entries(&dir, "bundle"), cache_entries(&dir, "files")];
    eventually("only the two latest that passed are cached", || cached() == [2, 2]);
}

#[test]
fn a_lower_replay_space_gives_the_space_back_also_in_a_database_of_the_first_release() {
    let dir = TestDir::new();
    let stored = fs::read(repository().join("crates/contest/tests/format-1.db")).unwrap();
    dir.write("data/contest.db", stored);
    let size = |name: &str| dir.path(name).metadata().map_or(0, |metadata| metadata.len());
    let config = format!("replay_space = '1MB'\nmatches_per_bot = 1\n{SHORT_MATCHES}");
    // The first time the database is written anew, and the second time it shrinks step by step.
    for auto_vacuum in [0, 2] {
        let database = Connection::open(dir.path("data/contest.db")).unwrap();
        let mode = database.pragma_query_value(None, "auto_vacuum", |row| row.get::<_, u8>(0));
        assert_eq!(mode.unwrap(), auto_vacuum);
        let enlarge = "DELETE FROM replays WHERE NOT is_kept; INSERT INTO replays
            SELECT id, 0, zeroblob(3000000) FROM matches WHERE id <= 10";
        database.execute_batch(enlarge).unwrap();
        drop(database);
        assert!(size("data/contest.db") > 30_000_000);

        let server = RunningContest::start(&dir, &config);
        let total = || size("data/contest.db") + size("data/contest.db-wal");
        eventually("the space is back", || total() < 5_000_000);
        assert_eq!(server.json("/api/matches/1", PUBLIC)["has_replay"], false);
    }
}
