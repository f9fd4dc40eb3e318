//! Serving the manual's pages, pictures and schemas.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use maud::html;

use super::files;
use super::markdown::Document;
use crate::api_error::ApiError;
use crate::web::caller::Caller;
use crate::web::error_response::ApiResult;
use crate::web::pages::layout::full_page;

pub async fn page(caller: Caller, Path(path): Path<String>) -> ApiResult<Response> {
    if let Some(bytes) = files::file(&format!("{path}.md")) {
        let document = Document::new(&[&String::from_utf8_lossy(bytes)]);
        return Ok(full_page(&caller, document.title(), document.render(html! {})).into_response());
    }
    if let Some(bytes) = files::file(&path) {
        let content_type = match path.rsplit('.').next() {
            Some("png") => "image/png",
            Some("json") => "application/json",
            _ => "text/plain; charset=utf-8",
        };
        let headers =
            [(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "max-age=3600")];
        return Ok((headers, bytes).into_response());
    }
    let in_folder = files::files_in(&path);
    if in_folder.is_empty() {
        return Err(ApiError::not_found("such page in the manual"));
    }
    let content = html! {
        h1 { (path) }
        section { ul { @for name in in_folder { li { a href={ "/manual/" (name) } { (name) } } } } }
    };
    Ok(full_page(&caller, &path, content).into_response())
}
