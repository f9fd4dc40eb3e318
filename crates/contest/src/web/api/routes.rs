//! The list of the API's routes.

use std::sync::Arc;

use axum::routing::get;
use axum::{Json, Router};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{challenges, deadline, downloads, finals, results, teams, versions};
use crate::contest::Contest;

/// The head of the OpenAPI document.
#[derive(OpenApi)]
#[openapi(info(
    title = "Botyard contest",
    description = "Send a token as `Authorization: Bearer TOKEN`."
))]
struct ApiInfo;

pub fn router() -> Router<Arc<Contest>> {
    let (router, mut document) = OpenApiRouter::with_openapi(ApiInfo::openapi())
        .routes(routes!(results::contest))
        .routes(routes!(deadline::set_deadline))
        .routes(routes!(results::ladder))
        .routes(routes!(finals::finals))
        .routes(routes!(finals::final_result))
        .routes(routes!(finals::final_standings))
        .routes(routes!(finals::final_matches))
        .routes(routes!(results::played_match))
        .routes(routes!(downloads::replay))
        .routes(routes!(teams::list, teams::add))
        .routes(routes!(teams::team))
        .routes(routes!(teams::me))
        .routes(routes!(teams::new_token, teams::revoke))
        .routes(routes!(teams::set_withdrawn))
        .routes(routes!(teams::rename))
        .routes(routes!(versions::upload))
        .routes(routes!(versions::enter_url))
        .routes(routes!(versions::version))
        .routes(routes!(versions::play))
        .routes(routes!(versions::matches))
        .routes(routes!(downloads::code))
        .routes(routes!(challenges::challenge))
        .routes(routes!(challenges::challenge_result))
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    router.route("/api/openapi.json", get(Json(document)))
}
