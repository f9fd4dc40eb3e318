//! How an error is sent. It leaves a handler as JSON, and the pages turn it into a page.

use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api_error::ApiError;

/// What a handler returns.
pub type ApiResult<T> = Result<T, ApiError>;

// The JSON body of an error response.
#[derive(Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct ErrorBody {
    error: String,
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let body = Json(ErrorBody { error: self.message.clone() });
        (self.status, Extension(self), body).into_response()
    }
}
