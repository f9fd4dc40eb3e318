//! Noting on a seat how its bot's round went, and putting that into words.

use std::time::Duration;

use botyard_core::{Activity, Idleness, RefusedAction, Silence};
use botyard_referee::{Link, Seat};

use super::send_monitor::SendMonitor;
use crate::rules::{Fighter, World, minutes_and_seconds, reason_for};

const SENT_NOTHING: &str = "it sent the game nothing during the round";

/// Notes how a bot took part in a round that `ended` for it at this time.
pub fn note_round(
    seat: &mut Seat,
    world: &World,
    fighter: &Fighter,
    monitor: &SendMonitor,
    ended: u64,
) {
    let round = world.round();
    let started = round.started.unwrap_or(ended);
    let evidence = seat.evidence_mut();
    evidence.has_acted = monitor.has_acted();
    evidence.actions = fighter.actions.clone();
    evidence.activity = activity(world, fighter, monitor);
    evidence.time_in_play = Duration::from_millis(ended.saturating_sub(started));
    if !matches!(seat.link, Link::BuiltIn(_) | Link::Closed) {
        let idleness = monitor.idleness(world, ended);
        seat.remark = idleness.as_ref().map(describe_idleness);
        seat.evidence_mut().idleness = idleness;
    }
    if !fighter.is_standing() {
        let killer = fighter.killer.and_then(|id| round.seat_of(id));
        let mut reason = format!("eliminated {}", when(world, ended));
        if killer.is_none() {
            reason += " by the arena";
        }
        seat.note_elimination(reason, killer);
    }
}

fn activity(world: &World, fighter: &Fighter, monitor: &SendMonitor) -> Activity {
    if fighter.actions.has_succeeded {
        return Activity::Active;
    }
    // An arena script may have actions of its own, which are neither moves nor attacks.
    if world.has_script() {
        return Activity::Unknown;
    }
    if let Some(RefusedAction { message, refusal }) = &fighter.actions.first_refusal {
        let reason = reason_for(refusal);
        return Activity::Idle(format!(
            "the game refused all its moves and attacks. To {message} it answered: {reason}"
        ));
    }
    // A move may have been on its way when the round ended.
    if monitor.has_acted() {
        return Activity::Unknown;
    }
    Activity::Idle(match monitor.last_action_in_round(world) {
        Some(action) => format!("it sent the game {action}, but no PlayerMove or PlayerAttack"),
        None => SENT_NOTHING.to_owned(),
    })
}

/// Says when something happened: `at 3:07`, or `during the wait`.
pub fn when(world: &World, at: u64) -> String {
    let is_waiting = world.round().started.is_none_or(|started| at < started);
    let preposition = if is_waiting { "during" } else { "at" };
    format!("{preposition} {}", world.describe_time(at))
}

/// Says how a bot stopped playing, in words that follow its name.
pub fn describe_idleness(idleness: &Idleness) -> String {
    match idleness {
        Idleness::NeverActed => "never moved or attacked".to_owned(),
        Idleness::Silent(silence) => describe_silence(silence),
    }
}

fn describe_silence(silence: &Silence) -> String {
    let since = minutes_and_seconds(silence.since.as_millis() as u64);
    let last_message = match &silence.last_action {
        Some(action) => format!("the last thing that it sent to the game was {action}"),
        None => SENT_NOTHING.to_owned(),
    };
    let error = match &silence.error {
        None => String::new(),
        // A result has just quoted the first error.
        Some(error) if error.is_first => ", and then came that error".to_owned(),
        Some(error) => format!(", and then came an error in {}", error.problem),
    };
    format!("went silent at {since}: {last_message}{error}")
}
