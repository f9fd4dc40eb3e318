//! Adding teams, and handing out their tokens.

use axum::Form;
use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{Redirect, Response};
use botyard_core::text::counted;
use maud::{Markup, html};
use serde::Deserialize;

use crate::api_error::ApiError;
use crate::sent_forms::{Done, SentForm};
use crate::store::{Credentials, Principal};
use crate::web::api::csv_attachment;
use crate::web::caller::{ByOrganiser, Caller};
use crate::web::error_response::ApiResult;
use crate::web::pages::forms::{self, FormQuery};
use crate::web::pages::layout::{PageResult, full_page};
use crate::web::pages::widgets;

const FORM_NAME: &str = "add teams";
const PATH: &str = "/organiser/tokens";

/// The form that adds teams.
#[derive(Deserialize)]
pub struct AddTeamsForm {
    /// The teams' names, one on each line.
    names: String,
}

pub fn add_teams_section(caller: &Caller) -> Markup {
    let typed = forms::refused_input(caller, FORM_NAME).unwrap_or_default();
    let mut with_tokens = caller.contest.sent_forms.all_of(Principal::Organiser);
    with_tokens.retain(|sent| !sent.new_tokens().is_empty());
    html! {
        section #add-teams {
            h2 { "Add teams" }
            form method="post" action=(forms::action("/organiser/teams")) {
                label.wide {
                    "One name a line"
                    textarea name="names" rows="4" dir="auto" required { (typed) }
                }
                button { "Add teams" }
            }
            @if !with_tokens.is_empty() {
                h3 { "The tokens of the last hour" }
                ul #recent-tokens { @for sent in &with_tokens { (link_to_tokens(sent)) } }
            }
        }
    }
}

fn link_to_tokens(sent: &SentForm) -> Markup {
    let tokens = sent.new_tokens();
    html! {
        li {
            a href={ (PATH) "?sent=" (sent.id) } {
                bdi { (tokens[0].team) }
                @if tokens.len() > 1 { " and " (tokens.len() - 1) " more" }
            }
            " " span.quiet { (widgets::local_time(sent.time)) }
        }
    }
}

pub async fn add_teams(
    ByOrganiser(caller): ByOrganiser,
    Query(query): Query<FormQuery>,
    Form(form): Form<AddTeamsForm>,
) -> Redirect {
    let lines = form.names.split(['\r', '\n']);
    let names = Vec::from_iter(lines.filter(|line| !line.trim().is_empty()));
    let add = async {
        let tokens = caller.contest.store.write(|db| db.add_teams(&names))?;
        Ok(made(tokens, format!("You have added {}.", counted(names.len(), "team"))))
    };
    query.sending(FORM_NAME, &form.names, "/organiser#add-teams").once(&caller, add).await
}

/// The outcome of a form that has made these tokens.
pub fn made(new_tokens: Vec<Credentials>, message: String) -> Done {
    Done { new_tokens, ..Done::new(PATH, message) }
}

pub async fn page(ByOrganiser(caller): ByOrganiser) -> PageResult {
    let (sent, tokens) = valid_tokens(&caller)?;
    let replaced = sent.new_tokens().len() - tokens.len();
    let lines = tokens.iter().map(|one| format!("{}\t{}\n", one.token, one.team));
    let content = html! {
        h1 { "Tokens" }
        p {
            "Give each team its token and this site's address. This page stays for an hour, or "
            "until the server stops. After that, a lost token can only be replaced."
        }
        section #tokens {
            @if replaced > 0 {
                p.bad { "Since replaced or revoked: " (counted(replaced, "token")) "." }
            }
            p.choices {
                a href={ (PATH) ".csv?sent=" (sent.id) } { "Download as CSV" }
                button.plain data-copy=(String::from_iter(lines)) hidden { "Copy all" }
            }
            table.teams { tbody { @for credentials in tokens { (token_row(credentials)) } } }
        }
        p { a href="/organiser#teams" { "Back to the teams" } }
    };
    Ok(full_page(&caller, "Tokens", content))
}

fn token_row(credentials: &Credentials) -> Markup {
    html! {
        tr {
            td.text { bdi { (credentials.team) } }
            td.text { code.token { (credentials.token) } }
            td { button.plain data-copy=(credentials.token) hidden { "Copy" } }
        }
    }
}

pub async fn spreadsheet(ByOrganiser(caller): ByOrganiser) -> ApiResult<Response> {
    let (_, tokens) = valid_tokens(&caller)?;
    Ok(csv_attachment("tokens.csv", tokens))
}

/// The form that has led here, and those of its tokens that still work.
fn valid_tokens(caller: &Caller) -> ApiResult<(&SentForm, Vec<&Credentials>)> {
    let Some(sent) = &caller.sent_form else {
        let message = "these tokens can no longer be shown; give a team a new one if it needs it";
        return Err(ApiError::new(StatusCode::GONE, message));
    };
    caller.read(|db| {
        let mut valid = Vec::new();
        for credentials in sent.new_tokens() {
            if db.principal_of(&credentials.token)?.is_some() {
                valid.push(credentials);
            }
        }
        Ok((&**sent, valid))
    })
}
