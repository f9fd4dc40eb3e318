//! Any replay is verified, redacted, transcribed and shown, or refused. The input is its JSON.
#![no_main]

use std::io::sink;
use std::sync::LazyLock;

use botyard_core::{Audience, Replay, write_redacted};
use botyard_devtools::transcribe;
use botyard_referee::Registry;
use botyard_web::playback::{CHUNK, Playback, TimelineCursor};
use botyard_web::{Disclosure, StoredMatch};

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::new(botyard::games()));

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let Ok(replay) = serde_json::from_slice::<Replay>(json) else { return };
    let Ok(game) = REGISTRY.find(&replay.result.game) else { return };
    let _ = game.verify(&replay);
    let _ = write_redacted(&*game.rules, &mut &*replay.to_bytes(), &Audience::PUBLIC, 0, sink());
    let _ = transcribe(game, &replay, 0, &mut drop);
    // The viewer does not wait for the verdict, so the rules meet inputs that no referee wrote.
    let Ok(mut playback) = Playback::start(game, replay.header()) else { return };
    for event in replay.events() {
        if playback.push(event).is_err() {
            break;
        }
    }
    playback.close();
    playback.timeline(TimelineCursor::default());
    for chunk in 0..playback.frame_count().div_ceil(CHUNK) {
        playback.each_frame(chunk, drop);
        playback.each_exchange(0, chunk, drop);
    }
    let _ = StoredMatch::new(game, replay, Disclosure::Public).load();
});
