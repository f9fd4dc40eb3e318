//! One seat's side of a match, rebuilt from its replay.

use botyard_core::replay::SeatNotes;
use botyard_core::{InputError, Replay};
use botyard_link::Lines;
use botyard_referee::{Exchange, Game, Seat, TranscriptEntry};

pub fn check_seat(replay: &Replay, seat: usize) -> Result<(), InputError> {
    let seats = 0..replay.result.players.len();
    if seats.contains(&seat) {
        return Ok(());
    }
    Err(InputError::unknown("seat", &seat.to_string(), seats.map(|seat| seat.to_string())))
}

pub fn transcribe<G: Game>(
    replay: &Replay,
    seat: usize,
    show: &mut dyn FnMut(TranscriptEntry),
) -> anyhow::Result<()> {
    check_seat(replay, seat)?;
    // A replay whose notes were removed still has every request's body.
    let removed =
        SeatNotes { transport: Some(Seat::<G>::BUILT_IN.to_owned()), ..Default::default() };
    let notes = replay.seats.iter().find(|notes| notes.seat == seat).unwrap_or(&removed);
    let on_the_wire = |body: &str| match notes.transport.as_deref()? {
        transport if transport == Seat::<G>::BUILT_IN => None,
        Lines::TRANSPORT => Some(format!("{body}\n")),
        transport => Some(String::from_utf8_lossy(&G::on_the_wire(transport, body)).into_owned()),
    };
    let mut times = notes.reply_micros.iter().copied();
    let mut incidents = notes.incidents.iter().peekable();
    let mut log = notes.log.iter().peekable();
    let mut log_up_to = |input: u32| {
        let entries = std::iter::from_fn(|| log.next_if(|entry| entry.input <= input));
        Some(String::from_iter(entries.map(|entry| &*entry.text))).filter(|text| !text.is_empty())
    };

    if let log @ Some(_) = log_up_to(0) {
        show(TranscriptEntry { title: "start".to_owned(), log, ..Default::default() });
    }
    let mut number = 0;
    botyard_core::verify::<G::Rules>(replay, |state, input| {
        number += 1;
        let exchange = notes.transport.as_ref().and_then(|_| G::exchange(state, input, seat));
        let Some(Exchange { step, title, request, reply }) = exchange else { return };
        let own = Vec::from_iter(std::iter::from_fn(|| incidents.next_if(|it| it.input <= number)));
        let problems = Vec::from_iter(own.iter().map(|incident| &*incident.problem));
        let mut symptoms = own.iter().filter_map(|incident| incident.symptom.as_ref());
        let symptom = symptoms.clone().find(|symptom| symptom.is_miss()).or(symptoms.next());
        show(TranscriptEntry {
            title,
            symptom: symptom.cloned(),
            step: Some(step),
            mishap: own.first().map(|incident| incident.mishap),
            wire: on_the_wire(&request),
            request: Some(request),
            reply: own.iter().find_map(|incident| incident.reply.clone()).or(reply),
            reply_micros: times.next(),
            problem: (!problems.is_empty()).then(|| problems.join("\n")),
            log: log_up_to(number),
        });
    })?;
    show(TranscriptEntry {
        title: "end".to_owned(),
        request: notes.final_message.clone(),
        wire: notes.final_message.as_deref().and_then(on_the_wire),
        problem: replay.result.players[seat].detail.clone(),
        log: log_up_to(u32::MAX),
        ..Default::default()
    });
    Ok(())
}
