//! The API for teams and their tokens.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::store::{Credentials, Team, Version};
use crate::web::caller::{ByOrganiser, ByTeam, Caller};
use crate::web::error_response::{ApiResult, ErrorBody};

// The body of a request that adds teams.
#[derive(Deserialize, ToSchema)]
#[schema(as = Names)]
pub struct TeamNames {
    names: Vec<String>,
}

// A team with its versions for all games.
#[derive(Serialize, ToSchema)]
pub struct TeamWithVersions {
    #[serde(flatten)]
    team: Team,
    /// The latest first.
    versions: Vec<Version>,
}

/// All teams.
#[utoipa::path(get, path = "/api/teams", responses((status = 200, body = [Team])))]
pub async fn list(caller: Caller) -> ApiResult<Json<Vec<Team>>> {
    caller.read(|db| db.teams()).map(Json)
}

/// For the organiser: add all of these teams, or none.
#[utoipa::path(
    post, path = "/api/teams", security(("token" = [])),
    responses((status = 200, body = [Credentials]), (status = "4XX", body = ErrorBody)),
)]
pub async fn add(
    ByOrganiser(caller): ByOrganiser,
    Json(TeamNames { names }): Json<TeamNames>,
) -> ApiResult<Json<Vec<Credentials>>> {
    caller.write(|db| db.add_teams(&names)).map(Json)
}

/// A team and its versions.
#[utoipa::path(
    get, path = "/api/teams/{id}",
    responses((status = 200, body = TeamWithVersions), (status = "4XX", body = ErrorBody)),
)]
pub async fn team(caller: Caller, Path(id): Path<u64>) -> ApiResult<Json<TeamWithVersions>> {
    caller.read(|db| {
        let team = db.team(id)?;
        let versions = db.versions_of_team(id)?;
        Ok(Json(TeamWithVersions { team, versions }))
    })
}

/// The team whose token is sent.
#[utoipa::path(
    get, path = "/api/me", security(("token" = [])),
    responses((status = 200, body = TeamWithVersions), (status = "4XX", body = ErrorBody)),
)]
pub async fn me(ByTeam { caller, team: id }: ByTeam) -> ApiResult<Json<TeamWithVersions>> {
    team(caller, Path(id)).await
}

/// For the organiser: replace a team's token.
#[utoipa::path(
    post, path = "/api/teams/{id}/token", security(("token" = [])),
    responses((status = 200, body = Credentials), (status = "4XX", body = ErrorBody)),
)]
pub async fn new_token(
    ByOrganiser(caller): ByOrganiser,
    Path(id): Path<u64>,
) -> ApiResult<Json<Credentials>> {
    caller.write(|db| db.new_credentials(id)).map(Json)
}

/// For the organiser: revoke a team's token. Its bots play on.
#[utoipa::path(
    delete, path = "/api/teams/{id}/token", security(("token" = [])),
    responses((status = 204), (status = "4XX", body = ErrorBody)),
)]
pub async fn revoke(
    ByOrganiser(caller): ByOrganiser,
    Path(id): Path<u64>,
) -> ApiResult<StatusCode> {
    caller.write(|db| db.revoke_team_token(id))?;
    Ok(StatusCode::NO_CONTENT)
}

/// For the organiser: take a team's bots out of the contest, or put them back.
#[utoipa::path(
    put, path = "/api/teams/{id}/withdrawn", security(("token" = [])),
    request_body(content = bool, content_type = "application/json"),
    responses((status = 204), (status = "4XX", body = ErrorBody)),
)]
pub async fn set_withdrawn(
    ByOrganiser(caller): ByOrganiser,
    Path(id): Path<u64>,
    Json(is_withdrawn): Json<bool>,
) -> ApiResult<StatusCode> {
    caller.write(|db| db.set_withdrawn(id, is_withdrawn))?;
    Ok(StatusCode::NO_CONTENT)
}

/// For the organiser: give a team another name. Replays keep the name that it had.
#[utoipa::path(
    put, path = "/api/teams/{id}/name", security(("token" = [])),
    request_body(content = String, content_type = "application/json"),
    responses((status = 204), (status = "4XX", body = ErrorBody)),
)]
pub async fn rename(
    ByOrganiser(caller): ByOrganiser,
    Path(id): Path<u64>,
    Json(name): Json<String>,
) -> ApiResult<StatusCode> {
    caller.write(|db| db.rename_team(id, &name))?;
    Ok(StatusCode::NO_CONTENT)
}
