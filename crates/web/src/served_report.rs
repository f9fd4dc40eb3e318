//! A tournament's report as a server shows it. All visitors share one copy, which is made again
//! only when the folder has changed.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Query, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use botyard_batch::tournament::{FolderState, Follower};
use botyard_core::InputError;
use botyard_referee::fresh_seed;
use lru::LruCache;
use serde::Deserialize;
use tokio::sync::Mutex;

use crate::report::{ReportContext, main_page, notice_page, pair_page};
use crate::responses::respond_blocking;
use crate::{Answer, Disclosure, Links};

/// While a tournament runs, a page is kept for this many times as long as it took to make.
const REST_FACTOR: u32 = 9;
const MAX_KEPT_PAGES: usize = 64;

/// The pages of one folder. Clones share them.
#[derive(Clone)]
pub struct ServedReport(Arc<Mutex<Pages>>);

/// Which page is wanted: that of a pair of bots, or else the main one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
pub struct PageQuery {
    bot: Option<usize>,
    opponent: Option<usize>,
}

struct Pages {
    folder: PathBuf,
    disclosure: Disclosure,
    follower: Follower,
    kept: LruCache<PageQuery, MadePage>,
}

#[derive(Clone)]
struct MadePage {
    body: Answer,
    etag: HeaderValue,
    /// The state of the folder that it shows.
    state: FolderState,
    rests_until: Instant,
}

impl ServedReport {
    /// Fails unless the folder has a tournament that can be read, or is about to get one.
    pub fn open(folder: &Path, disclosure: Disclosure) -> Result<Self, InputError> {
        let mut follower = Follower::new(folder);
        let state = FolderState::of(folder);
        if !state.is_being_prepared() {
            follower.results(state)?;
        }
        let kept = LruCache::new(MAX_KEPT_PAGES.try_into().expect("it is not zero"));
        let pages = Pages { folder: folder.to_owned(), disclosure, follower, kept };
        Ok(Self(Arc::new(Mutex::new(pages))))
    }
}

/// The handler of the report's route.
pub async fn report_page(
    State(report): State<ServedReport>,
    Query(query): Query<PageQuery>,
    headers: HeaderMap,
) -> Response {
    let mut pages = report.0.lock_owned().await;
    respond_blocking(move || pages.get(query).map(|page| page.into_response(&headers))).await
}

impl Pages {
    fn get(&mut self, query: PageQuery) -> io::Result<MadePage> {
        let state = FolderState::of(&self.folder);
        if let Some(page) = self.kept.get(&query)
            && page.is_good_for(state)
        {
            return Ok(page.clone());
        }
        let began = Instant::now();
        let html = self.make(query, state);
        let body = Answer::gzipped(&std::env::temp_dir(), |body| body.write_all(html.as_bytes()))?;
        let etag = format!(r#"W/"{:x}""#, fresh_seed().0).try_into().map_err(io::Error::other)?;
        let rests_until = Instant::now() + REST_FACTOR * began.elapsed();
        let page = MadePage { body, etag, state, rests_until };
        self.kept.put(query, page.clone());
        Ok(page)
    }

    fn make(&mut self, query: PageQuery, state: FolderState) -> String {
        if state.is_being_prepared() {
            return notice_page("Botyard is getting the bots ready. No match has been played yet.");
        }
        if !state.has_tournament() {
            return notice_page("The folder has no tournament now. If it gets one, it shows here.");
        }
        let results = match self.follower.results(state) {
            Ok(results) => results,
            Err(error) => {
                let error = self.disclosure.error_for_visitor("the results", error);
                return notice_page(&format!("The report cannot be shown: {error}"));
            }
        };
        let context = ReportContext::new(results, &self.folder, Links::Viewer, self.disclosure);
        match query.bot.zip(query.opponent) {
            Some((bot, opponent)) => pair_page(&context, bot, opponent),
            None => main_page(&context, state.is_in_use),
        }
    }
}

impl MadePage {
    fn is_good_for(&self, state: FolderState) -> bool {
        let is_same_run = state.is_in_use && self.state.is_in_use && state.continues(&self.state);
        state == self.state || is_same_run && Instant::now() < self.rests_until
    }

    /// A browser that has this page already is only told so.
    fn into_response(self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, HeaderValue::from_static("text/html; charset=utf-8")),
            (header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache")),
            (header::ETAG, self.etag.clone()),
        ];
        if request.get(header::IF_NONE_MATCH) == Some(&self.etag) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        (headers, self.body.into_response(request)).into_response()
    }
}
