//! Adding teams, and handing out their tokens.

use axum::Form;
use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{Redirect, Response};
use botyard_core::text::counted;
use maud::{Markup, html};
use serde::Deserialize;

use crate::api_error::ApiError;
use crate::error::Result;
use crate::sent_forms::{Done, SentForm};
use crate::store::{Credentials, Db, Principal};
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

/// What has become of the tokens that one form has made.
struct TokenBatch<'a> {
    sent: &'a SentForm,
    /// Those that still work, with their teams' present names.
    valid: Vec<Credentials>,
    /// The teams whose tokens have been replaced or revoked since.
    outdated: Vec<String>,
}

impl<'a> TokenBatch<'a> {
    fn read(db: Db, sent: &'a SentForm) -> Result<Self> {
        let mut batch = Self { sent, valid: Vec::new(), outdated: Vec::new() };
        for Credentials { id, token, .. } in sent.new_tokens() {
            let team = db.team(*id)?.name;
            if db.principal_of(token)?.is_some() {
                batch.valid.push(Credentials { team, token: token.clone(), id: *id });
            } else {
                batch.outdated.push(team);
            }
        }
        Ok(batch)
    }

    /// The batch of the form that has led to this page.
    fn of_page(caller: &'a Caller) -> ApiResult<Self> {
        let batch = caller.sent_form.as_ref().map(|sent| caller.read(|db| Self::read(db, sent)));
        let message = "these tokens can no longer be shown; give a team a new one if it needs it";
        let usable = batch.transpose()?.filter(|batch| !batch.valid.is_empty());
        usable.ok_or_else(|| ApiError::new(StatusCode::GONE, message))
    }
}

pub fn add_teams_section(caller: &Caller, db: Db) -> Result<Markup> {
    let typed = forms::refused_input(caller, FORM_NAME).unwrap_or_default();
    let sent_forms = caller.contest.sent_forms.all_of(Principal::Organiser);
    let mut batches = Vec::new();
    for sent in &sent_forms {
        batches.push(TokenBatch::read(db, sent)?);
    }
    batches.retain(|batch| !batch.valid.is_empty());
    Ok(html! {
        section #add-teams {
            h2 { "Add teams" }
            form method="post" action=(forms::action("/organiser/teams")) {
                label.wide {
                    "One name a line"
                    textarea name="names" rows="4" dir="auto" required { (typed) }
                }
                button { "Add teams" }
            }
            @if !batches.is_empty() {
                h3 { "The tokens of the last hour" }
                ul #recent-tokens { @for batch in &batches { (link_to_tokens(batch)) } }
            }
        }
    })
}

fn link_to_tokens(TokenBatch { sent, valid: tokens, .. }: &TokenBatch) -> Markup {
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
    let TokenBatch { sent, valid: tokens, outdated } = TokenBatch::of_page(&caller)?;
    let lines = tokens.iter().map(|one| format!("{}\t{}\n", one.team, one.token));
    let content = html! {
        h1 { "Tokens" }
        p {
            "Give each team its token and this site's address. This page stays for an hour, or "
            "until the server stops. After that, a lost token can only be replaced."
        }
        section #tokens {
            @for team in &outdated {
                p.bad { "The token of " bdi { (team) } " has been replaced or revoked since." }
            }
            p.choices {
                a href={ (PATH) ".csv?sent=" (sent.id) } { "Download as CSV" }
                button.plain data-copy=(String::from_iter(lines)) hidden { "Copy all" }
            }
            table.teams { tbody { @for credentials in &tokens { (token_row(credentials)) } } }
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
    Ok(csv_attachment("tokens.csv", TokenBatch::of_page(&caller)?.valid))
}
