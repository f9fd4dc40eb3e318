//! The routes of both kinds of site, through a real server.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use botyard_batch::tournament::replay_name;
use botyard_results::{FolderLayout, ResultsFolder};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::examples::{
    ants, between, idle_replay, manifest, match_record, registry, whole_playback,
};
use crate::{Disclosure, Landing, LiveMatches, Site, ViewerServer, ViewerServerError};

/// A response as it came.
struct HttpReply {
    status: u16,
    head: String,
    body: String,
}

fn serve(site: Site) -> ViewerServer {
    ViewerServer::start(site, SocketAddr::from(([127, 0, 0, 1], 0))).unwrap()
}

fn get_as(server: &ViewerServer, host: &str, path: &str) -> HttpReply {
    let mut stream = TcpStream::connect(server.address).unwrap();
    let request = format!("GET {path} HTTP/1.0\r\nHost: {host}\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    let (head, body) = reply.split_once("\r\n\r\n").unwrap();
    let status = between(head, " ", " ").parse().unwrap();
    HttpReply { status, head: head.to_owned(), body: body.to_owned() }
}

fn get(server: &ViewerServer, path: &str) -> HttpReply {
    get_as(server, "localhost", path)
}

fn get_json(server: &ViewerServer, path: &str) -> Value {
    serde_json::from_str(&get(server, path).body).unwrap()
}

/// Waits until match 1 has been fed whole, as the viewer does.
fn wait_for_ending(server: &ViewerServer) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !get_json(server, "/matches/1/timeline")["ending"].is_object() {
        assert!(Instant::now() < deadline, "the match never ended");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn empty_site(landing: Landing) -> Site {
    Site::of_live_matches(LiveMatches::new(ants()), landing)
}

/// The folder of a tournament that has not begun.
fn tournament_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let manifest = serde_json::to_vec(&manifest("round-robin", &["Ada", "Ben"])).unwrap();
    fs::write(folder.path().join("tournament.json"), manifest).unwrap();
    fs::write(folder.path().join("results.jsonl"), "").unwrap();
    fs::create_dir(folder.path().join("replays")).unwrap();
    folder
}

#[test]
fn each_route_of_a_match_gives_its_message() {
    let matches = LiveMatches::new(ants());
    matches.add_playback(whole_playback(&idle_replay(2)));
    let server = serve(Site::of_live_matches(matches, Landing::FirstMatch));

    assert_eq!(get_json(&server, "/matches/1/header")["game"], "ants");
    assert_eq!(get_json(&server, "/matches/1/timeline?frames=2")["frames"], json!([[260, 2]]));
    assert_eq!(
        get_json(&server, "/matches/1/scenes/0")[2]["changes"][0],
        json!(["set", "round", 2])
    );
    assert_eq!(get_json(&server, "/matches/1/seats/1/0")[1]["title"], "round 2");
    assert_eq!(get_json(&server, "/matches/1/seats/0/1"), json!([]));
    assert_eq!(get(&server, "/matches/1/scenes/first").status, 400);
}

#[test]
fn a_match_that_has_not_begun_has_a_page_and_null_for_an_answer_that_is_not_cached() {
    let server = serve(empty_site(Landing::FirstMatch));
    assert!(get(&server, "/matches/1/").body.contains(r#"id="viewer""#));
    let header = get(&server, "/matches/1/header");
    assert_eq!(header.body, "null");
    assert!(header.head.contains("cache-control: no-store"));
}

#[test]
fn the_landing_page_is_the_first_match_or_the_lobby() {
    let server = serve(empty_site(Landing::FirstMatch));
    assert!(get(&server, "/").head.contains("location: /matches/1/"));

    let server = serve(empty_site(Landing::Lobby));
    assert!(get(&server, "/").body.contains(r#"id="lobby""#));
    assert_eq!(get_json(&server, "/lobby")["game"], "ants");
}

#[test]
fn a_page_runs_only_scripts_with_its_own_new_nonce() {
    let server = serve(empty_site(Landing::Lobby));
    let page = get(&server, "/").body;
    let nonce = between(&page, "script-src 'nonce-", "'");
    assert!(page.contains(&format!(r#"<script type="module" nonce="{nonce}">"#)));
    assert!(!get(&server, "/").body.contains(nonce));
}

#[test]
fn a_server_on_loopback_answers_only_to_localhost_and_to_addresses() {
    let server = serve(empty_site(Landing::Lobby));
    for host in ["localhost:1", "127.0.0.1", "[::1]:1"] {
        assert_eq!(get_as(&server, host, "/lobby").status, 200, "{host}");
    }
    assert_eq!(get_as(&server, "rebound.example", "/lobby").status, 403);
}

#[test]
fn an_address_that_is_in_use_is_an_error() {
    let first = serve(empty_site(Landing::Lobby));
    let second = ViewerServer::start(empty_site(Landing::Lobby), first.address);
    assert!(matches!(second, Err(ViewerServerError::Listen { .. })));
}

#[test]
fn a_tournament_can_be_followed_while_it_is_played() {
    let folder = tournament_folder();
    let server =
        serve(Site::of_tournament(folder.path(), registry(), Disclosure::Everything).unwrap());
    assert!(get(&server, "/").body.contains("Matches played: 0 of 2"));
    let unplayed = get(&server, "/matches/1/");
    assert_eq!(unplayed.status, 404);
    assert!(unplayed.body.contains("match-000001.replay"));

    botyard_results::write_replay(&folder.path().join(replay_name(1)), &idle_replay(1)).unwrap();
    let record = serde_json::to_string(&match_record(1, [0, 1], [1, 0])).unwrap();
    fs::write(folder.path().join("results.jsonl"), record + "\n").unwrap();
    assert!(get(&server, "/").body.contains("Matches played: 1 of 2"));
    assert_eq!(get(&server, "/matches/1/").status, 200);
    wait_for_ending(&server);
}

#[test]
fn visitors_share_a_report_until_its_folder_changes() {
    let folder = tournament_folder();
    let server = serve(Site::of_tournament(folder.path(), registry(), Disclosure::Public).unwrap());
    let first = get(&server, "/");
    assert_eq!(get(&server, "/").body, first.body);
    let with_etag = format!("localhost\r\nIf-None-Match: {}", between(&first.head, "etag: ", "\r"));
    assert_eq!(get_as(&server, &with_etag, "/").status, 304);

    fs::write(folder.path().join("results.jsonl"), "damaged\n").unwrap();
    let changed = get_as(&server, &with_etag, "/");
    assert!(changed.body.contains("The report cannot be shown: cannot read the results<"));
}

#[test]
fn a_report_says_whether_a_run_has_its_folder() {
    let folder = TempDir::new().unwrap();
    let run = ResultsFolder::lock(folder.path(), FolderLayout::Tournament).unwrap();
    let server = serve(Site::of_tournament(folder.path(), registry(), Disclosure::Public).unwrap());
    assert!(get(&server, "/").body.contains("getting the bots ready"));
    let manifest = serde_json::to_vec(&manifest("swiss", &["Ada", "Ben"])).unwrap();
    run.write_file("tournament.json", &manifest).unwrap();
    assert!(get(&server, "/").body.contains("Running."));
    drop(run);
    // A child that another test is starting has the lock too, until it runs its program.
    let deadline = Instant::now() + Duration::from_secs(60);
    while !get(&server, "/").body.contains("Interrupted.") {
        assert!(Instant::now() < deadline, "the report never noticed");
    }
}

#[test]
fn a_folder_without_a_tournament_is_refused() {
    let folder = TempDir::new().unwrap();
    assert!(Site::of_tournament(folder.path(), registry(), Disclosure::Everything).is_err());
}
