//! Entering bots, looking at them, and challenging others.

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Problem;
use crate::store::{Kind, Match, Point, Standing, Version};
use crate::upload;
use crate::web::Answer;
use crate::web::visit::{ByTeam, Visit};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FileName {
    /// The body is a source file if this ends like one, as in `.py` or `.lua`, and a zip file otherwise.
    file: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// Only matches with a lower id.
    pub before: Option<u64>,
}

#[derive(Deserialize, ToSchema)]
pub struct Address {
    url: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Opponents {
    /// The ids of versions.
    opponents: Vec<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct Details {
    #[serde(flatten)]
    pub version: Version,
    /// Of its build and its check. Like `url`, it is only for its team and the organiser.
    pub output: Option<String>,
    pub url: Option<String>,
    pub standing: Option<Standing>,
    pub history: Vec<Point>,
}

#[derive(Serialize, ToSchema)]
pub struct Challenge {
    id: u64,
    unplayed: u64,
    matches: Vec<Match>,
}

/// For a team: upload a new version. It plays once it has been built and checked.
#[utoipa::path(
    post, path = "/api/games/{game}/uploads", security(("token" = [])),
    params(("game" = String, Path), FileName),
    request_body(content_type = "application/octet-stream"),
    responses((status = 201, body = Version), (status = "4XX", body = Problem)),
)]
pub async fn upload(
    ByTeam(visit, team): ByTeam,
    Path(game): Path<String>,
    Query(FileName { file }): Query<FileName>,
    bytes: Result<Bytes, BytesRejection>,
) -> Answer<(StatusCode, Json<Version>)> {
    let bytes = bytes.map_err(|error| upload::not_received(error.status()))?;
    Ok((
        StatusCode::CREATED,
        Json(visit.contest.upload(team, &game, &file.unwrap_or_default(), &bytes)?),
    ))
}

/// For a team: enter a bot that runs at an allowed address.
#[utoipa::path(
    post, path = "/api/games/{game}/urls", security(("token" = [])),
    responses((status = 201, body = Version), (status = "4XX", body = Problem)),
)]
pub async fn enter_url(
    ByTeam(visit, team): ByTeam,
    Path(game): Path<String>,
    Json(address): Json<Address>,
) -> Answer<(StatusCode, Json<Version>)> {
    Ok((StatusCode::CREATED, Json(visit.contest.enter_url(team, &game, &address.url)?)))
}

/// A version with its rating.
#[utoipa::path(
    get, path = "/api/versions/{id}", security((), ("token" = [])),
    responses((status = 200, body = Details), (status = "4XX", body = Problem)),
)]
pub async fn version(visit: Visit, Path(id): Path<u64>) -> Answer<Json<Details>> {
    Details::read(&visit, id).map(Json)
}

impl Details {
    pub fn read(visit: &Visit, id: u64) -> Answer<Self> {
        visit.read(|db| {
            let version = db.version(id)?;
            let is_own = visit.sees_secrets_of(version.team);
            let (standing, history) =
                match visit.contest.game(&version.game).map(|it| visit.contest.ladder(it)) {
                    Ok(ladder) => {
                        (db.standing_of_version(ladder, id)?, db.history_of_version(ladder, id)?)
                    }
                    Err(_) => Default::default(),
                };
            let output = is_own.then(|| db.output_of(id)).transpose()?;
            let url = (is_own && version.kind == Kind::Url).then(|| version.source.clone());
            Ok(Self { version, output, url, standing, history })
        })
    }
}

/// A version's matches, the latest 50 first.
#[utoipa::path(
    get, path = "/api/versions/{id}/matches", security((), ("token" = [])),
    params(("id" = u64, Path), Page),
    responses((status = 200, body = [Match]), (status = "4XX", body = Problem)),
)]
pub async fn matches(
    visit: Visit,
    Path(id): Path<u64>,
    Query(page): Query<Page>,
) -> Answer<Json<Vec<Match>>> {
    let matches = visit.read(|db| db.matches_of_version(db.version(id)?.id, page.before))?;
    Ok(Json(visit.all_shown(matches)))
}

/// For a team: have its playing version play these, unrated, on one map from every seat.
#[utoipa::path(
    post, path = "/api/challenges", security(("token" = [])),
    responses((status = 201, body = Challenge), (status = "4XX", body = Problem)),
)]
pub async fn challenge(
    ByTeam(visit, team): ByTeam,
    Json(Opponents { opponents }): Json<Opponents>,
) -> Answer<(StatusCode, Json<Challenge>)> {
    let id = visit.contest.challenge(team, &opponents)?;
    Ok((StatusCode::CREATED, challenge_result(visit, Path(id)).await?))
}

/// A challenge's matches so far.
#[utoipa::path(
    get, path = "/api/challenges/{id}", security((), ("token" = [])),
    responses((status = 200, body = Challenge), (status = "4XX", body = Problem)),
)]
pub async fn challenge_result(visit: Visit, Path(id): Path<u64>) -> Answer<Json<Challenge>> {
    let (unplayed, matches) =
        visit.read(|db| Ok((db.fixtures_of_challenge(id)?, db.matches_of_pairing(id)?)))?;
    Ok(Json(Challenge { id, unplayed, matches: visit.all_shown(matches) }))
}
