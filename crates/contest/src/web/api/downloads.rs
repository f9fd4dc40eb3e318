//! The parts of the API that give files.

use axum::Extension;
use axum::extract::Path;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use botyard_results::spreadsheet;
use serde::Serialize;

use crate::api_error::ApiError;
use crate::store::VersionKind;
use crate::web::caller::Caller;
use crate::web::error_response::{ApiResult, ErrorBody};
use crate::web::viewer::ContestMatches;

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
    responses(
        (status = 200, content_type = "application/zip"),
        (status = 410, body = ErrorBody, description = "It was pruned"),
        (status = "4XX", body = ErrorBody),
    ),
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

pub fn csv_attachment(file_name: &str, rows: Vec<impl Serialize>) -> Response {
    let mut bytes = Vec::new();
    spreadsheet::write(&mut bytes, rows).expect("memory can be written to");
    attachment(file_name, "text/csv; charset=utf-8", bytes)
}

pub fn attachment(file_name: &str, content_type: &str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    let headers =
        [(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)];
    (headers, body).into_response()
}
