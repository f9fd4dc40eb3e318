//! How a seat judges replies and their absence, under each game's rules.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use botyard_core::replay::SeatNotes;
use botyard_core::{Decision, Fault, Status};
use botyard_link::{Clock, MachineSleep, NoReply, PendingReply, Request, Transport, block_on};

use super::{Forgives, Link, ReplyLimits, Seat, SeatConfig, TurnLimit};
use crate::{BadReply, MatchError, Wire};

const MINUTE: Duration = Duration::from_secs(60);

type Outcome = Result<Vec<u8>, NoReply>;

/// A bot whose requests have these outcomes, in order.
struct ScriptedBot(VecDeque<Outcome>);

impl Transport for ScriptedBot {
    fn name(&self) -> String {
        "scripted".to_owned()
    }

    fn address(&self) -> Option<SocketAddr> {
        None
    }

    fn exchange<'a>(&'a mut self, _: &'a Request) -> PendingReply<'a> {
        let outcome = self.0.pop_front().expect("the test has an outcome for each request");
        Box::pin(async { outcome })
    }
}

fn good() -> Outcome {
    Ok(b"good".to_vec())
}

fn bad() -> Outcome {
    Ok(b"bad".to_vec())
}

fn late() -> Outcome {
    Err(NoReply::Late(MINUTE))
}

fn usual() -> ReplyLimits {
    ReplyLimits::new(MINUTE, MINUTE)
}

fn forgiving(forgives: Forgives) -> ReplyLimits {
    ReplyLimits { forgives, ..usual() }
}

fn seat(limits: ReplyLimits, outcomes: impl IntoIterator<Item = Outcome>) -> Seat {
    let link = Link::Network(Box::new(ScriptedBot(outcomes.into_iter().collect())));
    let wire = Wire::STDIO;
    let config =
        SeatConfig { limits, wire, clock: Clock::Running, is_check: false, wants_drawings: false };
    Seat::new(link, SeatNotes::default(), config)
}

fn try_to_ask(seat: &mut Seat) -> Result<Result<Decision<()>, Fault>, MatchError> {
    let read =
        |reply: &[u8]| if reply == b"good" { Ok(()) } else { Err(BadReply::malformed("no")) };
    let answer = block_on(seat.ask(&Request::new(String::new()), &"turn 1", read)).unwrap()?;
    Ok(answer.decision)
}

fn ask(seat: &mut Seat) -> Result<Decision<()>, Fault> {
    try_to_ask(seat).unwrap()
}

#[test]
fn the_third_miss_in_a_row_removes_a_bot() {
    let mut seat = seat(usual(), [late(), late(), late()]);
    assert_eq!(ask(&mut seat), Ok(Decision::Missed));
    assert_eq!(ask(&mut seat), Ok(Decision::Missed));
    let fault = Fault::new(Status::Timeout, "missed 3 turns in a row: no reply within 60s");
    assert_eq!(ask(&mut seat), Err(fault));
}

#[test]
fn only_a_finished_turn_ends_a_run_of_misses() {
    let after_a_reply = |finishes_turn: bool| {
        let mut seat = seat(usual(), [late(), late(), good(), late()]);
        for _ in 0..3 {
            ask(&mut seat).unwrap();
        }
        if finishes_turn {
            seat.finish_turn();
        }
        ask(&mut seat)
    };
    assert_eq!(after_a_reply(true), Ok(Decision::Missed));
    assert_eq!(after_a_reply(false).unwrap_err().status, Status::Timeout);
}

#[test]
fn a_game_says_which_mistakes_a_bot_survives() {
    let survives = |forgives, outcome| ask(&mut seat(forgiving(forgives), [outcome])).is_ok();
    let cases = [
        (Forgives::Lateness, [true, false, false, false]),
        (Forgives::Silence, [true, true, false, false]),
        (Forgives::Everything, [true, true, true, true]),
    ];
    for (forgives, expected) in cases {
        let outcomes = [late(), Err(NoReply::Closed), Err(NoReply::CutOff(b"go".to_vec())), bad()];
        assert_eq!(outcomes.map(|outcome| survives(forgives, outcome)), expected, "{forgives:?}");
    }
}

#[test]
fn a_game_may_remove_a_bot_that_misses_its_first_request() {
    let limits = ReplyLimits {
        first_miss_reason: Some("it gave no name"),
        ..forgiving(Forgives::Everything)
    };
    let fault = Fault::new(Status::Timeout, "it gave no name: no reply within 60s");
    assert_eq!(ask(&mut seat(limits, [late()])), Err(fault));
    let fault = Fault::new(Status::Invalid, "it gave no name: no");
    assert_eq!(ask(&mut seat(limits, [bad()])), Err(fault));

    let mut started = seat(limits, [good(), bad()]);
    assert_eq!(ask(&mut started), Ok(Decision::Acted(())));
    assert_eq!(ask(&mut started), Ok(Decision::Refused(())));
}

#[test]
fn a_turn_runs_out_of_time_only_once_it_has_had_a_reply() {
    let turn_limit = Some(TurnLimit { time: MINUTE / 2, setting: "turn_length" });
    let cut_short = || Err(NoReply::Late(MINUTE / 2));
    let mut seat = seat(ReplyLimits { turn_limit, ..usual() }, [good(), cut_short(), cut_short()]);
    assert_eq!(ask(&mut seat), Ok(Decision::Acted(())));
    assert_eq!(ask(&mut seat), Ok(Decision::OutOfTime));
    seat.finish_turn();
    assert_eq!(ask(&mut seat), Ok(Decision::Missed));
}

#[test]
fn a_fault_of_the_machine_is_no_miss() {
    let mut seat = seat(usual(), [Err(NoReply::Machine(std::io::Error::other("no more files")))]);
    assert!(matches!(try_to_ask(&mut seat), Err(MatchError::Machine(_))));
    assert_eq!(seat.note_taker.errors, 0);
}

#[test]
fn a_bot_elsewhere_that_is_lost_after_this_machine_has_slept_makes_the_match_void() {
    let mut seat = seat(usual(), [good(), Err(NoReply::Closed)]);
    seat.machine_sleep = MachineSleep::after_sleep_of(MINUTE);
    assert_eq!(ask(&mut seat), Ok(Decision::Acted(())));
    assert!(matches!(try_to_ask(&mut seat), Err(MatchError::Void(_))));
    assert_eq!(seat.note_taker.errors, 0);
}

#[test]
fn starting_up_does_not_count_against_the_first_turn() {
    let mut seat = seat(usual(), [good(), good()]);
    ask(&mut seat).unwrap();
    assert_eq!(seat.history.turn_time, Some(Duration::ZERO));
    ask(&mut seat).unwrap();
    assert!(seat.history.turn_time.unwrap() > Duration::ZERO);
}
