//! A round of `ants` over TCP, beside a bare exchange of the same bytes with the same hive.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use crate::{botyard, median, myself_as, report, time};

pub const ROLE: &str = "as-hive";
const ROUNDS: u32 = 5000;
/// Four ants make a request of about 1 KB.
const SETTINGS: &str = "--seed 1 --set start_ants=4";
const REPLY: &[u8] = br#"["H","H","H","H"]"#;

/// Does as little as a hive can.
pub fn serve() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    println!("{port}");
    if let Ok(discovery) = std::env::var("BOTYARD_DISCOVERY") {
        let call = format!(r#"{{"action":"register","type":"hive","ip":"","port":{port}}}"#);
        exchange(&discovery, call.as_bytes());
    }
    let mut request = [0; 4096];
    for stream in listener.incoming() {
        let mut stream = stream.unwrap();
        let length = stream.read(&mut request).unwrap();
        if request[..length].starts_with(br#"{"action":"quit""#) {
            return;
        }
        stream.write_all(REPLY).unwrap();
    }
}

fn exchange(address: impl std::net::ToSocketAddrs, request: &[u8]) -> usize {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.write_all(request).unwrap();
    stream.read(&mut [0; 64]).unwrap()
}

pub fn round_over_tcp() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("m.replay");
    let bot = shell_words::quote(&format!("run:{}", myself_as(ROLE))).into_owned();
    let play = |flags: String| time(|| botyard(&format!("play ants {bot} {SETTINGS} {flags}")));
    play(format!("--set rounds=1 --replay '{}'", replay.display()));
    let mut request = None;
    let replay = botyard_runner::files::read_replay(&replay).unwrap();
    let keep_first =
        &mut |entry: botyard_runner::TranscriptEntry| request = request.take().or(entry.wire);
    botyard_runner::game("ants").unwrap().transcribe(&replay, 0, keep_first).unwrap();
    let request = request.unwrap();

    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut hive = command.arg(ROLE).stdout(Stdio::piped()).spawn().unwrap();
    let port = BufReader::new(hive.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = (std::net::Ipv4Addr::LOCALHOST, port.parse().unwrap());
    let exchange_all =
        || (0..ROUNDS).for_each(|_| assert!(exchange(address, request.as_bytes()) > 0));
    let bare = median(7, || time(exchange_all)) / ROUNDS;
    hive.kill().unwrap();
    hive.wait().unwrap();

    let with_rounds = |rounds: u32| median(7, || play(format!("--set rounds={rounds}")));
    let round = (with_rounds(ROUNDS + 1) - with_rounds(1)) / ROUNDS;
    report(
        &format!("ants: a round over TCP, beside a bare exchange of its {} bytes", request.len()),
        &format!("{round:.0?} and {bare:.0?}, ratio {:.2}", round.div_duration_f64(bare)),
    );
}
