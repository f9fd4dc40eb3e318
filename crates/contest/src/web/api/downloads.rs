//! The parts of the API that give files.

use axum::Extension;
use axum::extract::Path;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use botyard_core::Status;
use botyard_results::spreadsheet;
use serde::Serialize;

use super::results::find_final;
use crate::api_error::ApiError;
use crate::store::{Match, MatchSeat, VersionKind};
use crate::web::caller::Caller;
use crate::web::error_response::{ApiResult, ErrorBody};
use crate::web::viewer::ContestMatches;

/// One seat of one match, as a row of `matches.csv`.
#[derive(Serialize)]
struct FinalSeatRow {
    #[serde(rename = "match")]
    match_id: u64,
    seed: u64,
    seat: usize,
    name: String,
    rank: usize,
    score: i64,
    status: Status,
    errors: u32,
}

impl FinalSeatRow {
    fn new(played: &Match, player: &MatchSeat) -> Self {
        Self {
            match_id: played.id,
            seed: played.seed,
            seat: player.seat,
            name: player.name.clone(),
            rank: player.rank,
            score: player.score,
            status: player.status,
            errors: player.errors,
        }
    }
}

/// A match's replay, without what is private to other teams.
#[utoipa::path(
    get, path = "/api/matches/{id}/replay", security((), ("token" = [])),
    responses(
        (status = 200, content_type = "application/zstd"),
        (status = 410, body = ErrorBody, description = "It was pruned"),
    ),
)]
pub async fn replay(
    // It refuses a wrong token, which would otherwise get the public's replay.
    _: Caller,
    headers: HeaderMap,
    Extension(matches): Extension<ContestMatches>,
    Path(id): Path<u64>,
) -> ApiResult<Response> {
    let file = matches.download(id, &headers).await?;
    Ok(attachment(&format!("match-{id}.replay"), "application/zstd", file))
}

/// What was uploaded, for its team and the organiser.
#[utoipa::path(
    get, path = "/api/versions/{id}/code", security(("token" = [])),
    responses((status = 200, content_type = "application/zip"), (status = "4XX", body = ErrorBody)),
)]
pub async fn code(caller: Caller, Path(id): Path<u64>) -> ApiResult<Response> {
    let version = caller.read(|db| db.version(id))?;
    if !caller.may_see_secrets_of(version.team) {
        return Err(caller.access_denied("its team and the organiser"));
    }
    if version.kind != VersionKind::Upload {
        return Err(ApiError::not_found("upload for this version"));
    }
    let zip = caller.read(|db| db.uploaded_zip(&version.source))?;
    Ok(attachment(&format!("version-{id}.zip"), "application/zip", zip))
}

/// The final's standings, for a spreadsheet.
#[utoipa::path(
    get, path = "/api/finals/{game}/standings.csv", params(("game" = String, Path)),
    responses((status = 200, content_type = "text/csv"), (status = "4XX", body = ErrorBody)),
)]
pub async fn final_standings(caller: Caller, Path(game_name): Path<String>) -> ApiResult<Response> {
    let series = find_final(&caller, &game_name)?;
    let standings = caller.read(|db| db.final_standings(series))?;
    Ok(csv_attachment(&format!("{game_name}-standings.csv"), standings))
}

/// The final's matches, with a row for each seat.
#[utoipa::path(
    get, path = "/api/finals/{game}/matches.csv", params(("game" = String, Path)),
    responses((status = 200, content_type = "text/csv"), (status = "4XX", body = ErrorBody)),
)]
pub async fn final_matches(caller: Caller, Path(game_name): Path<String>) -> ApiResult<Response> {
    let series = find_final(&caller, &game_name)?;
    let rows = caller.read(|db| {
        let withdrawn = db.withdrawn_versions()?;
        let mut rows = Vec::new();
        for played in db.matches_of_series(series, u32::MAX)?.iter().rev() {
            if played.players.iter().all(|player| !withdrawn.contains(&player.version)) {
                rows.extend(played.players.iter().map(|player| FinalSeatRow::new(played, player)));
            }
        }
        Ok(rows)
    })?;
    Ok(csv_attachment(&format!("{game_name}-matches.csv"), rows))
}

pub fn csv_attachment(file_name: &str, rows: Vec<impl Serialize>) -> Response {
    let mut bytes = Vec::new();
    spreadsheet::write(&mut bytes, rows).expect("memory can be written to");
    attachment(file_name, "text/csv; charset=utf-8", bytes)
}

fn attachment(file_name: &str, content_type: &str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    let headers =
        [(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)];
    (headers, body).into_response()
}
