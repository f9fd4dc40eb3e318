//! The routes of the site on which students watch their matches, and who is asking there.

use std::io;

use axum::Router;
use axum::extract::{Path, Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use botyard_core::lock;
use botyard_host::PrivateLinks;
use botyard_referee::{Game, HostMode};
use serde::Deserialize;

use super::Classroom;
use super::key_cookie::Ownership;
use super::student_pages::{StudentPage, bot_url, dead_link_page, missing_page};
use crate::playback::Question;
use crate::responses::respond_blocking;
use crate::server::{Connection, names_no_other_host};
use crate::{MatchSource, Site, viewer_routes};

/// What a page's address says.
#[derive(Deserialize)]
struct PageQuery {
    /// The bot whose matches are listed.
    bot: Option<String>,
    /// How many of the newest matches are passed over.
    #[serde(default)]
    skip: usize,
}

/// A classroom's finished matches, as the visitor may see them.
#[derive(Clone)]
struct StudentMatches(Classroom);

impl Classroom {
    /// The site with the standings, and with each bot's finished matches.
    pub fn student_site(&self) -> Site {
        let game = self.game;
        let router = Router::new()
            .route("/", get(show_page))
            .route(&format!("{}{{key}}", PrivateLinks::PATH), get(open_link))
            .with_state(self.clone())
            .merge(viewer_routes(StudentMatches(self.clone())))
            .fallback(async move || (StatusCode::NOT_FOUND, Html(missing_page(game))));
        Site { router }
    }

    /// The row that a visitor owns by its machine alone.
    ///
    /// At tables, a row is known by its machine anyway. A proxy on the host's machine would make
    /// all visitors look alike, and a page of another site could point its name at the host.
    fn ownership_by_machine(&self, request: &Request) -> Option<Ownership> {
        let connection = request.extensions().get::<Connection>()?;
        let has_tables = matches!(self.game.hosting.as_ref()?.mode, HostMode::Tables(_));
        if !has_tables || connection.is_from_this_machine || !names_no_other_host(request.headers())
        {
            return None;
        }
        self.ownership_of(&self.links.only_key_of(connection.machine)?)
    }
}

async fn open_link(
    State(classroom): State<Classroom>,
    Path(key): Path<String>,
    headers: HeaderMap,
) -> Response {
    let Some(ownership) = classroom.ownership_of(&key) else {
        return (StatusCode::NOT_FOUND, Html(dead_link_page())).into_response();
    };
    let name = lock(&classroom.state).lobby.names.assign(&ownership.row, false);
    let cookie = classroom.remember(&mut classroom.ownerships(&headers), ownership);
    (cookie, Redirect::to(&bot_url(&name))).into_response()
}

async fn show_page(
    State(classroom): State<Classroom>,
    Query(PageQuery { bot, skip }): Query<PageQuery>,
    request: Request,
) -> Response {
    let mut owned = classroom.ownerships(request.headers());
    let by_machine = classroom.ownership_by_machine(&request);
    let cookie = by_machine.map(|ownership| classroom.remember(&mut owned, ownership));
    let machine = request.extensions().get::<Connection>().map(|connection| connection.machine);
    let page = respond_blocking(move || {
        if let Some(folder) = &classroom.followed {
            folder.update(&classroom.state)?;
        }
        let state = &*lock(&classroom.state);
        let names = owned.iter().filter_map(|ownership| state.lobby.names.get(&ownership.row));
        let page =
            StudentPage { classroom: &classroom, state, own_names: names.collect(), machine, skip };
        io::Result::Ok(Html(match bot {
            Some(name) => page.of_bot(&name),
            None => page.of_class(),
        }))
    });
    (cookie, [(header::CACHE_CONTROL, "no-store")], page.await).into_response()
}

impl MatchSource for StudentMatches {
    type Error = io::Error;

    fn home_name(&self) -> Option<&str> {
        Some("The class")
    }

    fn edition(&self, number: u64) -> String {
        self.0.edition(number)
    }

    async fn game(&self, number: u64) -> io::Result<&'static Game> {
        self.0.replays.check_kept(number)?;
        Ok(self.0.game)
    }

    async fn answer(
        &self,
        number: u64,
        question: Question,
        headers: &HeaderMap,
    ) -> io::Result<Response> {
        let owned = self.0.ownerships(headers);
        let rows = owned.into_iter().map(|ownership| ownership.row).collect();
        self.0.answer_from_replay(number, rows, question, headers).await
    }
}
