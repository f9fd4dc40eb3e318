//! The parts of the API that give files.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use botyard_results::spreadsheet;
use serde::Serialize;

use super::Answer;
use super::api::{Problem, final_series};
use super::visit::Visit;
use crate::Refusal;
use crate::store::{Kind, Match};

fn file(name: String, kind: &str, bytes: Vec<u8>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &disposition)], bytes)
        .into_response()
}

fn csv(name: String, rows: impl IntoIterator<Item: Serialize>) -> Response {
    let mut bytes = Vec::new();
    spreadsheet::write(&mut bytes, rows).expect("memory can be written to");
    file(name, "text/csv; charset=utf-8", bytes)
}

/// A match's replay, without the logs and drawings of other teams.
#[utoipa::path(
    get, path = "/api/matches/{id}/replay", security((), ("token" = [])),
    responses((status = 200, content_type = "application/zstd"), (status = 410, body = Problem, description = "It was pruned")),
)]
pub async fn replay(visit: Visit, Path(id): Path<u64>) -> Answer<Response> {
    let bytes = visit.read(|db| Ok(visit.replay(db, &db.played_match(id)?)?.to_bytes()))?;
    Ok(file(format!("match-{id}.replay"), "application/zstd", bytes))
}

/// What was uploaded, for its team and the organiser.
#[utoipa::path(
    get, path = "/api/versions/{id}/code", security(("token" = [])),
    responses((status = 200, content_type = "application/zip"), (status = "4XX", body = Problem)),
)]
pub async fn code(visit: Visit, Path(id): Path<u64>) -> Answer<Response> {
    let version = visit.read(|db| db.version(id))?;
    if !visit.sees_secrets_of(version.team) {
        return Err(visit.refusal("its team and the organiser"));
    }
    if version.kind != Kind::Upload {
        return Err(Refusal::missing("upload for this version"));
    }
    Ok(file(
        format!("version-{id}.zip"),
        "application/zip",
        visit.read(|db| db.parcel(&version.source))?,
    ))
}

/// The final's standings, for a spreadsheet.
#[utoipa::path(
    get, path = "/api/finals/{game}/standings.csv",
    responses((status = 200, content_type = "text/csv"), (status = "4XX", body = Problem)),
)]
pub async fn final_standings(visit: Visit, Path(game): Path<String>) -> Answer<Response> {
    let series = final_series(&visit, &game)?;
    let rows = visit.read(|db| db.final_standings(series))?;
    Ok(csv(format!("{game}-standings.csv"), rows))
}

/// The final's matches, with a row for each seat.
#[utoipa::path(
    get, path = "/api/finals/{game}/matches.csv",
    responses((status = 200, content_type = "text/csv"), (status = "4XX", body = Problem)),
)]
pub async fn final_matches(visit: Visit, Path(game): Path<String>) -> Answer<Response> {
    #[derive(Serialize)]
    struct Row {
        r#match: u64,
        seed: u64,
        seat: usize,
        name: String,
        rank: usize,
        score: u64,
        status: botyard_core::Status,
        errors: u32,
    }
    let series = final_series(&visit, &game)?;
    let rows = |Match { id, seed, players, .. }| {
        players.into_iter().map(move |it| Row {
            r#match: id,
            seed,
            seat: it.seat,
            name: it.name,
            rank: it.rank,
            score: it.score,
            status: it.status,
            errors: it.errors,
        })
    };
    let (mut matches, withdrawn) =
        visit.read(|db| Ok((db.matches_of_series(series, u32::MAX)?, db.withdrawn_versions()?)))?;
    matches.retain(|played| {
        played.players.iter().all(|it| !withdrawn.contains(&(it.version as usize)))
    });
    Ok(csv(format!("{game}-matches.csv"), matches.into_iter().rev().flat_map(rows)))
}
