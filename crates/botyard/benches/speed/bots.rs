//! Bots that do as little as a bot can, so that what is measured is the referee.

use std::io::{self, BufRead, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};

pub const HIVE: &str = "as-hive";
pub const SERVER: &str = "as-server";
pub const STDIO: &str = "as-stdio";
/// Four ants make a request of about 1 KB.
pub const FOUR_ANTS: &str = "--set start_ants=4";
const MOVES: &str = r#"["H","H","H","H"]"#;

pub fn take_over_if_asked(words: &[String]) -> bool {
    match words.first().map(String::as_str) {
        Some(HIVE) => hive(),
        Some(SERVER) => server(),
        Some(STDIO) => stdio(),
        _ => return false,
    }
    .unwrap();
    true
}

fn listen() -> io::Result<TcpListener> {
    let port = std::env::var("BOTYARD_PORT").map_or(0, |port| port.parse().unwrap());
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    writeln!(io::stderr(), "listening on {}", listener.local_addr()?).map(|()| listener)
}

/// On a new connection, as the hive's protocol has it.
pub fn exchange(address: impl ToSocketAddrs, request: &[u8]) {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.write_all(request).unwrap();
    assert!(stream.read(&mut [0; 256]).unwrap() > 0);
}

fn hive() -> io::Result<()> {
    let (listener, mut request) = (listen()?, [0; 4096]);
    if let Ok(discovery) = std::env::var("BOTYARD_DISCOVERY") {
        let port = listener.local_addr()?.port();
        exchange(
            discovery,
            format!(r#"{{"action":"register","type":"hive","ip":"","port":{port}}}"#).as_bytes(),
        );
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

/// It passes in `empire`, and shows rock in Kaggle's `rps`.
fn server() -> io::Result<()> {
    let answers = [
        ("round_number", r#"{"type":"pass"}"#),
        ("yourid", r#"{"name":"bench"}"#),
        ("action", r#"{"action":0}"#),
        ("", ""),
    ];
    let answers = answers.map(|(key, body)| {
        (key, format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
    });
    let (listener, mut buffer) = (listen()?, vec![0; 1 << 16]);
    loop {
        let ((mut stream, _), mut filled) = (listener.accept()?, 0);
        stream.set_nodelay(true)?;
        while let Ok(length @ 1..) = stream.read(&mut buffer[filled..]) {
            filled += length;
            if let Some(body) = whole_body(&buffer[..filled]) {
                let (_, answer) = answers
                    .iter()
                    .find(|(key, _)| body.get(2..).is_some_and(|it| it.starts_with(key)))
                    .unwrap();
                stream.write_all(answer.as_bytes())?;
                filled = 0;
            }
        }
    }
}

fn whole_body(request: &[u8]) -> Option<&str> {
    let (head, body) = str::from_utf8(request).ok()?.split_once("\r\n\r\n")?;
    let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: "))?;
    (length.parse() == Ok(body.len())).then_some(body)
}

fn stdio() -> io::Result<()> {
    let (mut line, answer) = (Vec::new(), format!("{MOVES}\n"));
    while io::stdin().lock().read_until(b'\n', &mut line)? > 0 {
        io::stdout().write_all(answer.as_bytes())?;
        line.clear();
    }
    Ok(())
}
