//! A hive's message, whole and in two pieces.
#![no_main]

use botyard_ants::wire::{Dialect, parse_moves, read_message};
use futures_util::FutureExt;
use tokio::io::AsyncReadExt;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&cut, bytes)) = data.split_first() else { return };
    let read = |cut: usize| {
        let (first, second) = bytes.split_at(cut.min(bytes.len()));
        read_message(&mut first.chain(second)).now_or_never().expect("memory is ready").ok()
    };
    let Some(message) = read(0) else { return };
    let in_pieces = read(cut.into());
    // Bare text that is no JSON has no end of its own.
    if parse_moves(&message.body, 2).is_ok()
        && serde_json::from_slice::<Vec<String>>(&message.body).is_ok()
        || message.dialect == Dialect::Framed
    {
        assert_eq!(in_pieces, Some(message));
    }
});
