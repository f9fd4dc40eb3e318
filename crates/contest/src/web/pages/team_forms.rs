//! The forms with which a team enters bots, chooses among them and challenges others.

use axum::Form;
use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Path, Query};
use axum::http::StatusCode;
use axum::response::Redirect;
use botyard_bots::TargetGame;
use botyard_core::InputError;
use botyard_core::text::counted;
use futures_util::TryStreamExt;
use itertools::Itertools;
use maud::{Markup, html};
use serde::Deserialize;

use super::forms::{self, FormQuery};
use super::widgets;
use crate::config::GameConfig;
use crate::contest::Contest;
use crate::deadline::Arrival;
use crate::error::Result;
use crate::sent_forms::Done;
use crate::store::Version;
use crate::upload::{self, ReceivedFile, not_received};
use crate::web::caller::{ByTeam, Caller};
use crate::web::error_response::ApiResult;

/// The form that enters a bot by its URL.
#[derive(Deserialize)]
pub struct UrlForm {
    url: String,
}

pub fn entry_forms(caller: &Caller, game_config: &GameConfig) -> Markup {
    let game_name = game_config.name();
    let allows_urls = !caller.contest.config.allowed_addresses.is_empty();
    let upload_action = forms::action(&format!("/games/{game_name}/uploads"));
    html! {
        form.upload method="post" action=(upload_action) enctype="multipart/form-data" {
            label {
                "A zip of your bot's folder, or a single source file"
                input type="file" name="file" required data-most-bytes=(upload::MAX_BYTES);
            }
            button { "Upload" }
            progress hidden aria-label="Sent so far" {}
            output {}
        }
        @if allows_urls && game_config.game.takes_urls() {
            @let typed = forms::refused_input(caller, &format!("{game_name} URL"));
            form method="post" action=(forms::action(&format!("/games/{game_name}/urls"))) {
                label { "Or where it runs" input type="url" name="url" value=[typed] required; }
                button { "Enter the URL" }
            }
        }
        p.quiet {
            "From a terminal, with your token in BOTYARD_TOKEN: "
            code { (widgets::submit_command(caller, game_name)) }
        }
    }
}

/// The button that has a version play, if its team is looking and can choose it.
pub fn choice_button(caller: &Caller, version: &Version) -> Markup {
    let is_open = caller.is_team(version.team) && !caller.contest.deadline.has_passed();
    html! {
        @if is_open && version.can_be_chosen() && !version.is_playing {
            // Choosing twice does no harm, and a nonce would change the page with each refresh.
            form.inline method="post" action={ "/versions/" (version.id) "/play" } {
                button.secondary { "Play this version" }
            }
        }
    }
}

/// A form with a list of opponents for each other seat of the game's table.
pub fn challenge_form(caller: &Caller, game_config: &GameConfig, opponents: &[Version]) -> Markup {
    let game_name = game_config.name();
    let refused = forms::refused_input(caller, &format!("{game_name} challenge"));
    let typed = Vec::from_iter(refused.unwrap_or_default().split(',').flat_map(str::parse::<u64>));
    let proposed = opponents.iter().take(game_config.seats - 1);
    html! {
        form method="post" action=(forms::action(&format!("/games/{game_name}/challenges"))) {
            @for (index, proposed) in proposed.enumerate() {
                @let chosen = typed.get(index).unwrap_or(&proposed.id);
                label {
                    @if index == 0 { "Play unrated matches against" } @else { "and against" }
                    (opponent_list(opponents, *chosen))
                }
            }
            button.secondary { "Challenge" }
        }
    }
}

fn opponent_list(opponents: &[Version], chosen: u64) -> Markup {
    html! {
        select name="opponent" {
            @for version in opponents {
                option value=(version.id) selected[version.id == chosen] { (version.title()) }
            }
        }
    }
}

pub async fn upload(
    ByTeam { caller, team }: ByTeam,
    Path(game_name): Path<String>,
    Query(query): Query<FormQuery>,
    arrival: Arrival,
    form: Multipart,
) -> ApiResult<Redirect> {
    let page = team_page(&caller, team, &game_name)?;
    let file = receive(&caller.contest, team, arrival, form).await;
    let hash = file.as_ref().map(|file| file.hash.to_string()).unwrap_or_default();
    let sending = query.sending(&format!("{game_name} upload"), &hash, page);
    let enter = async { Ok(entered(&caller.contest.enter_file(&game_name, file?).await?)) };
    Ok(sending.once(&caller, enter).await)
}

async fn receive(
    contest: &Contest,
    team: u64,
    arrival: Arrival,
    mut form: Multipart,
) -> Result<ReceivedFile> {
    let unreadable = |error: MultipartError| not_received(error.status());
    let Some(file) = form.next_field().await.map_err(unreadable)? else {
        return Err(not_received(StatusCode::BAD_REQUEST).into());
    };
    let file_name = file.file_name().unwrap_or_default().to_owned();
    let chunks = file.map_err(unreadable);
    contest.intake.receive(&contest.deadline, team, arrival, file_name, chunks).await
}

pub async fn enter_url(
    ByTeam { caller, team }: ByTeam,
    Path(game_name): Path<String>,
    Query(query): Query<FormQuery>,
    arrival: Arrival,
    Form(UrlForm { url }): Form<UrlForm>,
) -> ApiResult<Redirect> {
    let page = team_page(&caller, team, &game_name)?;
    let sending = query.sending(&format!("{game_name} URL"), &url, page);
    let enter = async { Ok(entered(&caller.contest.enter_url(team, &arrival, &game_name, &url)?)) };
    Ok(sending.once(&caller, enter).await)
}

fn entered(version: &Version) -> Done {
    let message = format!("Your bot is entered as v{}.", version.number);
    Done::new(format!("/versions/{}", version.id), message)
}

pub async fn choose(
    ByTeam { caller, team }: ByTeam,
    Path(id): Path<u64>,
    Query(query): Query<FormQuery>,
) -> ApiResult<Redirect> {
    let page = team_page(&caller, team, &caller.read(|db| db.version(id))?.game)?;
    let sending = query.sending("choice", &id.to_string(), &page);
    let choose = async {
        let version = caller.contest.choose_version(team, id)?;
        let when = if version.is_playing { "" } else { " once it has passed its check" };
        Ok(Done::new(page, format!("You have chosen v{} to play{when}.", version.number)))
    };
    Ok(sending.once(&caller, choose).await)
}

/// The form has the field `opponent` once for each other seat.
pub async fn challenge(
    ByTeam { caller, team }: ByTeam,
    Path(game_name): Path<String>,
    Query(query): Query<FormQuery>,
    Form(fields): Form<Vec<(String, u64)>>,
) -> ApiResult<Redirect> {
    let page = team_page(&caller, team, &game_name)?;
    let opponents = Vec::from_iter(fields.into_iter().map(|(_, version)| version));
    let typed = opponents.iter().join(",");
    let sending = query.sending(&format!("{game_name} challenge"), &typed, page);
    let challenge = async {
        if !opponents.iter().all_unique() {
            return Err(InputError::new("choose a different opponent for each seat").into());
        }
        caller.contest.challenge(team, &opponents)?;
        let whom = counted(opponents.len(), "bot");
        let message = format!("You have challenged {whom}. The matches appear as they end.");
        Ok(Done::new(format!("/teams/{team}#challenges"), message))
    };
    Ok(sending.once(&caller, challenge).await)
}

/// The part of a team's page that has its forms for a game.
fn team_page(caller: &Caller, team: u64, game_name: &str) -> ApiResult<String> {
    Ok(format!("/teams/{team}#{}", caller.contest.game(game_name)?.name()))
}
