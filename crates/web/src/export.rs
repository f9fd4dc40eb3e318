//! A match in one HTML file: every answer that the server would give, packed into the page.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use botyard_core::Replay;
use botyard_referee::Game;
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Markup, html};

use crate::page;
use crate::playback::{CHUNK, Playback, PlaybackError, Question, TimelineCursor};

/// The viewer's page for one replay, which works without a server.
pub fn export(game: &Game, replay: &Replay) -> Result<String, PlaybackError> {
    let answers = all_answers(&mut Playback::of_replay(game, replay)?);
    Ok(page::viewer(game, None, html! { @for answer in answers { (answer) } }))
}

fn all_answers(playback: &mut Playback) -> Vec<Markup> {
    let mut answers = vec![pack(playback, "header", Question::Header)];
    let mut cursor = TimelineCursor::default();
    while cursor.frames < playback.frame_count() {
        let TimelineCursor { frames, rows, marks } = cursor;
        let path = format!("timeline?frames={frames}&rows={rows}&marks={marks}");
        answers.push(pack(playback, &path, Question::Timeline(cursor)));
        cursor.advance(&playback.timeline(cursor));
    }
    for chunk in 0..playback.frame_count().div_ceil(CHUNK) {
        answers.push(pack(playback, &format!("scenes/{chunk}"), Question::Frames { chunk }));
        for seat in 0..playback.names().len() {
            let path = format!("seats/{seat}/{chunk}");
            answers.push(pack(playback, &path, Question::Exchanges { seat, chunk }));
        }
    }
    answers
}

/// An element that holds the answer to one path, as gzip in Base64. `source.js` unpacks it.
fn pack(playback: &mut Playback, path: &str, question: Question) -> Markup {
    let mut json = Vec::new();
    playback.write_answer(question, &mut json).expect("writing to memory cannot fail");
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    let written = encoder.write_all(&json).and_then(|()| encoder.finish());
    let packed = BASE64_STANDARD.encode(written.expect("writing to memory cannot fail"));
    html! { script type="text/plain" id=(path) { (packed) } }
}

#[cfg(test)]
mod tests {
    use flate2::read::GzDecoder;
    use serde_json::{Value, to_value};

    use super::*;
    use crate::examples::{ants, between, idle_replay, whole_playback};

    fn unpack(page: &str, id: &str) -> Value {
        let packed = between(page, &format!(r#"id="{id}">"#), "</script>");
        let bytes = BASE64_STANDARD.decode(packed).unwrap();
        serde_json::from_reader(GzDecoder::new(bytes.as_slice())).unwrap()
    }

    #[test]
    fn the_page_holds_every_answer_that_a_server_would_give() {
        let replay = idle_replay(CHUNK as u32);
        let page = export(ants(), &replay).unwrap();
        let mut playback = whole_playback(&replay);

        assert_eq!(unpack(&page, "header"), to_value(playback.header()).unwrap());
        let timeline = to_value(playback.timeline(TimelineCursor::default())).unwrap();
        assert_eq!(unpack(&page, "timeline?frames=0&amp;rows=0&amp;marks=0"), timeline);
        for chunk in [0, 1] {
            let frames = to_value(playback.frames(chunk)).unwrap();
            assert_eq!(unpack(&page, &format!("scenes/{chunk}")), frames);
            for seat in [0, 1] {
                let exchanges = to_value(playback.exchanges(seat, chunk)).unwrap();
                assert_eq!(unpack(&page, &format!("seats/{seat}/{chunk}")), exchanges);
            }
        }
    }

    #[test]
    fn a_name_cannot_become_markup() {
        let mut replay = idle_replay(1);
        replay.result.players[0].name = "</script><img>".to_owned();
        assert!(!export(ants(), &replay).unwrap().contains("<img>"));
    }
}
