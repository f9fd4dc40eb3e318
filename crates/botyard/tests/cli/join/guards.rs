//! What each side does when the other is not what it should be.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::thread;

use botyard_host::joiners::protocol::{Hello, ToHost, ToJoiner, VERSION};
use botyard_host::joiners::socket::{JoinSocket, SocketError};
use botyard_link::{MAX_MESSAGE_BYTES, block_on};
use serde_json::{Value, json};

use super::setup::{start_host, unpacked};
use crate::harness::{ClosedPort, TestDir, assert_contains, assert_never_dialled, assert_status};

fn in_runtime(stream: TcpStream) -> tokio::net::TcpStream {
    stream.set_nonblocking(true).unwrap();
    tokio::net::TcpStream::from_std(stream).unwrap()
}

fn welcome() -> Value {
    json!({
        "protocol": VERSION, "botyard": "9.9.9",
        "game": "ants", "rules_version": 1, "settings": {}, "no_timeout": false,
    })
}

/// Starts a stand-in for a host, which welcomes each caller and then sends these messages.
fn mock_host(welcome: Value, messages: Vec<ToJoiner>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let serve = async move |stream| -> Result<(), SocketError> {
        let mut socket = JoinSocket::accept(in_runtime(stream)).await?;
        socket.send_bytes(welcome.to_string().into_bytes()).await?;
        socket.receive::<Hello>().await?;
        for message in &messages {
            socket.send(message).await?;
        }
        loop {
            socket.receive::<ToHost>().await?;
        }
    };
    thread::spawn(move || {
        for stream in listener.incoming() {
            // Each caller hangs up in the end.
            let _ = block_on(serve(stream.unwrap()));
        }
    });
    address
}

#[test]
fn what_is_not_a_host_is_called_so() {
    let dir = TestDir::new();
    let closed = ClosedPort::new();
    dir.assert_fails(&format!("join {} idle", closed.address), 1, "cannot reach a host at");
    dir.assert_fails("join 127.0.0.1 idle", 2, "expected the host's address with its port");

    let web_server = TcpListener::bind("127.0.0.1:0").unwrap();
    let student = dir.start(&format!("botyard join {} idle", web_server.local_addr().unwrap()));
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    let location = elsewhere.local_addr().unwrap();
    let (mut stream, _) = web_server.accept().unwrap();
    write!(stream, "HTTP/1.1 302 Found\r\nLocation: ws://{location}/\r\n\r\n").unwrap();
    student.finish().assert_failed(1, "is not a Botyard host");
    assert_never_dialled(&elsewhere);
}

#[test]
fn a_host_of_another_version_is_named_with_the_difference() {
    let cases = [
        ("protocol", json!(99), "has version 99 of `join`"),
        ("game", json!("\u{1b}[2Jchess"), r"plays \u{1b}[2Jchess, which is unknown here"),
        ("rules_version", json!(99), "has newer rules for ants"),
        ("settings", json!({"rounds": "many"}), "has other settings"),
    ];
    let dir = TestDir::new();
    for (field, value, difference) in cases {
        let mut welcome = welcome();
        welcome[field] = value;
        let address = mock_host(welcome, Vec::new());
        let message = format!("the host runs Botyard 9.9.9 and {difference}");
        dir.assert_fails(&format!("join {address} idle"), 1, &message);
    }
}

#[test]
fn only_a_replay_that_verifies_is_kept_once_and_under_the_students_own_number() {
    let dir = TestDir::new();
    dir.json("play ants idle idle --set rounds=2 --replay m.replay");
    let good = std::fs::read(dir.path("m.replay")).unwrap();
    let altered = unpacked(&dir, "m.replay").replace("idle-2", "champion");
    let altered = zstd::encode_all(altered.as_bytes(), 0).unwrap();
    let finished = |number, seat, bytes| ToJoiner::Finished { number, seat, replay: Ok(bytes) };
    let messages = vec![
        finished(1, 0, b"#!/bin/sh".to_vec()),
        finished(2, 0, altered),
        finished(3, 7, good.clone()),
        finished(u64::MAX, 0, good.clone()),
        finished(u64::MAX, 0, good),
        ToJoiner::Closed { is_done: true },
    ];
    let output = dir.run(&format!("join {} idle --out own --json", mock_host(welcome(), messages)));
    for number in 1..=3 {
        assert_contains(&output.stderr, &format!("the replay of match {number} is not kept"));
    }
    assert_eq!(Path::new(output.json()["replay"].text()), Path::new("own/match-0001.replay"));
    let files = dir.path("own").read_dir().unwrap().map(|file| file.unwrap().path());
    assert_eq!(files.filter(|file| file.extension() == Some("replay".as_ref())).count(), 1);
}

/// Joins without `botyard join`, and answers the first request with `reply`.
async fn answer_once(address: &str, reply: Vec<u8>) -> Result<(), SocketError> {
    let mut socket = JoinSocket::connect(in_runtime(TcpStream::connect(address)?)).await?;
    socket.receive_bytes().await?;
    socket.send(&Hello { key: "key".into(), name: "\u{1b}[2JEve".into(), run: 1 }).await?;
    socket.send(&ToHost::Ready).await?;
    loop {
        match socket.receive().await? {
            ToJoiner::Check => socket.send(&ToHost::Present).await?,
            ToJoiner::Ask { number, .. } => {
                socket.send(&ToHost::Reply(number, Ok(reply.clone()))).await?;
            }
            ToJoiner::Finished { .. } => socket.send(&ToHost::Received).await?,
            ToJoiner::Closed { .. } => return Ok(()),
            _ => {}
        }
    }
}

#[test]
fn a_host_takes_no_reply_over_the_limit_and_no_name_that_steers_a_terminal() {
    let dir = TestDir::new();
    let (host, address) = start_host(&dir, "ants idle --set rounds=2 --matches 1");
    block_on(answer_once(&address, vec![b' '; MAX_MESSAGE_BYTES + 1])).unwrap().unwrap();
    let result = host.finish().json();
    assert_status(&result, 1, "invalid", "over the limit of 1 MiB");
    assert_eq!(result["players"][1]["name"], r"\u{1b}[2JEve");

    let (mut host, address) = start_host(&dir, "ants idle --set rounds=2 --matches 1");
    assert!(block_on(answer_once(&address, vec![b' '; 2 * MAX_MESSAGE_BYTES])).unwrap().is_err());
    host.wait_for("a message that is over the limit");
}
