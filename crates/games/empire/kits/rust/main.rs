//! The empire protocol: an HTTP server that answers each request with one command.
//! Your own ideas go into strategy.rs. To play at a host: cargo run --release -- HOST:PORT

mod json;
mod strategy;

use std::env;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use json::{quoted, Json};
use strategy::{Command, Empire};

const NAME: &str = "my-bot";

fn main() -> io::Result<()> {
    let host = env::args().nth(1);
    let (ip, usual_port) = match &host {
        // The address that reaches the host is the one that it can call back, at any free port.
        Some(host) => (TcpStream::connect(host)?.local_addr()?.ip(), 0),
        None => (Ipv4Addr::LOCALHOST.into(), 8000),
    };
    let wanted = env::var("BOTYARD_PORT")
        .ok()
        .and_then(|port| port.parse().ok());
    let listener = TcpListener::bind((ip, wanted.unwrap_or(usual_port)))?;
    let port = listener.local_addr()?.port();
    println!("listening on port {port}");
    loop {
        if let Some(host) = &host {
            join(host, port)?;
        }
        play(&listener)?;
    }
}

/// Asks the host for a seat in its next match.
fn join(host: &str, port: u16) -> io::Result<()> {
    let mut stream = TcpStream::connect(host)?;
    let body = format!(r#"{{"port":{port},"name":{}}}"#, quoted(NAME));
    let start = format!("POST /join HTTP/1.1\r\nHost: {host}");
    send(&mut stream, &start, &body)?;
    let answer = receive(&stream)?;
    println!("{answer}");
    if !Json::read(&answer)["error"].text().is_empty() {
        return Err(io::Error::other("the host refused the bot"));
    }
    Ok(())
}

/// Answers the requests of one match. Each comes on a connection of its own.
fn play(listener: &TcpListener) -> io::Result<()> {
    let mut empire = None;
    loop {
        let (mut stream, _) = listener.accept()?;
        let request = Json::read(&receive(&stream)?);
        if request.text() == "gameover" {
            return send(&mut stream, "HTTP/1.1 200 OK", "{}");
        }
        let answer = if request["yourid"].number() > 0 {
            empire = Some(Empire::new(&request));
            format!(r#"{{"name":{}}}"#, quoted(NAME))
        } else if let Some(empire) = &mut empire {
            to_json(empire.command(&request))
        } else {
            to_json(Command::Pass)
        };
        send(&mut stream, "HTTP/1.1 200 OK", &answer)?;
    }
}

fn to_json(command: Command) -> String {
    match command {
        Command::Move { unit, from, to } => {
            let [unit, from, to] = [unit, from, to].map(|text| quoted(&text));
            format!(r#"{{"type":"move","unitid":{unit},"from":{from},"to":{to}}}"#)
        }
        Command::BuyTown(node) => format!(r#"{{"type":"buy_town","nodeid":{}}}"#, quoted(&node)),
        Command::BuyUnit(kind, node) => {
            let node = quoted(&node);
            format!(r#"{{"type":"buy_unit","unittype":{kind},"nodeid":{node}}}"#)
        }
        Command::Pass => r#"{"type":"pass"}"#.to_owned(),
    }
}

/// Sends an HTTP request or response, whose first line is `start`.
fn send(stream: &mut TcpStream, start: &str, body: &str) -> io::Result<()> {
    let length = body.len();
    let head = format!("{start}\r\nConnection: close\r\nContent-Length: {length}");
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())
}

/// Reads an HTTP request or response, and gives its body.
fn receive(stream: &TcpStream) -> io::Result<String> {
    let mut reader = BufReader::new(stream);
    let mut length = 0;
    for line in reader.by_ref().lines() {
        let line = line?.to_lowercase();
        if let Some(value) = line.strip_prefix("content-length:") {
            length = value.trim().parse().unwrap_or(0);
        } else if line.is_empty() {
            break;
        }
    }
    io::read_to_string(reader.take(length))
}
