//! The page that shows an error, with a way on.

use axum::http::StatusCode;
use axum::response::Html;
use maud::{Markup, html};

use super::layout::{full_page, home_path};
use super::match_table;
use crate::api_error::ApiError;
use crate::store::Match;
use crate::web::caller::Caller;

pub fn error_page(caller: &Caller, error: &ApiError) -> Html<String> {
    let title = title_of(error.status);
    let content = html! {
        h1 { (title) }
        section.error {
            p.bad role="alert" { (error.message) }
            (ways_on(caller, error.status))
        }
        p.quiet { "Status " (error.status) }
    };
    full_page(caller, title, content)
}

/// What stands in the viewer's place for a match whose replay has been deleted.
pub fn pruned_match_page(caller: &Caller, played: Match) -> Html<String> {
    let title = format!("Match {} has no replay any more", played.id);
    let later_matches = format!("/matches?game={}", played.game);
    let content = html! {
        h1 { (title) }
        section.error {
            p role="alert" { "This replay has made room for newer ones. Its result still stands." }
            (match_table::table("match", &[played], None))
            p.actions { a.button.primary href=(later_matches) { "Watch a later match" } }
        }
    };
    full_page(caller, &title, content)
}

fn title_of(status: StatusCode) -> &'static str {
    match status {
        StatusCode::NOT_FOUND | StatusCode::GONE => "There is nothing here",
        StatusCode::UNAUTHORIZED => "This needs a token",
        StatusCode::FORBIDDEN => "This is not allowed",
        StatusCode::REQUEST_TIMEOUT => "This took too long",
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => "Please try again later",
        _ if status.is_server_error() => "The server has a problem",
        _ => "That did not work",
    }
}

fn ways_on(caller: &Caller, status: StatusCode) -> Markup {
    html! {
        p.actions {
            @if status == StatusCode::UNAUTHORIZED {
                a.button.primary href="/sign-in" { "Enter your token" }
            }
            @if let Some(principal) = caller.principal {
                a.button.primary href=(home_path(principal)) { "Go to your page" }
            }
            a.button href="/" { "Go to the front page" }
        }
    }
}
