//! What a playback answers, for matches of ants.

use botyard_core::live::{MatchEvent, SeatProgress};
use botyard_core::replay::{LogEntry, ReplyError, ReplyErrorKind, SeatNotes};
use botyard_core::{Level, MarkKind, Replay};

use super::messages::{FrameTime, TimelineMark, TimelineUpdate};
use super::{CHUNK, Playback, PlaybackError, TimelineCursor};
use crate::examples::{ants, ants_replay, idle_replay, whole_playback};

/// The round that each frame of a chunk shows.
fn rounds_in(playback: &mut Playback, chunk: usize) -> Vec<usize> {
    let mut rounds = Vec::new();
    for frame in playback.frames(chunk) {
        let frame = serde_json::to_value(frame).unwrap();
        // The first change to a scene of ants sets its round.
        let round = frame["scene"].get("round").unwrap_or(&frame["changes"][0][2]);
        rounds.push(round.as_u64().unwrap() as usize);
    }
    rounds
}

fn timeline(playback: &Playback) -> TimelineUpdate {
    playback.timeline(TimelineCursor::default())
}

fn inputs(replay: &Replay) -> impl Iterator<Item = MatchEvent> {
    replay.events().filter(|event| matches!(event, MatchEvent::Input(_)))
}

/// The playback of three idle rounds, with these notes on seat 1 and none on seat 0.
fn playback_with(notes: SeatNotes) -> Playback {
    let mut replay = idle_replay(3);
    replay.seats = vec![SeatNotes { seat: 1, ..notes }];
    whole_playback(&replay)
}

fn reply_error(input: u32, kind: ReplyErrorKind, reply: Option<&str>) -> ReplyError {
    let reply = reply.map(str::to_owned);
    ReplyError {
        input,
        problem: "it went wrong".to_owned(),
        reply,
        kind,
        symptom: None,
        cause: String::new(),
    }
}

#[test]
fn frame_n_is_the_state_after_n_inputs_and_the_last_chunk_is_short() {
    let mut playback = whole_playback(&idle_replay(CHUNK as u32 + 2));
    assert_eq!(rounds_in(&mut playback, 0), Vec::from_iter(0..CHUNK));
    assert_eq!(rounds_in(&mut playback, 1), [CHUNK, CHUNK + 1, CHUNK + 2]);
}

#[test]
fn a_chunk_or_a_seat_that_is_not_there_is_empty() {
    let mut playback = whole_playback(&idle_replay(3));
    assert!(playback.frames(1).is_empty());
    assert!(playback.frames(usize::MAX).is_empty());
    assert!(playback.exchanges(0, usize::MAX).is_empty());
    assert!(playback.exchanges(2, 0).is_empty());
}

#[test]
fn the_chunks_of_a_long_match_can_be_read_in_any_order() {
    // So many frames make the playback drop checkpoints.
    let mut playback = whole_playback(&idle_replay(140 * CHUNK as u32));
    for chunk in [139, 3, 3, 2, 0, 1, 129, 128] {
        let first = chunk * CHUNK;
        assert_eq!(rounds_in(&mut playback, chunk), Vec::from_iter(first..first + CHUNK));
    }
}

#[test]
fn a_growing_match_gives_only_what_is_new_since_the_cursor() {
    let replay = idle_replay(2);
    let mut playback = Playback::start(ants(), replay.header()).unwrap();
    let mut cursor = TimelineCursor::default();
    let start = playback.timeline(cursor);
    assert_eq!(start.frames, [FrameTime(0, 1)]);
    assert_eq!(rounds_in(&mut playback, 0), [0]);
    cursor.advance(&start);

    for input in inputs(&replay) {
        playback.push(input).unwrap();
    }
    let update = playback.timeline(cursor);
    assert_eq!(update.frames, [FrameTime(130, 2), FrameTime(260, 2)]);
    assert_eq!(Vec::from_iter(update.rows.iter().map(|row| row.frame)), [1, 2]);
    assert_eq!(update.ending, None);
    assert_eq!(rounds_in(&mut playback, 0), [0, 1, 2]);
}

#[test]
fn a_cursor_past_the_end_gets_nothing() {
    let playback = whole_playback(&idle_replay(2));
    let cursor = TimelineCursor { frames: usize::MAX, rows: usize::MAX, marks: usize::MAX };
    let update = playback.timeline(cursor);
    assert!(update.frames.is_empty() && update.rows.is_empty() && !update.has_more);
}

#[test]
fn a_long_timeline_comes_in_parts_and_only_the_last_has_the_ending() {
    let playback = whole_playback(&idle_replay(24_004));
    let mut cursor = TimelineCursor::default();
    for frames in [4000, 20_000] {
        let part = playback.timeline(cursor);
        assert_eq!([part.frames.len(), part.rows.len()], [frames; 2]);
        assert!(part.has_more && part.ending.is_none());
        cursor.advance(&part);
    }
    let last = playback.timeline(cursor);
    assert_eq!([last.frames.len(), last.rows.len()], [5; 2]);
    assert!(!last.has_more && last.ending.is_some());
}

#[test]
fn no_cursor_gets_more_than_one_part() {
    let playback = whole_playback(&idle_replay(20_004));
    let update = playback.timeline(TimelineCursor { frames: usize::MAX, rows: 1, marks: 0 });
    assert_eq!(update.rows.len(), 20_000);
}

#[test]
fn the_ending_lists_the_winner_first_and_says_why_it_won() {
    let playback = whole_playback(&ants_replay([Level::Idle, Level::Greedy], 100));
    let ending = timeline(&playback).ending.unwrap();
    let names = Vec::from_iter(ending.players.unwrap().into_iter().map(|player| player.name));
    assert_eq!(names, ["greedy", "idle"]);
    assert_eq!(ending.headline, "greedy wins");
    assert!(ending.reason.unwrap().starts_with("greedy is ahead of idle by food, "));
}

#[test]
fn a_draw_says_what_was_equal_also_if_it_was_stored_without_that() {
    let mut replay = idle_replay(1);
    replay.result.ranked_by.clear();
    let ending = timeline(&whole_playback(&replay)).ending.unwrap();
    assert_eq!(ending.reason.unwrap(), "idle and idle-2 have equal food (0).");
}

#[test]
fn a_match_that_is_closed_without_a_result_was_called_off() {
    let mut playback = Playback::start(ants(), idle_replay(1).header()).unwrap();
    playback.close();
    assert_eq!(timeline(&playback).ending.unwrap().players, None);
}

#[test]
fn a_bot_may_give_its_name_after_the_start() {
    let mut playback = Playback::start(ants(), idle_replay(1).header()).unwrap();
    playback.push(MatchEvent::Name(1, "Ada".to_owned())).unwrap();
    assert_eq!(timeline(&playback).names, ["idle", "Ada"]);
}

#[test]
fn a_log_goes_with_the_frame_before_its_input() {
    let entries = [(0, "starting\n"), (1, "one\n"), (3, "three\n"), (9, "goodbye\n")];
    let log = entries.map(|(input, text)| LogEntry { input, text: text.to_owned() });
    let mut playback = playback_with(SeatNotes { log: log.into(), ..SeatNotes::default() });
    let logs = Vec::from_iter(playback.exchanges(1, 0).into_iter().map(|exchange| exchange.log));
    assert_eq!(logs, ["starting\none\n", "", "three\n", "goodbye\n"]);
}

#[test]
fn each_reply_time_goes_with_its_request_and_into_the_chart() {
    let notes = SeatNotes { reply_micros: vec![10, 20, 30], ..SeatNotes::default() };
    let mut playback = playback_with(notes);
    let exchanges = playback.exchanges(1, 0);
    assert_eq!(exchanges[1].title.as_deref(), Some("round 2"));
    assert_eq!(exchanges[1].reply_micros, Some(20));
    assert_eq!(timeline(&playback).rows[2].reply_micros, [None, Some(20)]);
}

#[test]
fn missed_and_refused_replies_are_marked_and_a_refused_one_is_shown() {
    let reply_errors = vec![
        reply_error(1, ReplyErrorKind::Late, None),
        reply_error(3, ReplyErrorKind::Refused, Some("garbage\x1b")),
    ];
    let mut playback = playback_with(SeatNotes { reply_errors, ..SeatNotes::default() });
    let marks = [TimelineMark(0, MarkKind::Timeout, 1), TimelineMark(2, MarkKind::Error, 1)];
    assert_eq!(timeline(&playback).marks, marks);
    let refused = &playback.exchanges(1, 0)[2];
    assert_eq!(refused.reply.as_deref(), Some("garbage\\u{1b}"));
    assert_eq!(refused.problems, ["it went wrong"]);
}

#[test]
fn a_pending_request_is_shown_with_its_prints_until_the_notes_have_them() {
    let replay = idle_replay(3);
    let mut playback = Playback::start(ants(), replay.header()).unwrap();
    let progress = |pending_request: Option<&str>| {
        let pending_request = pending_request.map(str::to_owned);
        let printed = "thinking\n".to_owned();
        MatchEvent::Progress(Box::new(SeatProgress { seat: 1, input: 1, pending_request, printed }))
    };
    playback.push(progress(Some("request"))).unwrap();
    let pending = playback.exchanges(1, 0).remove(0);
    assert!(pending.is_pending && pending.view.is_some());
    assert_eq!([pending.request.unwrap(), pending.log], ["request", "thinking\n"]);

    playback.push(progress(None)).unwrap();
    playback.push(inputs(&replay).next().unwrap()).unwrap();
    let log = vec![LogEntry { input: 1, text: "thinking\ndone\n".to_owned() }];
    let notes = SeatNotes { seat: 1, log, ..SeatNotes::default() };
    playback.push(MatchEvent::Notes(Box::new(notes))).unwrap();
    let exchanges = playback.exchanges(1, 0);
    assert!(!exchanges.iter().any(|exchange| exchange.is_pending));
    assert_eq!([&exchanges[0].log, &exchanges[1].log], ["thinking\ndone\n", ""]);
}

#[test]
fn an_event_that_no_referee_would_send_is_refused_and_the_frames_so_far_stay() {
    let mut playback = whole_playback(&idle_replay(1));

    let error = playback.push(MatchEvent::Input("{".to_owned())).unwrap_err();
    assert!(matches!(error, PlaybackError::UnreadableInput { number: 2, .. }), "{error}");

    let orders_for_nobody = MatchEvent::Input("[]".to_owned());
    let error = playback.push(orders_for_nobody).unwrap_err();
    assert!(matches!(error, PlaybackError::IllegalInput { number: 2, .. }), "{error}");

    let notes = SeatNotes { seat: 2, ..SeatNotes::default() };
    let error = playback.push(MatchEvent::Notes(Box::new(notes))).unwrap_err();
    assert!(matches!(error, PlaybackError::UnknownSeat), "{error}");

    assert_eq!(rounds_in(&mut playback, 0), [0, 1]);
}

#[test]
fn a_header_that_the_game_cannot_start_from_is_refused() {
    let mut without_players = idle_replay(1).header();
    without_players.names.clear();
    assert!(Playback::start(ants(), without_players).is_err());

    let mut without_map = idle_replay(1).header();
    without_map.map = "7".to_owned();
    assert!(Playback::start(ants(), without_map).is_err());
}
