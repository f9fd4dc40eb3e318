//! What an exported page holds, and what it leaves out.

use botyard_core::{Level, Replay};
use flate2::read::GzDecoder;
use serde_json::{Value, to_value};

use super::*;
use crate::examples::{ants, ants_replay, between, idle_replay, whole_playback};
use crate::playback::{CHUNK, Question, TimelineCursor};
use crate::{Disclosure, LoadError};

fn export_page(replay: Replay, max_bytes: usize) -> Result<(String, LeftOut), ExportError> {
    let stored = StoredMatch::new(ants(), replay, Disclosure::Everything);
    let mut page = Vec::new();
    let left_out = export_within(max_bytes, &stored, &mut page, &StopToken::new())?;
    Ok((String::from_utf8(page).unwrap(), left_out))
}

fn unpack(page: &str, id: &str) -> Value {
    let packed = between(page, &format!(r#"id="{id}">"#), "</script>");
    let bytes = BASE64_STANDARD.decode(packed).unwrap();
    serde_json::from_reader(GzDecoder::new(bytes.as_slice())).unwrap()
}

#[test]
fn the_page_holds_every_answer_that_a_server_would_give() {
    for rounds in [CHUNK - 1, CHUNK, CHUNK + 1] {
        let replay = ants_replay([Level::Greedy, Level::Random], rounds as u32);
        let mut playback = whole_playback(&replay);
        let (page, left_out) = export_page(replay, MAX_PAGE_BYTES).unwrap();
        assert_eq!(left_out, LeftOut::default());

        assert_eq!(unpack(&page, "header"), to_value(playback.header()).unwrap());
        let timeline = to_value(playback.timeline(TimelineCursor::default())).unwrap();
        assert_eq!(unpack(&page, "timeline?frames=0&amp;rows=0&amp;marks=0"), timeline);
        for chunk in 0..=rounds / CHUNK {
            let frames = to_value(playback.frames(chunk)).unwrap();
            assert_eq!(unpack(&page, &format!("scenes/{chunk}")), frames);
            for seat in [0, 1] {
                let mut of_seat = unpack(&page, &format!("seats/{chunk}"));
                of_seat.as_array_mut().unwrap().retain(|exchange| exchange["seat"] == seat);
                let mut served = Vec::new();
                playback.write_answer(Question::Exchanges { seat, chunk }, &mut served).unwrap();
                assert_eq!(of_seat, serde_json::from_slice::<Value>(&served).unwrap());
            }
        }
    }
}

#[test]
fn a_full_page_leaves_out_the_exchanges_first_and_keeps_its_timeline() {
    let (page, left_out) = export_page(idle_replay(40 * CHUNK as u32), 20_000).unwrap();
    let held = |path: &str| page.matches(&format!(r#"id="{path}/"#)).count();
    assert!(0 < held("seats") && held("seats") < held("scenes") && held("scenes") < 41);
    let expected =
        LeftOut { frame_chunks: 41 - held("scenes"), exchange_chunks: 41 - held("seats") };
    assert_eq!(left_out, expected);
    assert!(unpack(&page, "timeline?frames=0&amp;rows=0&amp;marks=0")["ending"].is_object());
}

#[test]
fn a_replay_that_was_altered_gives_no_page() {
    let mut replay = idle_replay(3);
    replay.result.players[1].score += 1;
    let error = export_page(replay, MAX_PAGE_BYTES).unwrap_err();
    assert!(matches!(error, ExportError::Load(LoadError::Mismatch(_))), "{error}");
}

#[test]
fn a_full_disk_or_a_stop_ends_the_export() {
    let stored = StoredMatch::new(ants(), idle_replay(20 * CHUNK as u32), Disclosure::Public);
    let stop = StopToken::new();
    let error = export(&stored, &mut [0; 100].as_mut_slice(), &stop).unwrap_err();
    assert!(matches!(error, ExportError::Write(_)), "{error}");

    stop.cancel();
    let error = export(&stored, &mut io::sink(), &stop).unwrap_err();
    assert!(matches!(error, ExportError::Stopped), "{error}");
}

#[test]
fn a_name_cannot_become_markup() {
    let mut stored = StoredMatch::new(ants(), idle_replay(1), Disclosure::Everything);
    stored.shown_result.players[0].name = "</script><img>".to_owned();
    let mut page = Vec::new();
    export(&stored, &mut page, &StopToken::new()).unwrap();
    assert!(!String::from_utf8(page).unwrap().contains("<img>"));
}

#[test]
fn the_progress_runs_from_nothing_to_all() {
    let stored = StoredMatch::new(ants(), idle_replay(200), Disclosure::Public);
    let mut percents = Vec::new();
    let played = stored.play(|_event| {
        percents.push(stored.percent_played());
        Ok::<(), LoadError>(())
    });
    played.unwrap();
    percents.dedup();
    assert_eq!(percents, Vec::from_iter(0..=100));
}
