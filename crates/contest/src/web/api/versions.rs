//! The API for entering bots and looking at them.

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use futures_util::TryStreamExt;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::deadline::Arrival;
use crate::store::{Match, Version};
use crate::upload::not_received;
use crate::web::caller::{ByTeam, Caller};
use crate::web::error_response::{ApiResult, ErrorBody};
use crate::web::version_details::{PageQuery, VersionDetails};

/// The query string of an upload.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct UploadQuery {
    #[doc = "The body is a source file if this ends like one, as in `.py` or `.lua`, \
             and a zip file otherwise."]
    file: Option<String>,
}

// The body of a request that enters a bot by its URL.
#[derive(Deserialize, ToSchema)]
#[schema(as = Address)]
pub struct UrlBody {
    url: String,
}

/// For a team: upload a new version. It plays once it has been built and checked.
#[utoipa::path(
    post, path = "/api/games/{game}/uploads", security(("token" = [])),
    params(("game" = String, Path), UploadQuery),
    request_body(content_type = "application/octet-stream"),
    responses((status = 201, body = Version), (status = "4XX", body = ErrorBody)),
)]
pub async fn upload(
    ByTeam { caller, team }: ByTeam,
    Path(game_name): Path<String>,
    Query(query): Query<UploadQuery>,
    arrival: Arrival,
    body: Body,
) -> ApiResult<(StatusCode, Json<Version>)> {
    caller.contest.game(&game_name)?;
    let chunks = body.into_data_stream().map_err(|_| not_received(StatusCode::BAD_REQUEST));
    let file_name = query.file.unwrap_or_default();
    let contest = &caller.contest;
    let file = contest.intake.receive(&contest.deadline, team, arrival, file_name, chunks).await?;
    let version = contest.enter_file(&game_name, file).await?;
    Ok((StatusCode::CREATED, Json(version)))
}

/// For a team: enter a bot that runs at an allowed address.
#[utoipa::path(
    post, path = "/api/games/{game}/urls", security(("token" = [])),
    params(("game" = String, Path)),
    responses((status = 201, body = Version), (status = "4XX", body = ErrorBody)),
)]
pub async fn enter_url(
    ByTeam { caller, team }: ByTeam,
    Path(game_name): Path<String>,
    arrival: Arrival,
    Json(body): Json<UrlBody>,
) -> ApiResult<(StatusCode, Json<Version>)> {
    let version = caller.contest.enter_url(team, &arrival, &game_name, &body.url)?;
    Ok((StatusCode::CREATED, Json(version)))
}

/// A version with its rating.
#[utoipa::path(
    get, path = "/api/versions/{id}", security((), ("token" = [])),
    responses((status = 200, body = VersionDetails), (status = "4XX", body = ErrorBody)),
)]
pub async fn version(caller: Caller, Path(id): Path<u64>) -> ApiResult<Json<VersionDetails>> {
    VersionDetails::read(&caller, id).map(Json)
}

/// For a team: have this version play. A superseded version is checked first.
#[utoipa::path(
    post, path = "/api/versions/{id}/play", security(("token" = [])),
    responses((status = 200, body = VersionDetails), (status = "4XX", body = ErrorBody)),
)]
pub async fn play(
    ByTeam { caller, team }: ByTeam,
    Path(id): Path<u64>,
) -> ApiResult<Json<VersionDetails>> {
    caller.contest.choose_version(team, id)?;
    VersionDetails::read(&caller, id).map(Json)
}

/// A version's matches, the latest 50 first.
#[utoipa::path(
    get, path = "/api/versions/{id}/matches", security((), ("token" = [])),
    params(("id" = u64, Path), PageQuery),
    responses((status = 200, body = [Match]), (status = "4XX", body = ErrorBody)),
)]
pub async fn matches(
    caller: Caller,
    Path(id): Path<u64>,
    Query(page): Query<PageQuery>,
) -> ApiResult<Json<Vec<Match>>> {
    let matches = caller.read(|db| {
        let version = db.version(id)?;
        db.matches_of_version(version.id, page.before)
    })?;
    Ok(Json(caller.redact_all(matches)))
}
