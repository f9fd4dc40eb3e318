//! Teams and their tokens.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Problem;
use crate::store::{Credentials, Holder, Team, Version};
use crate::web::Answer;
use crate::web::visit::{ByOrganiser, ByTeam, Visit};

#[derive(Deserialize, ToSchema)]
pub struct Names {
    names: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct TeamWithVersions {
    #[serde(flatten)]
    team: Team,
    /// The latest first.
    versions: Vec<Version>,
}

/// All teams.
#[utoipa::path(get, path = "/api/teams", responses((status = 200, body = [Team])))]
pub async fn list(visit: Visit) -> Answer<Json<Vec<Team>>> {
    visit.read(|db| db.teams()).map(Json)
}

/// For the organiser: add all of these teams, or none.
#[utoipa::path(
    post, path = "/api/teams", security(("token" = [])),
    responses((status = 200, body = [Credentials]), (status = "4XX", body = Problem)),
)]
pub async fn add(
    ByOrganiser(visit): ByOrganiser,
    Json(Names { names }): Json<Names>,
) -> Answer<Json<Vec<Credentials>>> {
    visit.write(|db| db.add_teams(&names)).map(Json)
}

/// A team and its versions.
#[utoipa::path(
    get, path = "/api/teams/{id}",
    responses((status = 200, body = TeamWithVersions), (status = "4XX", body = Problem)),
)]
pub async fn team(visit: Visit, Path(id): Path<u64>) -> Answer<Json<TeamWithVersions>> {
    visit
        .read(|db| Ok(Json(TeamWithVersions { team: db.team(id)?, versions: db.versions_of(id)? })))
}

/// The team whose token is sent.
#[utoipa::path(
    get, path = "/api/me", security(("token" = [])),
    responses((status = 200, body = TeamWithVersions), (status = "4XX", body = Problem)),
)]
pub async fn me(ByTeam(visit, id): ByTeam) -> Answer<Json<TeamWithVersions>> {
    team(visit, Path(id)).await
}

/// For the organiser: replace a team's token.
#[utoipa::path(
    post, path = "/api/teams/{id}/token", security(("token" = [])),
    responses((status = 200, body = Credentials), (status = "4XX", body = Problem)),
)]
pub async fn new_token(
    ByOrganiser(visit): ByOrganiser,
    Path(id): Path<u64>,
) -> Answer<Json<Credentials>> {
    visit.write(|db| db.new_credentials(id)).map(Json)
}

/// For the organiser: revoke a team's token. Its bots play on.
#[utoipa::path(
    delete, path = "/api/teams/{id}/token", security(("token" = [])),
    responses((status = 204), (status = "4XX", body = Problem)),
)]
pub async fn revoke(ByOrganiser(visit): ByOrganiser, Path(id): Path<u64>) -> Answer<StatusCode> {
    visit.write(|db| db.revoke(Holder::Team(db.team(id)?.id))).map(|()| StatusCode::NO_CONTENT)
}

/// For the organiser: take a team's bots out of the contest, or put them back.
#[utoipa::path(
    put, path = "/api/teams/{id}/withdrawn", security(("token" = [])),
    request_body(content = bool, content_type = "application/json"),
    responses((status = 204), (status = "4XX", body = Problem)),
)]
pub async fn set_withdrawn(
    ByOrganiser(visit): ByOrganiser,
    Path(id): Path<u64>,
    Json(is_withdrawn): Json<bool>,
) -> Answer<StatusCode> {
    visit.write(|db| db.set_withdrawn(id, is_withdrawn)).map(|()| StatusCode::NO_CONTENT)
}
