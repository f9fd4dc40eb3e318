//! The header and the document around every page's content.

use axum::response::Html;
use jiff::Timestamp;
use maud::{Markup, html};

use super::{forms, widgets};
use crate::config::GameConfig;
use crate::store::Principal;
use crate::web::caller::Caller;
use crate::web::error_response::ApiResult;

/// What the handler of a page returns.
pub type PageResult = ApiResult<Html<String>>;

/// One of the pages that every game has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GameTab {
    Ladder,
    FirstBot,
    Rules,
}

pub fn full_page(caller: &Caller, title: &str, content: Markup) -> Html<String> {
    let config = &caller.contest.config;
    let body = html! {
        header {
            a.brand href="/" { (widgets::name(&config.name)) }
            nav aria-label="Contest" {
                a href="/start" { "First bot" }
                @for game_config in &config.games {
                    a href={ "/ladders/" (game_config.name()) } { (game_config.name()) }
                }
                a href="/matches" { "Matches" }
                @if caller.contest.downloads.exists() { a href="/downloads" { "Downloads" } }
            }
            .account { (account_links(caller.principal)) }
        }
        main { (forms::notice(caller)) (content) }
        footer data-server-time=(format!("{:.3}", Timestamp::now())) {
            a href="/manual/teams" { "Help for teams" }
            a href="/manual/contest" { "How a contest works" }
            a href="/api/openapi.json" { "API" }
            span { "Run with Botyard" }
        }
    };
    Html(botyard_web::page::document(title, body))
}

/// A game's name and summary, above the links between its pages.
pub fn game_heading(game_config: &GameConfig, current: GameTab) -> Markup {
    let game_name = game_config.name();
    let tabs = [
        (GameTab::Ladder, "ladders", "Standings"),
        (GameTab::FirstBot, "start", "First bot"),
        (GameTab::Rules, "rules", "Rules"),
    ];
    html! {
        h1 { (game_name) }
        p.lead { (game_config.game.info.summary) }
        nav.tabs aria-label="Game" {
            @for (tab, folder, label) in tabs {
                @let mark = (tab == current).then_some("page");
                a href={ "/" (folder) "/" (game_name) } aria-current=[mark] { (label) }
            }
            a href={ "/matches?game=" (game_name) } { "Matches" }
        }
    }
}

fn account_links(principal: Option<Principal>) -> Markup {
    let Some(principal) = principal else {
        return html! { a href="/sign-in" { "Sign in" } };
    };
    let label = match principal {
        Principal::Organiser => "Organiser",
        Principal::Team(_) => "Your team",
    };
    html! {
        a href=(home_path(principal)) { (label) }
        form method="post" action="/sign-out" { button.plain { "Sign out" } }
    }
}

/// The path of a team's or the organiser's own page.
pub fn home_path(principal: Principal) -> String {
    match principal {
        Principal::Organiser => "/organiser".to_owned(),
        Principal::Team(id) => format!("/teams/{id}"),
    }
}
