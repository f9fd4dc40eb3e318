//! Deadlines on a machine that is far too busy: who is late, and who is not.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::measure::{Service, botyard, myself_as, report};

// The roles of this program.
const OTHER_WORK: &str = "as-other-work";
const BUSY_RIVAL: &str = "as-busy-rival";
const THINKER: &str = "as-thinker";

const OTHER_PROCESSES: usize = 8;
const THREADS_OF_RIVAL: usize = 16;
const LIMIT_MILLIS: u64 = 100;

pub fn run() {
    let start_other_work = |_| Service::start(&myself_as(OTHER_WORK), "working");
    let _other_work = Vec::from_iter((0..OTHER_PROCESSES).map(start_other_work));
    for (place, flag) in [("outside", "--no-sandbox"), ("in", "--sandbox")] {
        for (percent, matches) in [(60, 1000), (150, 100)] {
            let late = late_replies(percent, matches, flag);
            let what = format!("late at {percent}% of {LIMIT_MILLIS} ms, {place} the sandbox");
            report(&what, format!("{late} replies in {matches} matches"));
        }
    }
}

/// Each match has one timed reply, as the first of its two rounds includes starting up.
fn late_replies(percent: u64, matches: u64, flag: &str) -> u64 {
    let millis = LIMIT_MILLIS * percent / 100;
    let thinker = format!("thinker=stdio:{} {millis}", myself_as(THINKER));
    let bots = shell_words::join([thinker, format!("stdio:{}", myself_as(BUSY_RIVAL))]);
    let flags = format!("--games {} --set rounds=2 --set timeout={LIMIT_MILLIS}ms", matches / 2);
    let result = botyard(&format!("tournament ants {bots} {flags} {flag}"));
    assert_eq!(result["matches"], matches);
    let standings = result["standings"].as_array().unwrap();
    let row = standings.iter().find(|row| row["name"] == "thinker").unwrap();
    row["errors"].as_u64().unwrap()
}

/// Plays the role that the arguments name, and says whether they named one.
pub fn run_as_helper_if_asked(words: &[String]) -> bool {
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        [OTHER_WORK] => {
            // Linux shares cores among sessions, so a session of its own makes it a stronger load.
            rustix::process::setsid().unwrap();
            io::stderr().write_all(b"working\n").unwrap();
            compute(Duration::from_hours(1));
        }
        [BUSY_RIVAL] => hive(Duration::ZERO, THREADS_OF_RIVAL),
        [THINKER, millis] => hive(Duration::from_millis(millis.parse().unwrap()), 0),
        _ => return false,
    }
    true
}

/// Answers round 1 at once. From then on it keeps threads busy, and thinks before each answer.
fn hive(thinking_time: Duration, busy_threads: usize) {
    let requests = io::stdin().lines().map_while(Result::ok);
    for (round, _) in (1..).zip(requests.take_while(|request| !request.contains("quit"))) {
        if round == 1 {
            for _ in 0..busy_threads {
                thread::spawn(|| compute(Duration::from_hours(1)));
            }
        } else {
            compute(thinking_time);
        }
        println!(r#"["H","H","H"]"#);
    }
}

/// Keeps this thread busy until it has used this much processor time.
fn compute(length: Duration) {
    let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let end = used() + length;
    while used() < end {}
}
