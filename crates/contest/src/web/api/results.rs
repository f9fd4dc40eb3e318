//! The API for the contest, its ladders, its finals and its matches.

use axum::Json;
use axum::extract::Path;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::api_error::ApiError;
use crate::store::Match;
use crate::web::caller::Caller;
use crate::web::error_response::{ApiResult, ErrorBody};
use crate::web::standing_body::StandingBody;

// The public part of the contest's configuration.
#[derive(Serialize, ToSchema)]
#[schema(as = About)]
pub struct ContestSummary {
    name: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    deadline: Option<Timestamp>,
    games: Vec<GameSummary>,
}

// The public part of one game's configuration.
#[derive(Serialize, ToSchema)]
#[schema(as = Game)]
struct GameSummary {
    name: &'static str,
    seats: usize,
    #[schema(value_type = Object)]
    settings: serde_json::Value,
}

// The standings of a ladder or a final.
#[derive(Serialize, ToSchema)]
#[schema(as = Table)]
pub struct SeriesStandings {
    game: String,
    /// Those that the standings are made of.
    matches: u64,
    /// Those of them that only repeat another, and so narrow no interval.
    repeats: u64,
    /// For a final, the matches that are still to come.
    #[serde(skip_serializing_if = "Option::is_none")]
    unplayed: Option<u64>,
    standings: Vec<StandingBody>,
}

/// The contest's games and its deadline.
#[utoipa::path(get, path = "/api/contest", responses((status = 200, body = ContestSummary)))]
pub async fn contest(caller: Caller) -> Json<ContestSummary> {
    let config = &caller.contest.config;
    let games = Vec::from_iter(config.games.iter().map(|game_config| GameSummary {
        name: game_config.name(),
        seats: game_config.seats,
        settings: game_config.settings.clone(),
    }));
    let deadline = caller.contest.deadline.get();
    Json(ContestSummary { name: config.name.clone(), deadline, games })
}

/// Each team's playing version, and the built-in bots.
#[utoipa::path(
    get, path = "/api/ladders/{game}", params(("game" = String, Path)),
    responses((status = 200, body = SeriesStandings), (status = "4XX", body = ErrorBody)),
)]
pub async fn ladder(
    caller: Caller,
    Path(game_name): Path<String>,
) -> ApiResult<Json<SeriesStandings>> {
    let game_config = caller.contest.game(&game_name)?;
    let series = caller.contest.ladder_of(game_config);
    caller.read(|db| {
        let matches = db.rated_matches(series)?;
        let repeats = db.repeated_matches(series)?;
        let standings = StandingBody::all(db.ladder_standings(series, &game_name)?);
        Ok(Json(SeriesStandings { game: game_name, matches, repeats, unplayed: None, standings }))
    })
}

/// The id of a game's final, or the error for one that has not begun.
pub fn find_final(caller: &Caller, game_name: &str) -> ApiResult<u64> {
    let game_config = caller.contest.game(game_name)?;
    let series = caller.read(|db| caller.contest.final_of(db, game_config))?;
    series.ok_or_else(|| ApiError::not_found("final yet"))
}

/// The final, once the deadline has passed.
#[utoipa::path(
    get, path = "/api/finals/{game}", params(("game" = String, Path)),
    responses((status = 200, body = SeriesStandings), (status = "4XX", body = ErrorBody)),
)]
pub async fn final_result(
    caller: Caller,
    Path(game_name): Path<String>,
) -> ApiResult<Json<SeriesStandings>> {
    let series = find_final(&caller, &game_name)?;
    caller.read(|db| {
        Ok(Json(SeriesStandings {
            game: game_name,
            matches: db.rated_matches(series)?,
            repeats: db.repeated_matches(series)?,
            unplayed: Some(db.unrated_matches(series)?),
            standings: StandingBody::all(db.final_standings(series)?),
        }))
    })
}

/// One match's result.
#[utoipa::path(
    get, path = "/api/matches/{id}", security((), ("token" = [])),
    responses((status = 200, body = Match), (status = "4XX", body = ErrorBody)),
)]
pub async fn played_match(caller: Caller, Path(id): Path<u64>) -> ApiResult<Json<Match>> {
    let played = caller.read(|db| db.played_match(id))?;
    Ok(Json(caller.redact(played)))
}
