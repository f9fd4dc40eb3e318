//! A team's page, where it also enters bots and challenges others.

use anyhow::Result;
use axum::Form;
use axum::extract::{Multipart, Path};
use axum::response::Redirect;
use botyard_web::figures::table;
use maud::{Markup, html};
use serde::Deserialize;

use super::{Page, frame, parts};
use crate::config::GameConfig;
use crate::store::{Db, Status, Version};
use crate::upload::not_received;
use crate::web::Answer;
use crate::web::visit::{ByTeam, Visit};

pub async fn page(visit: Visit, Path(id): Path<u64>) -> Page {
    let (config, is_own) = (&visit.contest.config, visit.is_team(Some(id)));
    let team = visit.read(|db| db.team(id))?;
    let main = visit.read(|db| {
        let all = db.versions_of(id)?;
        Ok(html! {
            h1 { (team.name) }
            @if team.is_withdrawn { p.bad { "The organiser has withdrawn this team." } }
            @if is_own { (parts::deadline(config)) }
            @for game in &config.games {
                @let own = Vec::from_iter(all.iter().filter(|it| it.game == game.name()));
                section id=(game.name()) {
                    h2 { a href={ "/ladders/" (game.name()) } { (game.name()) } }
                    div id={ (game.name()) "-versions" } data-live { (versions(&visit, db, game, id, &own)?) }
                    @if is_own && !config.is_closed() { (entry_forms(&visit, game)) }
                    @if is_own && !own.is_empty() { (challenge_form(db, game, &own)?) }
                }
            }
            (challenges(db, id)?)
        })
    })?;
    Ok(frame(&visit, &team.name, main))
}

/// The latest comes first.
fn playing(own: &[&Version]) -> Option<u64> {
    own.iter().find(|version| version.status == Status::Ready).map(|version| version.id)
}

fn versions(
    visit: &Visit,
    db: Db,
    game: &GameConfig,
    team: u64,
    own: &[&Version],
) -> Result<Markup> {
    if own.is_empty() {
        return Ok(html! { p.quiet { "No bot yet." } });
    }
    let standings = db.standings_of_team(visit.contest.ladder(game), team)?;
    let rows = html! {
        @for version in own {
            @let standing = standings.iter().find(|row| row.version == version.id);
            tr.own[playing(own) == Some(version.id)] {
                td.text { a href={ "/versions/" (version.id) } { "v" (version.number) } }
                td.text { @if playing(own) == Some(version.id) { strong.good { "playing" } } @else { (parts::status(version.status)) } }
                td { @if let Some(it) = standing.and_then(|row| row.estimate()) { (format!("{:.0} ± {:.0}", it.value, it.margin())) } }
                td { (standing.map_or(0, |row| row.matches())) }
                td.quiet { (parts::when(version.created)) }
            }
        }
    };
    Ok(table(&["<Version", "<Status", "Rating", "Matches", "Entered"], rows))
}

fn entry_forms(visit: &Visit, game: &GameConfig) -> Markup {
    let name = game.name();
    html! {
        form method="post" action={ "/games/" (name) "/uploads" } enctype="multipart/form-data" {
            label {
                "A zip of your bot's folder, or a single source file"
                input type="file" name="file" required;
            }
            button { "Upload" }
        }
        @if game.game.takes_urls() && !visit.contest.config.allowed_addresses.is_empty() {
            form method="post" action={ "/games/" (name) "/urls" } {
                label { "Or where it runs" input type="url" name="url" required; }
                button { "Enter the URL" }
            }
        }
        p.quiet { "From a terminal, with your token in BOTYARD_TOKEN: " code { "botyard submit " (name) " FOLDER --server URL" } }
    }
}

fn challenge_form(db: Db, game: &GameConfig, own: &[&Version]) -> Result<Markup> {
    let others = db.playing_versions(game.name())?;
    let earlier = own.iter().copied().filter(|version| version.status == Status::Ready);
    Ok(html! {
        form method="post" action="/challenges" {
            label {
                "Play an unrated pair of matches against"
                select name="opponent" {
                    @for version in others.iter().chain(earlier).filter(|it| Some(it.id) != playing(own)) {
                        option value=(version.id) { (version.title()) }
                    }
                }
            }
            button { "Challenge" }
        }
    })
}

fn challenges(db: Db, team: u64) -> Result<Markup> {
    let (mut matches, mut unplayed) = (Vec::new(), 0);
    for challenge in db.challenges_by(team)? {
        matches.extend(db.matches_of_pairing(challenge)?);
        unplayed += db.fixtures_of_challenge(challenge)?;
    }
    Ok(html! {
        section #challenges data-live {
            h2 { "Challenges " @if unplayed > 0 { span.quiet { "matches still to play: " (unplayed) } } }
            (parts::matches(&matches))
        }
    })
}

pub async fn upload(
    ByTeam(visit, team): ByTeam,
    Path(game): Path<String>,
    mut form: Multipart,
) -> Answer<Redirect> {
    let file = form.next_field().await.map_err(|error| not_received(error.status()))?;
    let file = file.ok_or_else(|| not_received(axum::http::StatusCode::BAD_REQUEST))?;
    let name = file.file_name().unwrap_or_default().to_owned();
    let bytes = file.bytes().await.map_err(|error| not_received(error.status()))?;
    Ok(to_page_of(&visit.contest.upload(team, &game, &name, &bytes)?))
}

#[derive(Deserialize)]
pub struct Address {
    url: String,
}

pub async fn enter_url(
    ByTeam(visit, team): ByTeam,
    Path(game): Path<String>,
    Form(form): Form<Address>,
) -> Answer<Redirect> {
    Ok(to_page_of(&visit.contest.enter_url(team, &game, &form.url)?))
}

fn to_page_of(version: &Version) -> Redirect {
    Redirect::to(&format!("/versions/{}", version.id))
}

#[derive(Deserialize)]
pub struct Opponent {
    opponent: u64,
}

pub async fn challenge(
    ByTeam(visit, team): ByTeam,
    Form(form): Form<Opponent>,
) -> Answer<Redirect> {
    visit.contest.challenge(team, &[form.opponent])?;
    Ok(Redirect::to(&format!("/teams/{team}#challenges")))
}
