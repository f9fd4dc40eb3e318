//! The organiser's page: the teams, their tokens, and how the server is doing.

use axum::Form;
use axum::extract::Path;
use axum::response::{Html, IntoResponse, Redirect, Response};
use botyard_link::sandbox::{self, Size};
use botyard_web::figures::table;
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{PageResult, full_page};
use super::widgets;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::{Credentials, Db, Team};
use crate::web::caller::{ByOrganiser, Caller};
use crate::web::error_response::ApiResult;

/// The form that adds teams.
#[derive(Deserialize)]
pub struct AddTeamsForm {
    /// The teams' names, one on each line.
    names: String,
}

/// The button in a team's row that the organiser has pressed.
#[derive(Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum TeamChange {
    NewToken,
    Revoke,
    Withdraw,
    Readmit,
}

pub async fn page(ByOrganiser(caller): ByOrganiser) -> PageResult {
    let content = caller.read(|db| {
        let team_rows = html! { @for team in db.teams()? { (team_row(&team)) } };
        Ok(html! {
            h1 { "Organiser" }
            (widgets::deadline(&caller.contest.deadline))
            (server_section(&caller.contest, db)?)
            section {
                h2 { "Add teams" }
                form method="post" action="/organiser/teams" {
                    label { "One name a line" textarea name="names" rows="5" cols="32" required {} }
                    button { "Add teams" }
                }
            }
            section #teams {
                h2 { "Teams" }
                (table(&["<Team", "Token", ""], team_rows))
            }
        })
    })?;
    Ok(full_page(&caller, "Organiser", content))
}

fn server_section(contest: &Contest, db: Db) -> Result<Markup> {
    Ok(html! {
        section #server data-live {
            h2 { "The server" }
            @if let Err(unavailable) = sandbox::check_available() {
                p.bad { "Programs are refused, as " (unavailable) }
            }
            @if contest.store.has_latest_write_failed() {
                p.bad { "The database cannot be written to. Is the disk full?" }
            }
            @for failure in db.fixture_failures()? {
                p.bad { "A final's match cannot be played: " (failure) }
            }
            p {
                "Matches played: " (db.latest_match()?)
                " · waiting or in play: " (db.fixture_count()?)
                " · versions to check: " (db.unchecked_versions()?.len())
                " · replays: " (Size(db.replay_bytes()?)) " of " (contest.config.replay_space)
            }
            p.quiet {
                "The games, their settings and the deadline are in contest.toml, "
                "in the data folder."
            }
        }
    })
}

fn team_row(team: &Team) -> Markup {
    html! {
        tr {
            td.text {
                a href={ "/teams/" (team.id) } { (team.name) }
                @if team.is_withdrawn { " " span.bad { "withdrawn" } }
            }
            td { @if team.has_token { "valid" } @else { span.bad { "revoked" } } }
            td {
                form method="post" action={ "/organiser/teams/" (team.id) } {
                    (change_button("new-token", "New token"))
                    @if team.has_token { (change_button("revoke", "Revoke")) }
                    @if team.is_withdrawn {
                        (change_button("readmit", "Readmit"))
                    } @else {
                        (change_button("withdraw", "Withdraw"))
                    }
                }
            }
        }
    }
}

fn change_button(change: &str, label: &str) -> Markup {
    html! { button.plain name="change" value=(change) { (label) } }
}

pub async fn add_teams(
    ByOrganiser(caller): ByOrganiser,
    Form(form): Form<AddTeamsForm>,
) -> PageResult {
    let lines = form.names.split(['\r', '\n']);
    let names = Vec::from_iter(lines.filter(|line| !line.trim().is_empty()));
    let credentials = caller.write(|db| db.add_teams(&names))?;
    Ok(tokens_page(&caller, &credentials))
}

pub async fn change_team(
    ByOrganiser(caller): ByOrganiser,
    Path(id): Path<u64>,
    Form(change): Form<TeamChange>,
) -> ApiResult<Response> {
    match change {
        TeamChange::NewToken => {
            let credentials = caller.write(|db| db.new_credentials(id))?;
            return Ok(tokens_page(&caller, &[credentials]).into_response());
        }
        TeamChange::Revoke => caller.write(|db| db.revoke_team_token(id))?,
        TeamChange::Withdraw => caller.write(|db| db.set_withdrawn(id, true))?,
        TeamChange::Readmit => caller.write(|db| db.set_withdrawn(id, false))?,
    }
    Ok(Redirect::to("/organiser#teams").into_response())
}

fn tokens_page(caller: &Caller, all_credentials: &[Credentials]) -> Html<String> {
    let rows = html! {
        @for credentials in all_credentials {
            tr {
                td.text { (credentials.team) }
                td.text { code { (credentials.token) } }
            }
        }
    };
    let content = html! {
        h1 { "Tokens" }
        p { "Hand them out now. They are not stored, and cannot be shown again." }
        section #tokens { (table(&["<Team", "<Token"], rows)) }
    };
    full_page(caller, "Tokens", content)
}
