//! The API for moving the deadline.

use axum::Json;
use axum::http::StatusCode;

use crate::config::parse_time;
use crate::web::caller::ByOrganiser;
use crate::web::error_response::{ApiResult, ErrorBody};

/// For the organiser: set the deadline, or remove it with null. An unfinished final is given up.
#[utoipa::path(
    put, path = "/api/deadline", security(("token" = [])),
    request_body(
        content = Option<String>, content_type = "application/json",
        example = json!("2030-06-30T18:00:00+02:00"),
    ),
    responses((status = 204), (status = "4XX", body = ErrorBody)),
)]
pub async fn set_deadline(
    ByOrganiser(caller): ByOrganiser,
    Json(deadline): Json<Option<String>>,
) -> ApiResult<StatusCode> {
    caller.contest.move_deadline(deadline.as_deref().map(parse_time).transpose()?)?;
    Ok(StatusCode::NO_CONTENT)
}
