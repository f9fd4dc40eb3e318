//! The forms with which a team enters bots and challenges others, and their handlers.

use axum::Form;
use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Path};
use axum::http::StatusCode;
use axum::response::Redirect;
use botyard_bots::TargetGame;
use futures_util::TryStreamExt;
use maud::{Markup, html};
use serde::Deserialize;

use crate::config::{Config, GameConfig};
use crate::deadline::Arrival;
use crate::store::Version;
use crate::upload::not_received;
use crate::web::caller::ByTeam;
use crate::web::error_response::ApiResult;

/// The form that enters a bot by its URL.
#[derive(Deserialize)]
pub struct UrlForm {
    url: String,
}

/// The form that challenges one version.
#[derive(Deserialize)]
pub struct ChallengeForm {
    opponent: u64,
}

pub fn entry_forms(config: &Config, game_config: &GameConfig) -> Markup {
    let game_name = game_config.name();
    let takes_urls = game_config.game.takes_urls() && !config.allowed_addresses.is_empty();
    let upload_path = format!("/games/{game_name}/uploads");
    html! {
        form method="post" action=(upload_path) enctype="multipart/form-data" {
            label {
                "A zip of your bot's folder, or a single source file"
                input type="file" name="file" required;
            }
            button { "Upload" }
        }
        @if takes_urls {
            form method="post" action={ "/games/" (game_name) "/urls" } {
                label { "Or where it runs" input type="url" name="url" required; }
                button { "Enter the URL" }
            }
        }
        p.quiet {
            "From a terminal, with your token in BOTYARD_TOKEN: "
            code { "botyard submit " (game_name) " FOLDER --server URL" }
        }
    }
}

pub fn challenge_form(opponents: &[Version]) -> Markup {
    html! {
        form method="post" action="/challenges" {
            label {
                "Play an unrated pair of matches against"
                select name="opponent" {
                    @for version in opponents { option value=(version.id) { (version.title()) } }
                }
            }
            button { "Challenge" }
        }
    }
}

pub async fn upload(
    ByTeam { caller, team }: ByTeam,
    Path(game_name): Path<String>,
    arrival: Arrival,
    mut form: Multipart,
) -> ApiResult<Redirect> {
    let unreadable = |error: MultipartError| not_received(error.status());
    let Some(file) = form.next_field().await.map_err(unreadable)? else {
        return Err(not_received(StatusCode::BAD_REQUEST));
    };
    let file_name = file.file_name().unwrap_or_default().to_owned();
    let chunks = file.map_err(unreadable);
    let file = caller.contest.receive_file(team, arrival, file_name, chunks).await?;
    let version = caller.contest.enter_file(&game_name, file).await?;
    Ok(redirect_to(&version))
}

pub async fn enter_url(
    ByTeam { caller, team }: ByTeam,
    Path(game_name): Path<String>,
    arrival: Arrival,
    Form(form): Form<UrlForm>,
) -> ApiResult<Redirect> {
    let version = caller.contest.enter_url(team, &arrival, &game_name, &form.url)?;
    Ok(redirect_to(&version))
}

pub async fn challenge(
    ByTeam { caller, team }: ByTeam,
    Form(form): Form<ChallengeForm>,
) -> ApiResult<Redirect> {
    caller.contest.challenge(team, &[form.opponent])?;
    Ok(Redirect::to(&format!("/teams/{team}#challenges")))
}

fn redirect_to(version: &Version) -> Redirect {
    Redirect::to(&format!("/versions/{}", version.id))
}
