//! The header and the document around every page's content.

use axum::response::Html;
use maud::{Markup, html};

use super::forms;
use crate::store::Principal;
use crate::web::caller::Caller;
use crate::web::error_response::ApiResult;

/// What the handler of a page returns.
pub type PageResult = ApiResult<Html<String>>;

pub fn full_page(caller: &Caller, title: &str, content: Markup) -> Html<String> {
    let config = &caller.contest.config;
    let body = html! {
        header {
            a.brand href="/" { (config.name) }
            nav {
                @for game_config in &config.games {
                    a href={ "/ladders/" (game_config.name()) } { (game_config.name()) }
                }
            }
            (account_links(caller.principal))
        }
        main { (forms::notice(caller)) (content) }
    };
    Html(botyard_web::page::document(title, body))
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
