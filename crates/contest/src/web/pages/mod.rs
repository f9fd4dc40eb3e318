//! The pages, and the forms on them.

mod chart;
mod ladder;
mod organiser;
mod parts;
mod rules;
mod session;
mod team;
mod version;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use maud::{Markup, html};

use super::visit::Visit;
use super::{Answer, Shared};
use crate::store::Holder;
use crate::{Refusal, upload};

type Page = Answer<Html<String>>;

pub fn routes(contest: &Shared) -> Router<Shared> {
    const FORM_BYTES: usize = 4096;
    let upload = post(team::upload).layer(DefaultBodyLimit::max(upload::MAX_BYTES + FORM_BYTES));
    Router::new()
        .route("/", get(ladder::overview))
        .route("/ladders/{game}", get(ladder::page))
        .route("/rules/{game}", get(rules::page))
        .route("/teams/{id}", get(team::page))
        .route("/versions/{id}", get(version::page))
        .route("/sign-in", get(session::page).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/games/{game}/uploads", upload)
        .route("/games/{game}/urls", post(team::enter_url))
        .route("/challenges", post(team::challenge))
        .route("/organiser", get(organiser::page))
        .route("/organiser/teams", post(organiser::add_teams))
        .route("/organiser/teams/{id}", post(organiser::change_team))
        .fallback(async || Refusal::missing("such page"))
        .layer(middleware::from_fn_with_state(contest.clone(), show_refusals))
}

async fn show_refusals(State(contest): State<Shared>, request: Request, next: Next) -> Response {
    let headers = request.headers().clone();
    let response = next.run(request).await;
    let Some(Refusal { status, message }) = response.extensions().get().cloned() else {
        return response;
    };
    let title = status.canonical_reason().unwrap_or("Refused");
    let body = html! { h1 { (title) } section { p.bad role="alert" { (message) } } };
    let page = Visit::new(&contest, &headers).map(|visit| frame(&visit, title, body));
    page.map_or(response, |page| (status, page).into_response())
}

fn frame(visit: &Visit, title: &str, main: Markup) -> Html<String> {
    let config = &visit.contest.config;
    let body = html! {
        header {
            a.brand href="/" { (config.name) }
            nav { @for game in &config.games { a href={ "/ladders/" (game.name()) } { (game.name()) } } }
            @match visit.holder {
                None => a href="/sign-in" { "Sign in" },
                Some(holder) => {
                    a href=(home_of(holder)) { @if holder == Holder::Organiser { "Organiser" } @else { "Your team" } }
                    form method="post" action="/sign-out" { button.plain { "Sign out" } }
                }
            }
        }
        main { (main) }
    };
    Html(botyard_web::page::document(title, body))
}

fn home_of(holder: Holder) -> String {
    match holder {
        Holder::Organiser => "/organiser".to_owned(),
        Holder::Team(id) => format!("/teams/{id}"),
    }
}
