//! The mistakes of hives that speak TCP.

use jiff::SignedDuration;

use super::findings::{Finding, assert_passes, failure, warning};
use crate::harness::{TestDir, script_bot};

const FIRST_ROUND: &str = "answers a round";
const LATER_ROUNDS: &str = "answers round after round";

fn hive(mistake: &str) -> String {
    script_bot("run:python3", "broken_hive.py", mistake)
}

#[track_caller]
fn fails(mistake: &str, step: &str) -> Finding {
    failure(&TestDir::new(), "ants", &hive(mistake), step)
}

#[track_caller]
fn warns(mistake: &str, step: &str) -> Finding {
    warning(&TestDir::new(), "ants", &hive(mistake), step)
}

#[test]
#[ignore = "needs Python"]
fn a_hive_without_a_mistake_passes() {
    assert_passes(&TestDir::new(), "ants", &hive("none"));
}

#[test]
#[ignore = "needs Python"]
fn a_wrong_registration_is_quoted() {
    fails("wrong-field", "starts and registers").shows("problem", "`ip` is missing");
    fails("wrong-ip", "starts and registers").shows("got", "my-laptop");
    fails("registers-twice", "registers once").shows("problem", "registered 2 times");
    warns("registers-again-wrongly", "registers once")
        .shows("problem", "`ip` must be")
        .shows("got", r#""ip": "my-laptop""#);
}

#[test]
#[ignore = "needs Python"]
fn a_hive_that_has_ended_is_told_from_one_that_listens_elsewhere() {
    fails("no-loop", FIRST_ROUND).shows("cure", "ended (status 0) after registering");
    fails("never-accepts", FIRST_ROUND).shows("cure", "ended (status 0) after registering");
    fails("hides-its-crash", FIRST_ROUND).shows("log", "ValueError").has_no_cure();
    fails("wrong-port", FIRST_ROUND).shows("cure", "Register the port that it listens on");
}

#[test]
#[ignore = "needs Python"]
fn not_every_miss_in_round_2_is_blamed_on_accepting_one_connection() {
    fails("one-connection", LATER_ROUNDS).shows("cure", "only one connection");
    fails("crashes-in-round-2", LATER_ROUNDS).shows("log", "\nValueError: no plan").has_no_cure();
    fails("hangs-in-round-2", LATER_ROUNDS).shows("problem", "never answered").has_no_cure();
}

#[test]
#[ignore = "needs Python"]
fn a_slow_hive_is_told_from_one_that_never_answers() {
    // A slow answer of this hive takes at least 1.4 seconds.
    let is_late =
        |mistake, step| failure(&TestDir::new(), "ants --set timeout=1s", &hive(mistake), step);
    let slow = is_late("slow", FIRST_ROUND);
    slow.shows("cure", "too slow");
    let (_, from_time) = slow.0["problem"].text().split_once("answered after ").unwrap();
    let time = from_time.split_inclusive('s').next().unwrap();
    // Its own time is estimated, mostly in its favour.
    assert!(time.parse::<SignedDuration>().unwrap() > SignedDuration::from_secs(1), "{time}");
    is_late("slow-once", LATER_ROUNDS).shows("problem", "round 7").shows("cure", "too slow");
    fails("never-answers", FIRST_ROUND).shows("problem", "never answered").has_no_cure();
    fails("waits-for-close", FIRST_ROUND).shows("cure", "only after the referee has closed");
}

#[test]
#[ignore = "needs Python"]
fn a_wrong_answer_gets_the_cure_for_what_is_wrong_with_it() {
    fails("two-moves", "sends one move for each ant").shows("cure", "as `count` says");
    fails("repr", FIRST_ROUND).shows("cure", "json.dumps");
    fails("unfinished", FIRST_ROUND).shows("got", r#"["H", "H""#).shows("cure", "did not end");
}

#[test]
#[ignore = "needs Python"]
fn only_a_json_error_points_to_a_short_read() {
    warns("reads-4096", "reads long requests").shows("cure", "4,096 bytes");
    warns("reads-2048", "answers for a full colony").shows("cure", "only the start of a request");
    warns("crashes-in-a-crowd", "answers for a full colony")
        .shows("log", "IndexError")
        .has_no_cure();
}

#[test]
#[ignore = "needs Python"]
fn a_hive_must_exit_when_it_is_told_to() {
    fails("ignores-quit", "exits on quit").shows("problem", "still running");
    fails("ignores-error", "exits on ERROR").shows("cure", "exit if it is ERROR");
    warns("crashes-on-quit", "exits on quit")
        .shows("log", "KeyError: 'count'")
        .shows("cure", "Look at `action` first");
}

#[test]
#[ignore = "needs Python"]
fn a_wrong_frame_is_not_blamed_on_the_json_in_it() {
    const START: &str = "starts and registers";
    fails("little-endian-registration", START).shows("cure", "high byte first");
    fails("little-endian-answer", FIRST_ROUND).shows("cure", "high byte first");
    fails("four-byte-registration", START).shows("cure", "A frame is two bytes");
    fails("http-registration", START).shows("got", "POST /").has_no_cure();
    fails("wrong-field", START).shows("cure", "A registration looks like");
}
