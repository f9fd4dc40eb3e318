//! An `empire` bot for the tests, which misbehaves on request. It shares no code with the referee,
//! and reads HTTP as naively as a student would.

mod common;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, sleep};
use std::time::Duration;

use clap::{Parser, ValueEnum};
use serde_json::{Value, json};
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Parser)]
struct Args {
    #[arg(long, env = "BOTYARD_PORT", default_value_t = 0)]
    port: u16,
    #[arg(long, default_value = "keep-alive")]
    style: HttpStyle,
    /// Serves HTTPS, and writes its certificate to this file.
    #[arg(long)]
    tls: Option<String>,
    /// The replies after its name. Without any, its first unit goes to and fro between A and B.
    #[arg(long)]
    reply: Vec<String>,
    /// Appends every request to this file as it came.
    #[arg(long)]
    record: Option<String>,
    /// The milliseconds of processor time that it uses for each reply.
    #[arg(long, default_value_t = 0)]
    compute: u64,
    #[arg(long)]
    fault: Option<PlayerMistake>,
    /// The rounds in which it makes the mistake.
    #[arg(long, value_delimiter = ',', default_value = "2,3,4")]
    rounds: Vec<u64>,
}

/// How the bot frames its replies, and what it does with a connection afterwards.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum HttpStyle {
    KeepAlive,
    Chunked,
    /// HTTP/1.0, where closing ends the body.
    Old,
    /// Closes a connection that it has promised to keep.
    CloseAfterReply,
    /// Closes it just as the next request arrives, without reading that.
    CloseOnRequest,
    /// Reads the next request and closes, as a server does whose handler throws.
    Throw,
    /// Answers the next request with status 408, and closes.
    TimeOut,
}

/// What the bot can do in place of a right reply.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum PlayerMistake {
    /// Sends a legal command, but only once the referee has given up and sent its next request.
    Late,
    /// Keeps sending a malformed command, each after 200 ms.
    Dawdle,
    /// Keeps sending an illegal command.
    NeverPass,
    Redirect,
    ServerError,
    NotHttp,
    /// Sends an endless body as fast as it can.
    Flood,
    /// Sends an endless body, one byte at a time.
    Drip,
    Die,
}

struct TestPlayer {
    args: Args,
    /// How many of the `--reply` values it has sent.
    replies_used: Mutex<usize>,
    /// How many requests it has read, on all connections.
    requests_read: AtomicUsize,
    record: Option<File>,
}

fn main() -> io::Result<()> {
    let args = Args::parse();
    let tls = args.tls.as_deref().map(tls_config);
    let listener = TcpListener::bind(("127.0.0.1", args.port))?;
    writeln!(io::stderr(), "listening on {}", listener.local_addr()?)?;
    let record = args.record.as_ref().map(File::create).transpose()?;
    let player = TestPlayer {
        args,
        replies_used: Mutex::new(0),
        requests_read: AtomicUsize::new(0),
        record,
    };
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            scope.spawn(|| player.accept(stream, tls.clone()));
        }
    });
    Ok(())
}

#[expect(deprecated, reason = "ring is the provider that Botyard is built with")]
fn tls_config(certificate_file: &str) -> Arc<ServerConfig> {
    let self_signed = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    std::fs::write(certificate_file, self_signed.cert.pem()).unwrap();
    let key = PrivateKeyDer::try_from(self_signed.signing_key.serialize_der()).unwrap();
    let config = ServerConfig::builder().with_no_client_auth();
    Arc::new(config.with_single_cert(vec![self_signed.cert.der().clone()], key).unwrap())
}

impl TestPlayer {
    fn accept(&self, stream: TcpStream, tls: Option<Arc<ServerConfig>>) -> io::Result<()> {
        match tls {
            Some(tls) => {
                let connection = ServerConnection::new(tls).unwrap();
                self.serve(StreamOwned::new(connection, &stream))?;
            }
            None => self.serve(&stream)?,
        }
        if self.args.style == HttpStyle::CloseOnRequest {
            stream.peek(&mut [0])?;
        }
        Ok(())
    }

    /// Answers the requests of one connection.
    fn serve(&self, stream: impl Read + Write) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        let style = self.args.style;
        loop {
            let request = self.read_request(&mut stream)?;
            common::compute(Duration::from_millis(self.args.compute));
            let reply = match self.mistake_for(&request) {
                Some(mistake) => self.misbehave(mistake, stream.get_mut())?,
                None => framed(style, &self.answer(&request)),
            };
            stream.get_mut().write_all(reply.as_bytes())?;
            match style {
                HttpStyle::KeepAlive | HttpStyle::Chunked => {}
                HttpStyle::Old | HttpStyle::CloseAfterReply | HttpStyle::CloseOnRequest => {
                    return Ok(());
                }
                HttpStyle::Throw => return self.read_request(&mut stream).map(drop),
                HttpStyle::TimeOut => {
                    self.read_request(&mut stream)?;
                    return write!(stream.get_mut(), "HTTP/1.1 408 Request Timeout\r\n\r\n");
                }
            }
        }
    }

    fn read_request(&self, stream: &mut impl BufRead) -> io::Result<Value> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if stream.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        stream.read_exact(&mut body)?;
        if let Some(mut file) = self.record.as_ref() {
            file.write_all(&[head.as_bytes(), &body].concat())?;
        }
        self.requests_read.fetch_add(1, Ordering::SeqCst);
        Ok(serde_json::from_slice(&body)?)
    }

    fn mistake_for(&self, request: &Value) -> Option<PlayerMistake> {
        let is_gameover = !request.is_object();
        let round = request["round_number"].as_u64().unwrap_or(0);
        if is_gameover || !self.args.rounds.contains(&round) {
            return None;
        }
        self.args.fault
    }

    /// The body of the right reply.
    fn answer(&self, request: &Value) -> String {
        if request.get("yourid").is_some() {
            return json!({"name": "Elek"}).to_string();
        }
        let mut replies_used = self.replies_used.lock().unwrap();
        if let Some(reply) = self.args.reply.get(*replies_used) {
            *replies_used += 1;
            return reply.clone();
        }
        let starts_turn = request.get("last_command_status").is_none();
        if self.args.reply.is_empty() && starts_turn {
            let from = &request["units"][0][2];
            let to = if from == "A" { "B" } else { "A" };
            return json!({"type": "move", "unitid": "1_1_1", "from": from, "to": to}).to_string();
        }
        json!({"type": "pass"}).to_string()
    }

    /// Makes a mistake, and gives what is left to send.
    fn misbehave(&self, mistake: PlayerMistake, stream: &mut impl Write) -> io::Result<String> {
        let reply = match mistake {
            PlayerMistake::Late => {
                self.wait_for_next_request();
                framed(HttpStyle::KeepAlive, r#"{"type":"buy_upgrade","upgradeid":1}"#)
            }
            PlayerMistake::Dawdle => {
                sleep(Duration::from_millis(200));
                framed(HttpStyle::KeepAlive, "{}")
            }
            PlayerMistake::NeverPass => {
                framed(HttpStyle::KeepAlive, r#"{"type":"buy_upgrade","upgradeid":9}"#)
            }
            PlayerMistake::Redirect => {
                "HTTP/1.1 307 Moved\r\nLocation: /bot/\r\nContent-Length: 0\r\n\r\n".into()
            }
            PlayerMistake::ServerError => {
                "HTTP/1.1 500 Oops\r\nContent-Length: 12\r\n\r\n\x1b[2JKeyError".into()
            }
            PlayerMistake::NotHttp => "{\"type\":\"pass\"}\n".into(),
            PlayerMistake::Flood => send_endless_body(stream, &[b' '; 8192], Duration::ZERO)?,
            PlayerMistake::Drip => send_endless_body(stream, b" ", Duration::from_millis(20))?,
            PlayerMistake::Die => {
                println!("out of ideas");
                std::process::exit(1)
            }
        };
        Ok(reply)
    }

    fn wait_for_next_request(&self) {
        let so_far = self.requests_read.load(Ordering::SeqCst);
        while self.requests_read.load(Ordering::SeqCst) == so_far {
            sleep(Duration::from_millis(10));
        }
    }
}

/// A whole HTTP reply with this body.
fn framed(style: HttpStyle, body: &str) -> String {
    match style {
        HttpStyle::Old => format!("HTTP/1.0 201 Created\r\nContent-Type: text/html\r\n\r\n{body}"),
        HttpStyle::Chunked => {
            let (first, rest) = body.split_at(body.len().min(1));
            let chunks = format!("1\r\n{first}\r\n{:x}\r\n{rest}\r\n0\r\n\r\n", rest.len());
            format!("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n{chunks}")
        }
        _ => format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()),
    }
}

/// Sends `piece` over and over. It only ever fails, when the referee closes the connection.
fn send_endless_body(stream: &mut impl Write, piece: &[u8], pause: Duration) -> io::Result<String> {
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    loop {
        stream.write_all(piece)?;
        sleep(pause);
    }
}
