//! The starter kits that a contest's site offers.

use super::server::{PUBLIC, RunningContest, add_team};
use crate::harness::{TestDir, wait_for_some};

const PROGRAM_LANGUAGES: [&str; 6] = ["python", "javascript", "java", "rust", "cpp", "go"];

/// Downloads each kit, and uploads it unchanged.
fn assert_kits_pass(game: &str, settings: &str, languages: &[&str]) {
    let dir = TestDir::new();
    let config = format!("matches_per_bot = 1\n[games.{game}]\nsettings = {{ {settings} }}");
    let server = RunningContest::start(&dir, &config);
    let token = add_team(&dir, "ada");
    for language in languages {
        let kit = server.get(&format!("/kits/{game}/{language}.zip"), PUBLIC);
        assert_eq!(kit.status, 200, "{language}");
        let uploaded = server.call(&format!("POST /api/games/{game}/uploads"), &token, kit.bytes);
        let path = format!("/api/versions/{}", uploaded.json()["id"].count());
        let version = wait_for_some("the kit is checked", || {
            let version = server.json(&path, &token);
            (version["status"] != "checking").then_some(version)
        });
        assert_eq!(version["status"], "ready", "{language}: {}", version["output"].text());
    }
}

#[test]
fn the_lua_kit_passes_as_it_is_downloaded() {
    assert_kits_pass("ao-effect", "duration = '6s'", &["lua"]);
}

#[test]
#[ignore = "needs bubblewrap, Python, Node, Java, Rust, g++ and Go"]
fn every_kit_of_a_program_passes_as_it_is_downloaded() {
    assert_kits_pass("ants", "rounds = 20", &PROGRAM_LANGUAGES);
    assert_kits_pass("empire", "rounds = 10", &PROGRAM_LANGUAGES);
    assert_kits_pass("ao-effect", "duration = '6s'", &["python"]);
}
