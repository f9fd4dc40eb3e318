//! The ants protocol: registers, and answers rounds until it is told to quit.
//! Your own ideas go into strategy.rs. To play at a host: cargo run --release -- HOST:PORT

mod json;
mod strategy;

use std::env;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};

use json::{quoted, Json};
use strategy::{Ant, Hive};

const NAME: &str = "my-bot";

fn main() -> io::Result<()> {
    let mut port = env::var("BOTYARD_PORT").map_or(0, |port| port.parse().unwrap_or(0));
    let Some(host) = env::args().nth(1) else {
        let discovery = env::var("BOTYARD_DISCOVERY").unwrap_or("127.0.0.1:61111".into());
        return play(&register(&discovery, port)?);
    };
    loop {
        let listener = register(&host, port)?;
        // A host tells bots of one name apart by their ports, so the port stays the same.
        port = listener.local_addr()?.port();
        play(&listener)?;
    }
}

/// Gives the socket at which the referee will call.
fn register(discovery: &str, wanted_port: u16) -> io::Result<TcpListener> {
    let mut stream = TcpStream::connect(discovery)?;
    // The address that reaches the discovery service is the one that it can call back.
    let ip = stream.local_addr()?.ip();
    let listener = TcpListener::bind((ip, wanted_port))?;
    let port = listener.local_addr()?.port();
    let name = quoted(NAME);
    let call =
        format!(r#"{{"action":"register","type":"hive","ip":"{ip}","port":{port},"name":{name}}}"#);
    send(&mut stream, &call, "text/json")?;
    if receive(&mut stream)? == "ERROR" {
        return Err(io::Error::other(
            "the discovery service refused the registration",
        ));
    }
    Ok(listener)
}

/// Each request comes on a connection of its own.
fn play(listener: &TcpListener) -> io::Result<()> {
    let mut hive = Hive::new();
    loop {
        let (mut stream, _) = listener.accept()?;
        let request = Json::read(&receive(&mut stream)?);
        if request["action"].text() == "quit" {
            println!("{}", request["reason"].text());
            return send(&mut stream, "OK", "text/plain");
        }
        let ants = Vec::from_iter(request["ants"].items().iter().map(read_ant));
        let moves = hive.moves(&ants);
        send(&mut stream, &format!("{moves:?}"), "text/plain")?;
    }
}

fn read_ant(ant: &Json) -> Ant<'_> {
    Ant {
        cell: [ant["xcoord"].number(), ant["ycoord"].number()],
        laden: ant["food"].number() > 0,
        area: ant["area"].items().iter().map(Json::text).collect(),
    }
}

/// A message is the length of its header in two bytes, the header, and the body.
fn send(stream: &mut TcpStream, body: &str, content_type: &str) -> io::Result<()> {
    let types = format!(r#""content-type":"{content_type}","content-encoding":"utf-8""#);
    let length = body.len();
    let header = format!(r#"{{"byteorder":"little",{types},"content-length":{length}}}"#);
    let header_length = u16::to_be_bytes(header.len() as u16);
    stream.write_all(&[&header_length, header.as_bytes(), body.as_bytes()].concat())
}

/// Reads one message, and gives its body.
fn receive(stream: &mut TcpStream) -> io::Result<String> {
    let mut header_length = [0; 2];
    stream.read_exact(&mut header_length)?;
    let header_length = u16::from_be_bytes(header_length);
    let header = io::read_to_string(stream.take(header_length.into()))?;
    let body_length = Json::read(&header)["content-length"].number();
    io::read_to_string(stream.take(body_length as u64))
}
