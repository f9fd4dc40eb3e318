//! One seat's side of a match, rebuilt from its replay.

use std::iter::{self, Peekable};
use std::slice;

use botyard_core::replay::{LogEntry, ReplyError, SeatNotes};
use botyard_core::{InputError, Replay};
use botyard_link::http::Client;
use botyard_link::{Lines, Request};
use botyard_referee::check::TranscriptEntry;
use botyard_referee::{ConnectMode, Exchange, Game, Link, MatchError, Tunnel};

pub(crate) fn check_seat(replay: &Replay, seat: usize) -> Result<(), InputError> {
    let seats = 0..replay.result.players.len();
    if seats.contains(&seat) {
        return Ok(());
    }
    Err(InputError::unknown("seat", &seat.to_string(), seats.map(|seat| seat.to_string())))
}

/// Verifies a replay, and shows `show` what one seat was sent, replied and logged, in order.
pub fn transcribe(
    game: &Game,
    replay: &Replay,
    seat: usize,
    show: &mut dyn FnMut(TranscriptEntry),
) -> Result<(), MatchError> {
    check_seat(replay, seat)?;
    game.check_player_count(replay)?;
    // A replay whose notes were removed still has every request's body.
    let removed = SeatNotes { transport: Some(Link::BUILT_IN.to_owned()), ..Default::default() };
    let notes = replay.seats.iter().find(|notes| notes.seat == seat).unwrap_or(&removed);
    let mut reader = NotesReader::new(game, notes);

    if let log @ Some(_) = reader.log_up_to(0) {
        show(TranscriptEntry { title: "start".to_owned(), log, ..Default::default() });
    }
    game.referee.exchanges(replay, seat, &mut |input, exchange| {
        // A bot that never came up was sent nothing.
        if notes.transport.is_some() {
            show(reader.entry_for(input, exchange));
        }
    })?;
    show(TranscriptEntry {
        title: "end".to_owned(),
        request: notes.final_message.clone(),
        wire: reader.final_message_on_the_wire(),
        problem: replay.result.players[seat].detail.clone(),
        log: reader.log_up_to(u32::MAX),
        ..Default::default()
    });
    Ok(())
}

/// Goes through a seat's notes from the first input to the last.
struct NotesReader<'a> {
    game: &'a Game,
    notes: &'a SeatNotes,
    reply_micros: slice::Iter<'a, u32>,
    reply_errors: Peekable<slice::Iter<'a, ReplyError>>,
    log: Peekable<slice::Iter<'a, LogEntry>>,
}

impl<'a> NotesReader<'a> {
    fn new(game: &'a Game, notes: &'a SeatNotes) -> Self {
        Self {
            game,
            notes,
            reply_micros: notes.reply_micros.iter(),
            reply_errors: notes.reply_errors.iter().peekable(),
            log: notes.log.iter().peekable(),
        }
    }

    fn entry_for(&mut self, input: u32, exchange: Exchange) -> TranscriptEntry {
        let errors = iter::from_fn(|| self.reply_errors.next_if(|error| error.input <= input));
        let errors = Vec::from_iter(errors);
        let problems = Vec::from_iter(errors.iter().map(|error| &*error.problem));
        let mut symptoms = errors.iter().filter_map(|error| error.symptom.as_ref());
        let symptom = symptoms.clone().find(|symptom| symptom.is_miss()).or(symptoms.next_back());
        TranscriptEntry {
            title: exchange.title,
            step: Some(exchange.step),
            wire: self.on_the_wire(&exchange.request),
            request: Some(exchange.request.body),
            reply: errors.iter().find_map(|error| error.reply.clone()).or(exchange.reply),
            exact_reply: self.notes.exact_reply(input),
            reply_micros: self.reply_micros.next().copied(),
            problem: (!problems.is_empty()).then(|| problems.join("\n")),
            error_kind: errors.first().map(|error| error.kind),
            symptom: symptom.cloned(),
            log: self.log_up_to(input),
        }
    }

    /// What the bot printed up to this input and has not been read yet, if anything.
    fn log_up_to(&mut self, input: u32) -> Option<String> {
        let entries = iter::from_fn(|| self.log.next_if(|entry| entry.input <= input));
        let text = String::from_iter(entries.map(|entry| &*entry.text));
        (!text.is_empty()).then_some(text)
    }

    fn final_message_on_the_wire(&self) -> Option<String> {
        let route = self.game.wire.final_message?.route;
        self.on_the_wire(&Request { route, ..Request::new(self.notes.final_message.clone()?) })
    }

    /// The exact bytes of a request, if the bot was sent bytes.
    fn on_the_wire(&self, request: &Request) -> Option<String> {
        let wire = self.game.wire;
        match (self.notes.transport.as_deref()?, wire.connect) {
            // A host does not know how `botyard join` has passed a request to its bot.
            (Link::BUILT_IN | Tunnel::TRANSPORT, _) => None,
            (Lines::TRANSPORT, _) => Some(format!("{}\n", request.body)),
            (url, ConnectMode::Http) => {
                Some(Client::on_the_wire(&url.parse().ok()?, request, self.notes.framing_version))
            }
            (transport, _) => {
                let bytes = (wire.frame)(transport, &request.body);
                Some(String::from_utf8_lossy(&bytes).into_owned())
            }
        }
    }
}
