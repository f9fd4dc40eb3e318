//! An `empire` bot for the tests, which misbehaves on request. It shares no code with the referee,
//! and reads HTTP as naively as a student would.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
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
    style: Style,
    /// Serves HTTPS, and writes its certificate to this file.
    #[arg(long)]
    tls: Option<String>,
    /// The replies after its name. Without any, its first unit goes to and fro between A and B.
    #[arg(long)]
    reply: Vec<String>,
    /// Appends every request to this file as it came.
    #[arg(long)]
    record: Option<String>,
    #[arg(long)]
    fault: Option<Fault>,
    /// The rounds in which the fault strikes.
    #[arg(long, value_delimiter = ',', default_value = "2,3,4")]
    rounds: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Style {
    KeepAlive,
    Chunked,
    /// HTTP/1.0, where closing ends the body.
    Old,
    /// Closes a connection that it has promised to keep.
    CloseAfterReply,
    /// Does so just as the next request arrives.
    CloseOnRequest,
    /// Says 408 as it does so.
    TimeOut,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Fault {
    /// Sends a legal command, long after it was due.
    Late,
    /// Keeps sending an illegal one, each a little slowly.
    Dawdle,
    NeverPass,
    Redirect,
    ServerError,
    NotHttp,
    Flood,
    Drip,
    Die,
}

struct Player {
    args: Args,
    answered: Mutex<usize>,
    record: Option<File>,
}

fn main() -> io::Result<()> {
    let args = Args::parse();
    let tls = args.tls.as_deref().map(tls_config);
    let listener = TcpListener::bind(("127.0.0.1", args.port))?;
    writeln!(io::stderr(), "listening on {}", listener.local_addr()?)?;
    let record = args.record.as_ref().map(File::create).transpose()?;
    let player = Player { args, answered: Mutex::new(0), record };
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            let (player, tls) = (&player, tls.clone());
            scope.spawn(move || match tls {
                Some(tls) => player.serve(StreamOwned::<_, TcpStream>::new(
                    ServerConnection::new(tls).unwrap(),
                    stream,
                )),
                None => player.serve(stream),
            });
        }
    });
    Ok(())
}

#[expect(deprecated, reason = "ring is the provider that Botyard is built with")]
fn tls_config(certificate_file: &str) -> Arc<ServerConfig> {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    std::fs::write(certificate_file, made.cert.pem()).unwrap();
    let key = PrivateKeyDer::try_from(made.signing_key.serialize_der()).unwrap();
    let config = ServerConfig::builder().with_no_client_auth();
    Arc::new(config.with_single_cert(vec![made.cert.der().clone()], key).unwrap())
}

impl Player {
    fn serve(&self, stream: impl Read + Write) -> io::Result<()> {
        let (mut stream, style) = (BufReader::new(stream), self.args.style);
        loop {
            let request = self.read_request(&mut stream)?;
            let round = request["round_number"].as_u64().unwrap_or(0);
            let fault = self
                .args
                .fault
                .filter(|_| request.is_object() && self.args.rounds.contains(&round));
            let reply = match fault {
                Some(fault) => misbehave(fault, stream.get_mut())?,
                None => framed(style, &self.answer(&request)),
            };
            stream.get_mut().write_all(reply.as_bytes())?;
            match style {
                Style::KeepAlive | Style::Chunked => {}
                Style::Old | Style::CloseAfterReply => return Ok(()),
                Style::CloseOnRequest => return stream.fill_buf().map(drop),
                Style::TimeOut => {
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
        Ok(serde_json::from_slice(&body)?)
    }

    fn answer(&self, request: &Value) -> String {
        let mut answered = self.answered.lock().unwrap();
        let at = &request["units"][0][2];
        let command = if request.get("yourid").is_some() {
            json!({"name": "Elek"})
        } else if let Some(reply) = self.args.reply.get(*answered) {
            *answered += 1;
            return reply.clone();
        } else if self.args.reply.is_empty() && request.get("last_command_status").is_none() {
            json!({"type": "move", "unitid": "1_1_1", "from": at, "to": if at == "A" { "B" } else { "A" }})
        } else {
            json!({"type": "pass"})
        };
        command.to_string()
    }
}

fn framed(style: Style, body: &str) -> String {
    let (length, (first, rest)) = (body.len(), body.split_at(body.len().min(1)));
    match style {
        Style::Old => format!("HTTP/1.0 201 Created\r\nContent-Type: text/html\r\n\r\n{body}"),
        Style::Chunked => format!(
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{first}\r\n{:x}\r\n{rest}\r\n0\r\n\r\n",
            rest.len()
        ),
        _ => format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n{body}"),
    }
}

fn misbehave(fault: Fault, stream: &mut impl Write) -> io::Result<String> {
    let after = |millis, body| {
        sleep(Duration::from_millis(millis));
        framed(Style::KeepAlive, body)
    };
    Ok(match fault {
        Fault::Late => after(1500, r#"{"type":"buy_upgrade","upgradeid":1}"#),
        Fault::Dawdle => after(200, "{}"),
        Fault::NeverPass => after(0, r#"{"type":"buy_upgrade","upgradeid":9}"#),
        Fault::Redirect => {
            "HTTP/1.1 307 Moved\r\nLocation: /bot/\r\nContent-Length: 0\r\n\r\n".into()
        }
        Fault::ServerError => {
            "HTTP/1.1 500 Oops\r\nContent-Length: 12\r\n\r\n\x1b[2JKeyError".into()
        }
        Fault::NotHttp => "{\"type\":\"pass\"}\n".into(),
        Fault::Flood | Fault::Drip => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            loop {
                stream.write_all(if fault == Fault::Flood { &[b' '; 8192] } else { b" " })?;
                sleep(Duration::from_millis(if fault == Fault::Flood { 0 } else { 20 }));
            }
        }
        Fault::Die => {
            println!("out of ideas");
            std::process::exit(1)
        }
    })
}
