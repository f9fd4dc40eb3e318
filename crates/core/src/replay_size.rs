//! Keeping a replay within the size that can be opened, by cutting the seats' notes fairly.

use std::mem;

use crate::digest::to_json;
use crate::replay::{ExactReply, LogEntry, ReplyError, SeatNotes, log_end_line};
use crate::text::json_size;

/// The most that one of the `checks` or of the reply times takes, with its comma.
pub(crate) const NUMBER_BYTES: usize = 11;
/// What a log entry takes apart from its text.
const ENTRY_BYTES: usize = 30;
const REPLIES_KEY_BYTES: usize = r#""replies":[],"#.len();
const NO_ROOM: &str = "the replay has no room for more";

/// The bytes that each part of one seat's notes takes, at most.
struct NoteSizes {
    /// All but the lists, and room for the notice that the log was cut.
    fixed: usize,
    /// The reply times, the reply errors, the log and the exact replies.
    lists: [usize; 4],
}

impl NoteSizes {
    fn of(notes: &mut SeatNotes) -> Self {
        let reply_micros = mem::take(&mut notes.reply_micros);
        let reply_errors = mem::take(&mut notes.reply_errors);
        let log = mem::take(&mut notes.log);
        let replies = mem::take(&mut notes.replies);
        let optional = REPLIES_KEY_BYTES + ENTRY_BYTES + json_size(&log_end_line(NO_ROOM));
        let fixed = to_json(notes).len() + 1 + optional;
        let lists = [
            reply_micros.iter().map(time_size).sum(),
            reply_errors.iter().map(error_size).sum(),
            log.iter().map(entry_size).sum(),
            replies.iter().map(ExactReply::size).sum(),
        ];
        notes.reply_micros = reply_micros;
        notes.reply_errors = reply_errors;
        notes.log = log;
        notes.replies = replies;
        Self { fixed, lists }
    }
}

fn time_size(micros: &u32) -> usize {
    2 + micros.checked_ilog10().unwrap_or(0) as usize
}

fn error_size(error: &ReplyError) -> usize {
    to_json(error).len() + 1
}

fn entry_size(entry: &LogEntry) -> usize {
    ENTRY_BYTES + json_size(&entry.text)
}

impl ExactReply {
    /// The most bytes that it takes in a replay.
    pub fn size(&self) -> usize {
        NUMBER_BYTES + r#"[""],"#.len() + json_size(&self.1)
    }
}

/// Cuts the ends off the largest notes until all fit into `room` bytes. Each seat has a right to
/// an equal share, so no bot's notes can crowd out another's.
pub(crate) fn fit_notes(seats: &mut [SeatNotes], room: usize) {
    let sizes = Vec::from_iter(seats.iter_mut().map(NoteSizes::of));
    let room = room.saturating_sub(sizes.iter().map(|sizes| sizes.fixed).sum());
    let wanted = Vec::from_iter(sizes.iter().map(|sizes| sizes.lists.iter().sum()));
    let seat_share = fair_share(&wanted, room);
    for ((notes, sizes), wanted) in seats.iter_mut().zip(sizes).zip(wanted) {
        if wanted <= seat_share {
            continue;
        }
        let list_share = fair_share(&sizes.lists, seat_share);
        cut(&mut notes.reply_micros, list_share, time_size);
        cut(&mut notes.reply_errors, list_share, error_size);
        cut(&mut notes.replies, list_share, ExactReply::size);
        if let Some(first_cut) = cut(&mut notes.log, list_share, entry_size) {
            notes.log.push(LogEntry { input: first_cut.input, text: log_end_line(NO_ROOM) });
        }
    }
}

/// The most that any one may have, if all share `room` and leave to others what they do not want.
fn fair_share(wanted: &[usize], mut room: usize) -> usize {
    let mut wanted = wanted.to_vec();
    wanted.sort_unstable();
    for (served, &amount) in wanted.iter().enumerate() {
        let share = room / (wanted.len() - served);
        if amount > share {
            return share;
        }
        room -= amount;
    }
    usize::MAX
}

/// Keeps as many of the first items as fit, and gives the first one that does not.
fn cut<T>(items: &mut Vec<T>, room: usize, size: fn(&T) -> usize) -> Option<T> {
    let mut used = 0;
    let first_cut = items.iter().position(|item| {
        used += size(item);
        used > room
    })?;
    items.drain(first_cut..).next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::ReplyErrorKind;

    /// Notes with this many of each kind, in the spellings that take the most room.
    fn notes(count: u32) -> SeatNotes {
        let text = "\0\"ü\n".repeat(20);
        let error = |input| ReplyError {
            input,
            problem: text.clone(),
            reply: Some(text.clone()),
            kind: ReplyErrorKind::Unreachable,
            symptom: None,
            cause: String::new(),
        };
        let inputs = u32::MAX - count..u32::MAX;
        SeatNotes {
            reply_micros: inputs.clone().collect(),
            reply_errors: inputs.clone().map(error).collect(),
            replies: inputs.clone().map(|input| ExactReply(input, text.clone())).collect(),
            log: inputs.map(|input| LogEntry { input, text: text.clone() }).collect(),
            ..SeatNotes::default()
        }
    }

    #[test]
    fn notes_fit_whatever_the_room_and_use_most_of_it() {
        for room in (5_000..400_000).step_by(19_997) {
            let mut seats = [notes(3), notes(1000), notes(0), notes(500)];
            fit_notes(&mut seats, room);
            let size = to_json(&seats).len();
            assert!(size <= room && size + 3_000 > room * 9 / 10, "{size} of {room}");
        }
    }

    #[test]
    fn a_flood_is_cut_and_says_so_and_the_others_keep_all() {
        let mut seats = [notes(1000), notes(20), notes(1000)];
        fit_notes(&mut seats, 150_000);
        assert_eq!(seats[1], notes(20));
        assert_eq!(seats[0], seats[2]);
        assert_eq!(seats[0].log[..50], notes(1000).log[..50]);
        assert_eq!(seats[0].log_end().unwrap().1, NO_ROOM);
        assert_eq!(seats[0].reply_micros.len(), 1000);
    }

    #[test]
    fn notes_that_fit_stay_as_they_are() {
        let mut seats = [notes(1000), notes(1)];
        fit_notes(&mut seats, 2 << 20);
        assert_eq!(seats, [notes(1000), notes(1)]);
    }
}
