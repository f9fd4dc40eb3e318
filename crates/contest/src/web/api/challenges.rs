//! The API for challenging other bots.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::store::Match;
use crate::web::caller::{ByTeam, Caller};
use crate::web::error_response::{ApiResult, ErrorBody};

// The body of a request for a challenge.
#[derive(Deserialize, ToSchema)]
pub struct Opponents {
    /// The ids of versions. Any seats that are left go to built-in bots, then to other teams.
    opponents: Vec<u64>,
}

// A challenge with the matches that it has had so far.
#[derive(Serialize, ToSchema)]
pub struct Challenge {
    id: u64,
    unplayed: u64,
    matches: Vec<Match>,
}

/// For a team: have its playing version play these, unrated, on one map from every seat.
#[utoipa::path(
    post, path = "/api/challenges", security(("token" = [])),
    responses((status = 201, body = Challenge), (status = "4XX", body = ErrorBody)),
)]
pub async fn challenge(
    ByTeam { caller, team }: ByTeam,
    Json(Opponents { opponents }): Json<Opponents>,
) -> ApiResult<(StatusCode, Json<Challenge>)> {
    let id = caller.contest.challenge(team, &opponents)?;
    let challenge = challenge_result(caller, Path(id)).await?;
    Ok((StatusCode::CREATED, challenge))
}

/// A challenge's matches so far.
#[utoipa::path(
    get, path = "/api/challenges/{id}", security((), ("token" = [])),
    responses((status = 200, body = Challenge), (status = "4XX", body = ErrorBody)),
)]
pub async fn challenge_result(caller: Caller, Path(id): Path<u64>) -> ApiResult<Json<Challenge>> {
    caller.read(|db| {
        let unplayed = db.fixture_count_of_challenge(id)?;
        let matches = caller.redact_all(db.matches_of_pairing(id)?);
        Ok(Json(Challenge { id, unplayed, matches }))
    })
}
