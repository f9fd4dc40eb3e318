//! Bots that do as little as a bot can, so that what is measured is the referee.

use std::io::{self, BufRead, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};

use crate::measure::myself_as;

// The roles in which this program is a bot.
pub const HIVE: &str = "as-hive";
pub const SERVER: &str = "as-server";
pub const STDIO: &str = "as-stdio";
/// Four ants make a request of about 1 KB.
pub const FOUR_ANTS: &str = "--set start_ants=4";
const MOVES: &str = r#"["H","H","H","H"]"#;

/// The shell word that names one of these bots to `botyard`. `protocol` is `run` or `stdio`.
pub fn spec_of(protocol: &str, role: &str) -> String {
    let spec = format!("{protocol}:{}", myself_as(role));
    shell_words::quote(&spec).into_owned()
}

/// Plays the bot that the arguments name, and says whether they named one.
pub fn run_as_helper_if_asked(words: &[String]) -> bool {
    let play = match words.first().map(String::as_str) {
        Some(HIVE) => hive,
        Some(SERVER) => server,
        Some(STDIO) => stdio,
        _ => return false,
    };
    play().unwrap();
    true
}

fn listen() -> io::Result<TcpListener> {
    let port = std::env::var("BOTYARD_PORT").map_or(0, |port| port.parse().unwrap());
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    writeln!(io::stderr(), "listening on {}", listener.local_addr()?)?;
    Ok(listener)
}

/// Sends a request and reads its reply on a new connection, as the hive's protocol has it.
pub fn exchange(address: impl ToSocketAddrs, request: &[u8]) {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.write_all(request).unwrap();
    assert!(stream.read(&mut [0; 256]).unwrap() > 0);
}

fn hive() -> io::Result<()> {
    let listener = listen()?;
    let mut request = [0; 4096];
    if let Ok(discovery) = std::env::var("BOTYARD_DISCOVERY") {
        let port = listener.local_addr()?.port();
        let call = format!(r#"{{"action":"register","type":"hive","ip":"","port":{port}}}"#);
        exchange(discovery, call.as_bytes());
    }
    loop {
        let (mut stream, _) = listener.accept()?;
        let length = stream.read(&mut request)?;
        if request[..length].starts_with(br#"{"action":"quit""#) {
            return Ok(());
        }
        stream.write_all(MOVES.as_bytes())?;
    }
}

/// An HTTP server that passes in `empire`, and shows rock in Kaggle's `rps`.
fn server() -> io::Result<()> {
    // By the first key of the request.
    let answers = [
        ("round_number", r#"{"type":"pass"}"#),
        ("yourid", r#"{"name":"bench"}"#),
        ("action", r#"{"action":0}"#),
        ("", ""),
    ];
    let answers = answers.map(|(key, body)| {
        (key, format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
    });
    let listener = listen()?;
    let mut buffer = vec![0; 1 << 16];
    loop {
        let (mut stream, _) = listener.accept()?;
        let mut filled = 0;
        stream.set_nodelay(true)?;
        while let Ok(length @ 1..) = stream.read(&mut buffer[filled..]) {
            filled += length;
            if let Some(body) = whole_body(&buffer[..filled]) {
                let from_first_key = &body[2..];
                let (_, answer) =
                    answers.iter().find(|(key, _)| from_first_key.starts_with(key)).unwrap();
                stream.write_all(answer.as_bytes())?;
                filled = 0;
            }
        }
    }
}

/// The body of an HTTP request, if all of it has come.
fn whole_body(request: &[u8]) -> Option<&str> {
    let (head, body) = str::from_utf8(request).ok()?.split_once("\r\n\r\n")?;
    let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: "))?;
    let is_whole = length.parse() == Ok(body.len());
    is_whole.then_some(body)
}

fn stdio() -> io::Result<()> {
    let answer = format!("{MOVES}\n");
    let mut line = Vec::new();
    while io::stdin().lock().read_until(b'\n', &mut line)? > 0 {
        io::stdout().write_all(answer.as_bytes())?;
        line.clear();
    }
    Ok(())
}
