//! How the cache shares and bounds its work.

use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use axum::body::to_bytes;
use axum::http::{HeaderMap, HeaderValue, header};
use flate2::read::GzDecoder;
use futures_util::FutureExt;
use futures_util::future::join_all;
use serde_json::Value;

use super::{Answer, ReplayCache};
use crate::examples::{idle_replay, whole_playback};
use crate::playback::{Playback, Question};

fn cache() -> ReplayCache<u32> {
    ReplayCache::new(&std::env::temp_dir())
}

/// A function that loads a short match, and counts that it was called.
fn counted_load(loads: &Arc<AtomicUsize>) -> impl FnOnce() -> io::Result<Playback> + use<> {
    let loads = loads.clone();
    move || {
        loads.fetch_add(1, Ordering::Relaxed);
        Ok(whole_playback(&idle_replay(1)))
    }
}

async fn body(answer: Answer, accepted: &'static str) -> Vec<u8> {
    let request =
        HeaderMap::from_iter([(header::ACCEPT_ENCODING, HeaderValue::from_static(accepted))]);
    to_bytes(answer.into_response(&request).into_body(), usize::MAX).await.unwrap().into()
}

#[tokio::test]
async fn all_who_ask_at_once_share_one_load_for_each_key() {
    let cache = cache();
    let loads = Arc::default();
    let requests = (0..100).map(|number: u32| {
        let question = Question::Frames { chunk: number as usize % 7 };
        cache.answer(number % 2, question, counted_load(&loads))
    });
    assert!(join_all(requests).await.iter().all(Result::is_ok));
    assert_eq!(loads.load(Ordering::Relaxed), 2);
}

#[tokio::test]
async fn a_slow_load_holds_up_other_loads_but_no_match_that_is_loaded() {
    let cache = cache();
    let loads = Arc::default();
    cache.answer(0, Question::Header, counted_load(&loads)).await.unwrap();

    let (finish, finished) = mpsc::channel();
    let load = counted_load(&loads);
    let slow_load = move || finished.recv().map_err(io::Error::other).and_then(|()| load());
    // Both clients leave: one while its replay is read, and one while it waits.
    assert!(cache.answer(1, Question::Header, slow_load).now_or_never().is_none());
    assert!(cache.answer(2, Question::Header, counted_load(&loads)).now_or_never().is_none());

    cache.answer(0, Question::Frames { chunk: 0 }, counted_load(&loads)).await.unwrap();
    assert_eq!(loads.load(Ordering::Relaxed), 1);
    finish.send(()).unwrap();
    cache.answer(1, Question::Header, counted_load(&loads)).await.unwrap();
    assert_eq!(loads.load(Ordering::Relaxed), 2);
}

#[tokio::test]
async fn a_load_that_has_failed_or_panicked_is_tried_again() {
    let cache = cache();
    let failed = cache.answer(0, Question::Header, || Err(io::Error::other("not there yet")));
    assert!(failed.await.is_err());
    let panicked = cache.answer::<io::Error>(0, Question::Header, || panic!("on purpose"));
    assert!(panicked.await.is_err());
    cache.answer(0, Question::Header, counted_load(&Arc::default())).await.unwrap();
}

#[tokio::test]
async fn only_a_client_that_accepts_gzip_is_sent_it() {
    let answer = cache().answer(0, Question::Header, counted_load(&Arc::default())).await.unwrap();
    let plain = body(answer.clone(), "br, gzip;q=0").await;
    assert_eq!(serde_json::from_slice::<Value>(&plain).unwrap()["game"], "ants");

    let mut unpacked = Vec::new();
    let packed = body(answer, "deflate, gzip").await;
    GzDecoder::new(packed.as_slice()).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain);
}

#[tokio::test]
async fn a_large_download_is_made_once_and_reaches_each_client_whole() {
    let cache = cache();
    let bytes = Vec::from_iter((0..1_000_003).map(|index| (index % 251) as u8));
    let to_write = bytes.clone();
    let first = cache.download(0, move |file| file.write_all(&to_write)).await.unwrap();
    let second = cache.download(0, |_| Err(io::Error::other("made again"))).await.unwrap();
    let (first, second) = tokio::join!(body(first, ""), body(second, "gzip"));
    assert!(first == bytes && second == bytes);
}
