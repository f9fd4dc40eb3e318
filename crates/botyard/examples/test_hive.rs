//! A hive for the tests, which misbehaves on request. It shares no code with the referee, and is
//! as fussy as the course's: a request must arrive in one read of 4,096 bytes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::sleep;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use serde_json::{Value, json};

#[derive(Parser)]
struct Args {
    #[arg(long, env = "BOTYARD_DISCOVERY")]
    discovery: String,
    #[arg(long, env = "BOTYARD_PORT", default_value_t = 0)]
    port: u16,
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
    fault: Option<Fault>,
    /// The rounds in which the fault strikes.
    #[arg(long, value_delimiter = ',', default_value = "3")]
    rounds: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Fault {
    Hang,
    /// Keeps the connection open and never answers on it.
    Ignore,
    Close,
    CutOff,
    Garbage,
    TwoMoves,
    Flood,
    Die,
}

fn main() -> io::Result<()> {
    let args = Args::parse();
    let bind = || TcpListener::bind(("127.0.0.1", args.port));
    let early = args.listen_after.is_none().then(bind).transpose()?;
    let port = early.as_ref().map_or(Ok(args.port), |it| it.local_addr().map(|at| at.port()))?;
    register(&args, port)?;
    sleep(Duration::from_millis(args.listen_after.unwrap_or(0)));
    let listener = early.map_or_else(bind, Ok)?;
    let mut record = args.record.as_ref().map(File::create).transpose()?;
    let mut kept_open = Vec::new();
    for round in 1.. {
        let (mut stream, _) = listener.accept()?;
        let bytes = read_once(&mut stream)?;
        record.iter_mut().try_for_each(|file| file.write_all(&bytes))?;
        let request: Value = serde_json::from_slice(body_of(&bytes, args.bare))?;
        let Some(count) = request["count"].as_u64() else {
            println!("quit: {}", request["reason"].as_str().unwrap_or_default());
            return stream.write_all(&frame("OK", args.bare));
        };
        println!("thinking in round {round}");
        let moves = match args.moves.get(round - 1) {
            Some(moves) => Vec::from_iter(moves.split(',')),
            None => vec!["H"; count as usize],
        };
        let reply = frame(&json!(moves).to_string(), args.bare);
        let sent = match args.fault.filter(|_| args.rounds.contains(&round)) {
            None => reply,
            Some(Fault::Hang) => {
                sleep(Duration::from_secs(60));
                break;
            }
            Some(Fault::Close) => continue,
            Some(Fault::Ignore) => Vec::new(),
            Some(Fault::CutOff) => {
                stream.write_all(&reply[..reply.len() - 3])?;
                continue;
            }
            Some(Fault::Garbage) => frame("\x1b[2Jnorth!", args.bare),
            Some(Fault::TwoMoves) => frame(r#"["N","N"]"#, args.bare),
            Some(Fault::Flood) => ["[", &r#""N","#.repeat(8 << 20)].concat().into(),
            Some(Fault::Die) => return Err(io::Error::other("out of ideas")),
        };
        // The referee may stop reading. The connection stays open, as it must not wait for a close.
        let _ = stream.write_all(&sent);
        kept_open.push(stream);
        kept_open.drain(..kept_open.len().saturating_sub(5));
    }
    Ok(())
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

/// A bare message goes without its newline, which the referee must not wait for.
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
    [&(header.len() as u16).to_be_bytes(), header.as_bytes(), body.as_bytes()].concat()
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
