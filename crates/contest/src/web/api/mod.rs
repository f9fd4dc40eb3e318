//! The JSON API. Its description is made from the same routes that answer.

mod entries;
mod results;
mod teams;

use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::{Json, Router};
use serde::Serialize;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

use super::{Shared, downloads};
use crate::upload;
pub use entries::{Details, Page};
pub use results::final_series;

#[derive(OpenApi)]
#[openapi(info(
    title = "Botyard contest",
    description = "Send a token as `Authorization: Bearer TOKEN`."
))]
struct Description;

#[derive(Serialize, ToSchema)]
pub struct Problem {
    pub error: String,
}

pub fn routes() -> Router<Shared> {
    let (router, mut description) = OpenApiRouter::with_openapi(Description::openapi())
        .routes(routes!(results::contest))
        .routes(routes!(results::ladder))
        .routes(routes!(results::final_result))
        .routes(routes!(downloads::final_standings))
        .routes(routes!(downloads::final_matches))
        .routes(routes!(results::played_match))
        .routes(routes!(downloads::replay))
        .routes(routes!(teams::list, teams::add))
        .routes(routes!(teams::team))
        .routes(routes!(teams::me))
        .routes(routes!(teams::new_token, teams::revoke))
        .routes(routes!(teams::set_withdrawn))
        .routes(routes!(entries::upload).layer(DefaultBodyLimit::max(upload::MAX_BYTES)))
        .routes(routes!(entries::enter_url))
        .routes(routes!(entries::version))
        .routes(routes!(entries::matches))
        .routes(routes!(downloads::code))
        .routes(routes!(entries::challenge))
        .routes(routes!(entries::challenge_result))
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", bearer);
    router.route("/api/openapi.json", get(Json(description)))
}
