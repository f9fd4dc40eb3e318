//! Clients that are many, silent, or refused while they still send.

use std::io::{Read, Write};

use super::server::{PUBLIC, RunningContest, SHORT_MATCHES, add_team};
use crate::harness::{TestDir, assert_contains, exchange};

#[test]
#[cfg(target_os = "linux")]
fn more_idle_connections_than_open_files_keep_nobody_out() {
    let dir = TestDir::new();
    dir.write("data/contest.toml", SHORT_MATCHES);
    let server = RunningContest::start_with(&dir, "ulimit -n 300", "");
    let ada = add_team(&dir, "ada");
    let beginnings = ["", "GET / HT", "POST /sign-in HTTP/1.1\r\nContent-Length: 9\r\n\r\nt"];
    let mut idle = Vec::new();
    for beginning in beginnings.iter().cycle().take(450) {
        let mut stream = server.connect();
        stream.write_all(beginning.as_bytes()).unwrap();
        idle.push(stream);
    }
    assert_eq!(server.get("/healthz", PUBLIC).status, 200);
    assert_eq!(server.enter_lua(&ada, &dir.stdout("bot ao-effect greedy"))["status"], "ready");
}

#[test]
fn a_silent_connection_is_closed() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let ada = add_team(&dir, "ada");
    let mut never_speaks = server.connect();
    let stalled_upload = format!(
        "POST /api/games/ao-effect/uploads HTTP/1.1\r\nHost: localhost\r\n\
         Authorization: Bearer {ada}\r\nContent-Length: 9\r\n\r\nPK"
    );
    assert_contains(&exchange(server.connect(), &stalled_upload), "no whole file has arrived");
    assert_eq!(never_speaks.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_large_upload_with_a_wrong_token_is_told_so() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let reply = server.call("POST /api/games/ao-effect/uploads", "by_wrong", vec![0; 30 << 20]);
    assert_contains(&reply.text(), "this token is wrong");
}

#[test]
fn each_client_behind_a_trusted_proxy_has_its_own_limit_on_wrong_tokens() {
    for (config, status_of_other) in [("", 401), ("trusted_proxies = []", 429)] {
        let dir = TestDir::new();
        let server = RunningContest::start(&dir, &format!("{config}\n{SHORT_MATCHES}"));
        let guess_from = |address| {
            let headers = [("authorization", "Bearer by_wrong"), ("x-forwarded-for", address)];
            server.send("GET /api/me", &headers, b"").status
        };
        assert!((0..100).any(|_| guess_from("192.0.2.1") == 429));
        assert_eq!(guess_from("192.0.2.2"), status_of_other);
    }
}
