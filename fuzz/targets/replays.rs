//! Any replay is verified, transcribed and shown, or refused. The input is its JSON, unpacked.
#![no_main]

use botyard_core::Replay;
use botyard_runner::playback::{CHUNK, TimelineCursor};

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let Ok(replay) = serde_json::from_slice::<Replay>(json) else { return };
    let Ok(game) = botyard_runner::game(&replay.result.game) else { return };
    let _ = game.verify(&replay);
    let _ = game.transcribe(&replay, 0, &mut drop);
    // The viewer does not wait for the verdict, so the rules meet inputs that no referee wrote.
    let Ok(mut film) = game.film(replay.opening()) else { return };
    let _ = replay.events().try_for_each(|cue| film.push(cue));
    film.close();
    film.timeline(TimelineCursor::default());
    for chunk in 0..film.frame_count().div_ceil(CHUNK) {
        film.frames(chunk);
        film.exchanges(0, chunk);
    }
});
