//! A request on each transport, beside a bare exchange of the same bytes with the same bot.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Stdio;
use std::time::Duration;

use botyard_results::read_replay;
use shell_words::quote;

use crate::bots::{self, FOUR_ANTS, HIVE, SERVER, STDIO};
use crate::measure::{
    Service, botyard, command, here, medians, myself_as, ratio, report, scratch, time,
};

const RUNS: usize = 15;
/// The most that `empire` allows, less the one that is subtracted.
pub const ROUNDS: u32 = 1999;

/// What a longer match takes more, so that starting and stopping do not count.
pub fn each_round(play: &str, measure: fn(&dyn Fn()) -> Duration) -> Duration {
    let with =
        |rounds| measure(&|| drop(botyard(&format!("{play} --seed 1 --set rounds={rounds}"))));
    with(ROUNDS + 1).saturating_sub(with(1)) / ROUNDS
}

/// What the first seat is sent in round 2, with its framing.
fn request_of(play: &str) -> Vec<u8> {
    botyard(&format!("{play} --seed 1 --set rounds=2 --replay m.replay"));
    let (replay, mut request) = (read_replay(&scratch("m.replay")).unwrap(), None);
    let keep = &mut |entry: botyard_runner::TranscriptEntry| {
        request = entry.wire.filter(|_| entry.step == Some(2)).or(request.take());
    };
    botyard_runner::game(&replay.result.game).unwrap().transcribe(&replay, 0, keep).unwrap();
    request.unwrap().into()
}

fn compare(what: &str, play: &str, mut exchange: impl FnMut(&[u8]) -> Duration) {
    let request = request_of(play);
    let [own, bare] =
        medians(RUNS, || [each_round(play, |play| time(play)), exchange(&request) / ROUNDS]);
    report(&format!("{what}, beside a bare exchange of {} bytes", request.len()), ratio(own, bare));
}

fn to_and_fro(mut to: impl Write, mut from: impl Read, request: &[u8]) -> Duration {
    let exchange = |_| {
        to.write_all(request).unwrap();
        assert!(from.read(&mut [0; 256]).unwrap() > 0);
    };
    time(|| (0..ROUNDS).for_each(exchange))
}

fn ants_with(kind: &str, role: &str) -> String {
    format!("play ants {} {FOUR_ANTS}", quote(&format!("{kind}:{}", myself_as(role))))
}

pub fn run() {
    let hive = Service::start(&myself_as(HIVE), "listening on");
    let address: SocketAddr = hive.said.parse().unwrap();
    compare("ants: a round over TCP", &ants_with("run", HIVE), |request| {
        time(|| (0..ROUNDS).for_each(|_| bots::exchange(address, request)))
    });

    let server = Service::start(&myself_as(SERVER), "listening on");
    compare(
        "empire: a round over HTTP",
        &format!("play empire http://{}/ idle", server.said),
        |request| {
            let stream = TcpStream::connect(&server.said).unwrap();
            stream.set_nodelay(true).unwrap();
            to_and_fro(&stream, &stream, request)
        },
    );

    compare("ants: a round over stdio", &ants_with("stdio", STDIO), |request| {
        let mut bot = command(&myself_as(STDIO))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let took = to_and_fro(bot.stdin.take().unwrap(), bot.stdout.take().unwrap(), request);
        bot.wait().map(|_| took).unwrap()
    });
}

pub fn sandbox() {
    let plays = ["", "--sandbox"].map(|flag| format!("{} {flag}", ants_with("run", HIVE)));
    let whole = |play: &String| time(|| botyard(&format!("{play} --set rounds=1")));
    let [plain, sandboxed] = medians(RUNS, || plays.each_ref().map(whole));
    report("a one-round match as a command, in the sandbox and outside", ratio(sandboxed, plain));
    let [plain, sandboxed] =
        medians(RUNS, || plays.each_ref().map(|play| each_round(play, |play| time(play))));
    report("a round over TCP, in the sandbox and outside", ratio(sandboxed, plain));
}

/// A stall of 40 ms would show here.
pub fn usual_servers() {
    let servers = [
        ("python3", "player.py", "HTTP/1.0"),
        ("python3", "player.py", "HTTP/1.1"),
        ("node", "player.mjs", ""),
        ("java", "Player.java", ""),
    ];
    std::fs::write(scratch("road.json"), r#"{"starts":["A","C"],"edges":[["A","B"],["B","C"]]}"#)
        .unwrap();
    for (interpreter, file, argument) in servers {
        let bot = format!(
            "run:{interpreter} '{}' {argument}",
            here("../../tests/bots").join(file).display()
        );
        botyard(&format!(
            "play empire {} idle --set rounds=1000 --map road.json --replay m.replay",
            quote(&bot)
        ));
        let mut times = read_replay(&scratch("m.replay")).unwrap().seats.remove(0).reply_micros;
        times.sort();
        let [median, slow] =
            [50, 99].map(|it| Duration::from_micros(times[times.len() * it / 100].into()));
        report(
            &format!("empire: a request to {file} {argument}"),
            format!("{median:.0?}, and {slow:.1?} at the 99th percentile"),
        );
    }
}
