//! A match in one HTML file: every answer that the server would give, packed into the page.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use botyard_core::Replay;
use botyard_runner::AnyGame;
use botyard_runner::playback::{CHUNK, TimelineCursor};
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::html;
use serde::Serialize;

use crate::page;

pub fn export(game: &dyn AnyGame, replay: &Replay) -> anyhow::Result<String> {
    let mut film = game.film(replay.opening())?;
    replay.events().try_for_each(|cue| film.push(cue))?;
    film.close();
    let mut parts = vec![("header".to_owned(), pack(film.header())?)];
    let mut known = TimelineCursor::default();
    while known.frames < film.frame_count() {
        let (news, TimelineCursor { frames, rows, marks }) = (film.timeline(known), known);
        parts.push((format!("timeline?frames={frames}&rows={rows}&marks={marks}"), pack(&news)?));
        known.advance(&news);
    }
    for chunk in 0..film.frame_count().div_ceil(CHUNK) {
        parts.push((format!("scenes/{chunk}"), pack(&film.frames(chunk))?));
        for seat in 0..replay.result.players.len() {
            parts.push((format!("seats/{seat}/{chunk}"), pack(&film.exchanges(seat, chunk))?));
        }
    }
    Ok(page::viewer(
        game,
        html! { @for (path, data) in parts { script type="text/plain" id=(path) { (data) } } },
    ))
}

fn pack(message: &impl Serialize) -> std::io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(&serde_json::to_vec(message)?)?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
}
