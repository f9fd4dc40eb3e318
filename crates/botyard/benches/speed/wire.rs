//! A request on each transport, beside a bare exchange of the same bytes with the same bot.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Stdio;
use std::time::Duration;

use botyard_results::read_replay;
use shell_words::quote;

use crate::bots::{self, FOUR_ANTS, HIVE, SERVER, STDIO, spec_of};
use crate::measure::{
    Service, botyard, command, here, medians, myself_as, ratio, report, scratch, time,
};

const RUNS: usize = 15;
/// How many rounds are timed: the most that `empire` allows, less the one that is subtracted.
pub const ROUNDS: u32 = 1999;

/// The time of one round. It comes from what a long match takes more than a short one, so that
/// starting and stopping do not count.
pub fn each_round(play: &str, measure: fn(&dyn Fn()) -> Duration) -> Duration {
    let time_of = |rounds| {
        let arguments = format!("{play} --seed 1 --set rounds={rounds}");
        measure(&|| drop(botyard(&arguments)))
    };
    time_of(ROUNDS + 1).saturating_sub(time_of(1)) / ROUNDS
}

/// What the first seat is sent in round 2, with its framing.
fn request_of(play: &str) -> Vec<u8> {
    botyard(&format!("{play} --seed 1 --set rounds=2 --replay m.replay"));
    let replay = read_replay(&scratch("m.replay")).unwrap();
    let mut request = None;
    let keep = &mut |entry: botyard_referee::check::TranscriptEntry| {
        if entry.step == Some(2) && entry.wire.is_some() {
            request = entry.wire;
        }
    };
    let game = crate::measure::registry().find(&replay.result.game).unwrap();
    botyard_devtools::transcribe(game, &replay, 0, keep).unwrap();
    request.unwrap().into()
}

/// Reports a round of `play` beside `exchange`, which times [`ROUNDS`] bare exchanges of a request.
fn compare(what: &str, play: &str, mut exchange: impl FnMut(&[u8]) -> Duration) {
    let request = request_of(play);
    let [own, bare] =
        medians(RUNS, || [each_round(play, |play| time(play)), exchange(&request) / ROUNDS]);
    report(&format!("{what}, beside a bare exchange of {} bytes", request.len()), ratio(own, bare));
}

/// The time for [`ROUNDS`] exchanges on streams that stay open.
fn to_and_fro(mut to: impl Write, mut from: impl Read, request: &[u8]) -> Duration {
    time(|| {
        for _ in 0..ROUNDS {
            to.write_all(request).unwrap();
            assert!(from.read(&mut [0; 256]).unwrap() > 0);
        }
    })
}

fn ants_with(protocol: &str, role: &str) -> String {
    format!("play ants {} {FOUR_ANTS}", spec_of(protocol, role))
}

pub fn run() {
    let hive = Service::start(&myself_as(HIVE), "listening on");
    let address: SocketAddr = hive.ready_line.parse().unwrap();
    compare("ants: a round over TCP", &ants_with("run", HIVE), |request| {
        time(|| {
            for _ in 0..ROUNDS {
                bots::exchange(address, request);
            }
        })
    });

    let server = Service::start(&myself_as(SERVER), "listening on");
    let play = format!("play empire http://{}/ idle", server.ready_line);
    compare("empire: a round over HTTP", &play, |request| {
        let stream = TcpStream::connect(&server.ready_line).unwrap();
        stream.set_nodelay(true).unwrap();
        to_and_fro(&stream, &stream, request)
    });

    compare("ants: a round over stdio", &ants_with("stdio", STDIO), |request| {
        let mut start = command(&myself_as(STDIO));
        let mut bot = start.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let took = to_and_fro(bot.stdin.take().unwrap(), bot.stdout.take().unwrap(), request);
        bot.wait().unwrap();
        took
    });
}

pub fn sandbox() {
    let outside = ants_with("run", HIVE);
    let inside = format!("{outside} --sandbox");
    let one_command = |play: &str| time(|| botyard(&format!("{play} --set rounds=1")));
    let [plain, sandboxed] = medians(RUNS, || [one_command(&outside), one_command(&inside)]);
    report("a one-round match as a command, in the sandbox and outside", ratio(sandboxed, plain));

    let one_round = |play: &str| each_round(play, |work| time(work));
    let [plain, sandboxed] = medians(RUNS, || [one_round(&outside), one_round(&inside)]);
    report("a round over TCP, in the sandbox and outside", ratio(sandboxed, plain));
}

/// Times the HTTP servers that come with Python, Node and Java. A stall of 40 ms would show here.
pub fn usual_servers() {
    let servers = [
        ("python3", "player.py", "HTTP/1.0"),
        ("python3", "player.py", "HTTP/1.1"),
        ("node", "player.mjs", ""),
        ("java", "Player.java", ""),
    ];
    let road = r#"{"starts":["A","C"],"edges":[["A","B"],["B","C"]]}"#;
    std::fs::write(scratch("road.json"), road).unwrap();
    for (interpreter, file, argument) in servers {
        let path = here("../../tests/bots").join(file);
        let bot = format!("run:{interpreter} '{}' {argument}", path.display());
        let flags = "--set rounds=1000 --map road.json --replay m.replay";
        botyard(&format!("play empire {} idle {flags}", quote(&bot)));

        let mut times = read_replay(&scratch("m.replay")).unwrap().seats.remove(0).reply_micros;
        times.sort();
        let percentile =
            |percent: usize| Duration::from_micros(times[times.len() * percent / 100].into());
        let figures =
            format!("{:.0?}, and {:.1?} at the 99th percentile", percentile(50), percentile(99));
        report(&format!("empire: a request to {file} {argument}"), figures);
    }
}
