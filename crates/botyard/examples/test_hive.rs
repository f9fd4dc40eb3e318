//! A hive for the tests, which misbehaves on request. It shares no code with the referee, and is
//! as fussy as the course's: a request must arrive in one read of 4,096 bytes.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::sleep;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use serde_json::{Value, json};

/// How many of its latest connections the hive leaves open.
const OPEN_CONNECTIONS: usize = 5;

#[derive(Parser)]
struct Args {
    #[arg(long, env = "BOTYARD_DISCOVERY")]
    discovery: String,
    #[arg(long, env = "BOTYARD_PORT", default_value_t = 0)]
    port: u16,
    /// Sends and expects messages without frames.
    #[arg(long)]
    bare: bool,
    #[arg(long)]
    name: Option<String>,
    /// Registers first, and listens this many milliseconds later.
    #[arg(long)]
    listen_after: Option<u64>,
    /// The replies to the first rounds, each as `SE,E`. After them its ants hold.
    #[arg(long)]
    moves: Vec<String>,
    /// Appends every request to this file as it came.
    #[arg(long)]
    record: Option<String>,
    #[arg(long)]
    fault: Option<HiveMistake>,
    /// The rounds in which it makes the mistake.
    #[arg(long, value_delimiter = ',', default_value = "3")]
    rounds: Vec<usize>,
}

/// What the hive can do in place of a right answer.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum HiveMistake {
    /// Never answers again.
    Hang,
    /// Keeps the connection open and never answers on it.
    Ignore,
    /// Closes the connection without an answer.
    Close,
    /// Closes the connection just before the end of the answer.
    CutOff,
    Garbage,
    TwoMoves,
    /// Sends an answer of 32 MiB.
    Flood,
    Die,
}

fn main() -> io::Result<()> {
    let args = Args::parse();
    let listener = register_and_listen(&args)?;
    let mut record = args.record.as_ref().map(File::create).transpose()?;
    let mut open_connections = VecDeque::new();
    for round in 1.. {
        let (mut stream, _) = listener.accept()?;
        let bytes = read_once(&mut stream)?;
        if let Some(file) = &mut record {
            file.write_all(&bytes)?;
        }
        let request: Value = serde_json::from_slice(body_of(&bytes, args.bare))?;
        let Some(ants) = request["count"].as_u64() else {
            println!("quit: {}", request["reason"].as_str().unwrap_or_default());
            return stream.write_all(&frame("OK", args.bare));
        };
        println!("thinking in round {round}");
        let right_answer = frame(&moves(&args, round, ants as usize), args.bare);
        let mistake = if args.rounds.contains(&round) { args.fault } else { None };
        let answer = match mistake {
            None => right_answer,
            Some(HiveMistake::Hang) => {
                sleep(Duration::from_secs(600));
                break;
            }
            Some(HiveMistake::Close) => continue,
            Some(HiveMistake::Ignore) => Vec::new(),
            Some(HiveMistake::CutOff) => {
                stream.write_all(&right_answer[..right_answer.len() - 3])?;
                continue;
            }
            Some(HiveMistake::Garbage) => frame("\x1b[2Jnorth!", args.bare),
            Some(HiveMistake::TwoMoves) => frame(r#"["N","N"]"#, args.bare),
            Some(HiveMistake::Flood) => format!("[{}", r#""N","#.repeat(8 << 20)).into_bytes(),
            Some(HiveMistake::Die) => return Err(io::Error::other("out of ideas")),
        };
        // The referee may stop reading.
        let _ = stream.write_all(&answer);
        // The connection stays open, as the referee must not wait for a close.
        open_connections.push_back(stream);
        if open_connections.len() > OPEN_CONNECTIONS {
            open_connections.pop_front();
        }
    }
    Ok(())
}

/// The right answer to a round, as JSON.
fn moves(args: &Args, round: usize, ants: usize) -> String {
    let moves = match args.moves.get(round - 1) {
        Some(scripted) => scripted.split(',').collect(),
        None => vec!["H"; ants],
    };
    json!(moves).to_string()
}

fn register_and_listen(args: &Args) -> io::Result<TcpListener> {
    if let Some(millis) = args.listen_after {
        register(args, args.port)?;
        sleep(Duration::from_millis(millis));
        return TcpListener::bind(("127.0.0.1", args.port));
    }
    let listener = TcpListener::bind(("127.0.0.1", args.port))?;
    register(args, listener.local_addr()?.port())?;
    Ok(listener)
}

fn register(args: &Args, port: u16) -> io::Result<()> {
    let mut call = json!({"action": "register", "type": "hive", "ip": "127.0.0.1", "port": port});
    if let Some(name) = &args.name {
        call["name"] = json!(name);
    }
    let mut stream = TcpStream::connect(&args.discovery)?;
    stream.write_all(&frame(&call.to_string(), args.bare))?;
    let reply = read_once(&mut stream)?;
    assert_eq!(body_of(&reply, args.bare).trim_ascii(), b"OK");
    Ok(())
}

fn read_once(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut buffer = [0; 4096];
    let length = stream.read(&mut buffer)?;
    Ok(buffer[..length].to_vec())
}

/// The bytes of a message. A bare one goes without its newline, as the referee must not wait.
fn frame(body: &str, bare: bool) -> Vec<u8> {
    if bare {
        return body.into();
    }
    let header = json!({
        "byteorder": "little",
        "content-type": "text/plain",
        "content-encoding": "utf-8",
        "content-length": body.len(),
    })
    .to_string();
    let header_length = header.len() as u16;
    [&header_length.to_be_bytes(), header.as_bytes(), body.as_bytes()].concat()
}

fn body_of(message: &[u8], bare: bool) -> &[u8] {
    if bare {
        return message;
    }
    let header_length = usize::from(u16::from_be_bytes([message[0], message[1]]));
    let (header, body) = message[2..].split_at(header_length);
    let header: Value = serde_json::from_slice(header).expect("the header is JSON");
    assert_eq!(header["content-length"], body.len());
    body
}
