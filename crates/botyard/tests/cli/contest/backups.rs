//! What a backup holds, and what the commands beside a server leave unchanged.

use botyard_link::system::symlink;
use std::fs::{self, File};

use rusqlite::Connection;

use super::server::{RunningContest, SHORT_MATCHES, add_team, organiser_token};
use crate::harness::{TestDir, repository};

fn with_arena(path: &str) -> String {
    format!("# The ring\n[games.ao-effect]\nsettings = {{ arena = '{path}', wait = '2s' }}\n")
}

fn number_in(dir: &TestDir, folder: &str, query: &str) -> u32 {
    let database = Connection::open(dir.path(folder).join("contest.db")).unwrap();
    database.query_row(query, [], |row| row.get(0)).unwrap()
}

/// Serves `copy` where nothing else is left, and checks that its ladder goes on.
fn assert_copy_starts(dir: &TestDir) {
    let elsewhere = TestDir::new();
    fs::rename(dir.path("copy"), elsewhere.path("data")).unwrap();
    fs::remove_dir_all(dir.path("outside")).unwrap();
    drop(RunningContest::start_with(&elsewhere, "", ""));
    assert_eq!(number_in(&elsewhere, "data", "SELECT count(*) FROM series"), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_copy_starts_wherever_the_arena_script_lay() {
    for place in ["arenas/ring.lua", "../outside/ring.lua", "link/ring.lua", "ABSOLUTE"] {
        let dir = TestDir::new();
        dir.write("data/arenas/ring.lua", "-- a ring");
        dir.write("outside/ring.lua", "-- a ring");
        symlink(dir.path("outside"), dir.path("data/link")).unwrap();
        let place = place.replace("ABSOLUTE", dir.path("outside/ring.lua").to_str().unwrap());
        let _server = RunningContest::start(&dir, &with_arena(&place));
        dir.run("backup --data data copy").succeeded();
        assert_copy_starts(&dir);
    }
}

#[test]
fn a_copy_has_the_configuration_that_the_server_was_given() {
    let dir = TestDir::new();
    dir.write("outside/ring.lua", "-- a ring");
    dir.write("outside/term.toml", with_arena("ring.lua"));
    let _server = RunningContest::start_with(&dir, "", "--config outside/term.toml");
    dir.run("backup --data data copy").succeeded();
    assert_copy_starts(&dir);

    dir.assert_fails("backup --data data copy", 2, "term.toml");
    assert!(!dir.path("copy").exists());
}

#[test]
fn a_copy_within_the_data_folder_holds_no_other_and_overwrites_none() {
    let dir = TestDir::new();
    add_team(&dir, "ada");
    dir.write("data/notes.txt", "prizes");
    for copy in ["data/backups/1", "data/backups/2"] {
        dir.run(&format!("backup --data data {copy}")).succeeded();
    }
    assert_eq!(dir.read("data/backups/2/notes.txt"), "prizes");
    assert_eq!(fs::read_dir(dir.path("data/backups/2")).unwrap().count(), 2);
    assert_eq!(number_in(&dir, "data/backups/2", "SELECT count(*) FROM teams"), 1);
    dir.assert_fails("backup --data data data/backups/1", 2, "it exists already");
}

#[test]
fn a_backup_changes_no_byte_of_a_database_of_the_first_release() {
    let dir = TestDir::new();
    let stored = fs::read(repository().join("crates/contest/tests/format-1.db")).unwrap();
    dir.write("data/contest.db", &stored);
    dir.assert_fails("backup --data data copy", 2, "name the contest's configuration with");

    dir.write("term.toml", SHORT_MATCHES);
    dir.run("backup --data data --config term.toml copy").succeeded();
    assert!(fs::read(dir.path("data/contest.db")).unwrap() == stored);
    assert_eq!(number_in(&dir, "copy", "PRAGMA user_version"), 1);
    assert_eq!(dir.read("copy/contest.toml"), SHORT_MATCHES);
}

#[test]
fn no_command_migrates_the_database_under_an_older_server() {
    let dir = TestDir::new();
    let stored = fs::read(repository().join("crates/contest/tests/format-1.db")).unwrap();
    dir.write("data/contest.db", stored);
    // Every release's server holds this lock.
    let server_lock = File::create(dir.path("data/contest.db-server")).unwrap();
    server_lock.lock().unwrap();

    add_team(&dir, "Zoe");
    organiser_token(&dir);
    for command in ["token Zoe", "revoke Zoe", "list"] {
        dir.run(&format!("team {command} --data data")).succeeded();
    }
    dir.assert_fails("serve --data data --listen 0", 2, "another server is using it");
    assert_eq!(number_in(&dir, "data", "PRAGMA user_version"), 1);
    assert_eq!(number_in(&dir, "data", "SELECT count(*) FROM teams WHERE name = 'Zoe'"), 1);
}
