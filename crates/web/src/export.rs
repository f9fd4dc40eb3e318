//! A match in one HTML file: every answer that the server would give, packed into the page.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use botyard_core::Replay;
use botyard_runner::AnyGame;
use botyard_runner::playback::{CHUNK, Playback, TimelineCursor};
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Markup, html};
use serde::Serialize;

use crate::page;

/// The viewer's page for one replay, which works without a server.
pub fn export(game: &dyn AnyGame, replay: &Replay) -> anyhow::Result<String> {
    let mut playback = game.film(replay.opening())?;
    for event in replay.events() {
        playback.push(event)?;
    }
    playback.close();
    let answers = all_answers(playback.as_mut());
    Ok(page::viewer(game, html! { @for answer in answers { (answer) } }))
}

fn all_answers(playback: &mut dyn Playback) -> Vec<Markup> {
    let mut answers = vec![pack("header", playback.header())];
    let mut cursor = TimelineCursor::default();
    while cursor.frames < playback.frame_count() {
        let TimelineCursor { frames, rows, marks } = cursor;
        let update = playback.timeline(cursor);
        answers.push(pack(&format!("timeline?frames={frames}&rows={rows}&marks={marks}"), &update));
        cursor.advance(&update);
    }
    for chunk in 0..playback.frame_count().div_ceil(CHUNK) {
        answers.push(pack(&format!("scenes/{chunk}"), &playback.frames(chunk)));
        for seat in 0..playback.names().len() {
            answers.push(pack(&format!("seats/{seat}/{chunk}"), &playback.exchanges(seat, chunk)));
        }
    }
    answers
}

/// An element that holds the answer to one path, as gzip in Base64. `source.js` unpacks it.
fn pack(path: &str, message: &impl Serialize) -> Markup {
    let json = serde_json::to_vec(message).expect("a message can be written as JSON");
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    let written = encoder.write_all(&json).and_then(|()| encoder.finish());
    let packed = BASE64_STANDARD.encode(written.expect("writing to memory cannot fail"));
    html! { script type="text/plain" id=(path) { (packed) } }
}
