//! The organiser's page: the teams, their tokens, and how the server is doing.

use axum::Form;
use axum::extract::Path;
use axum::response::{Html, IntoResponse, Redirect, Response};
use botyard_link::sandbox::{self, Size};
use botyard_web::figures::table;
use maud::{Markup, html};
use serde::Deserialize;

use super::{Page, frame, parts};
use crate::store::{Credentials, Holder, Team};
use crate::web::Answer;
use crate::web::visit::{ByOrganiser, Visit};

pub async fn page(ByOrganiser(visit): ByOrganiser) -> Page {
    let config = &visit.contest.config;
    let main = visit.read(|db| Ok(html! {
        h1 { "Organiser" }
        (parts::deadline(config))
        section #server data-live {
            h2 { "The server" }
            @if let Err(unavailable) = sandbox::check_available() { p.bad { "Programs are refused, as " (unavailable) } }
            @if visit.contest.store.has_latest_write_failed() { p.bad { "The database cannot be written to. Is the disk full?" } }
            @for failure in db.failures()? { p.bad { "A final's match cannot be played: " (failure) } }
            p {
                "Matches played: " (db.latest_match()?) " · waiting or in play: " (db.fixtures_in_all()?)
                " · versions to check: " (db.unchecked_versions()?.len())
                " · replays: " (Size(db.replay_bytes()?)) " of " (config.replay_space)
            }
            p.quiet { "The games, their settings and the deadline are in contest.toml, in the data folder." }
        }
        section {
            h2 { "Add teams" }
            form method="post" action="/organiser/teams" {
                label { "One name a line" textarea name="names" rows="5" cols="32" required {} }
                button { "Add teams" }
            }
        }
        section #teams { h2 { "Teams" } (table(&["<Team", "Token", ""], html! { @for team in db.teams()? { (row(&team)) } })) }
    }))?;
    Ok(frame(&visit, "Organiser", main))
}

fn row(team: &Team) -> Markup {
    let button =
        |change: &str, label: &str| html! { button.plain name="change" value=(change) { (label) } };
    html! {
        tr {
            td.text { a href={ "/teams/" (team.id) } { (team.name) } @if team.is_withdrawn { " " span.bad { "withdrawn" } } }
            td { @if team.has_token { "valid" } @else { span.bad { "revoked" } } }
            td {
                form method="post" action={ "/organiser/teams/" (team.id) } {
                    (button("new-token", "New token"))
                    @if team.has_token { (button("revoke", "Revoke")) }
                    @if team.is_withdrawn { (button("readmit", "Readmit")) } @else { (button("withdraw", "Withdraw")) }
                }
            }
        }
    }
}

#[derive(Deserialize)]
pub struct Names {
    names: String,
}

pub async fn add_teams(
    ByOrganiser(visit): ByOrganiser,
    Form(Names { names }): Form<Names>,
) -> Page {
    let names = Vec::from_iter(names.split(['\r', '\n']).filter(|line| !line.trim().is_empty()));
    Ok(tokens(&visit, &visit.write(|db| db.add_teams(&names))?))
}

#[derive(Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum Change {
    NewToken,
    Revoke,
    Withdraw,
    Readmit,
}

pub async fn change_team(
    ByOrganiser(visit): ByOrganiser,
    Path(id): Path<u64>,
    Form(change): Form<Change>,
) -> Answer<Response> {
    match change {
        Change::NewToken => {
            return Ok(tokens(&visit, &[visit.write(|db| db.new_credentials(id))?]).into_response());
        }
        Change::Revoke => visit.write(|db| db.revoke(Holder::Team(db.team(id)?.id)))?,
        Change::Withdraw => visit.write(|db| db.set_withdrawn(id, true))?,
        Change::Readmit => visit.write(|db| db.set_withdrawn(id, false))?,
    }
    Ok(Redirect::to("/organiser#teams").into_response())
}

fn tokens(visit: &Visit, credentials: &[Credentials]) -> Html<String> {
    let rows = html! { @for it in credentials { tr { td.text { (it.team) } td.text { code { (it.token) } } } } };
    let main = html! {
        h1 { "Tokens" }
        p { "Hand them out now. They are not stored, and cannot be shown again." }
        section #tokens { (table(&["<Team", "<Token"], rows)) }
    };
    frame(visit, "Tokens", main)
}
