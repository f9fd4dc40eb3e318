//! The API for the contest, its ladders and its matches.

use axum::Json;
use axum::extract::Path;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::final_status::CurrentFinal;
use crate::store::{FinalState, Match};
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
    /// How far the final of the present deadline has come. It is null while uploads are open.
    final_state: Option<FinalState>,
}

// The standings of a ladder.
#[derive(Serialize, ToSchema)]
#[schema(as = Table)]
pub struct SeriesStandings {
    game: String,
    /// Those that the standings are made of.
    matches: u64,
    /// Those of them that only repeat another, and so narrow no interval.
    repeats: u64,
    standings: Vec<StandingBody>,
}

/// The contest's games and its deadline.
#[utoipa::path(get, path = "/api/contest", responses((status = 200, body = ContestSummary)))]
pub async fn contest(caller: Caller) -> ApiResult<Json<ContestSummary>> {
    let contest = &caller.contest;
    let mut games = Vec::new();
    for game_config in &contest.config.games {
        games.push(GameSummary {
            name: game_config.name(),
            seats: game_config.seats,
            settings: game_config.settings.clone(),
            final_state: caller.read(|db| CurrentFinal::read(contest, db, game_config))?.state(),
        });
    }
    let name = contest.config.name.clone();
    Ok(Json(ContestSummary { name, deadline: contest.deadline.get(), games }))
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
        Ok(Json(SeriesStandings { game: game_name, matches, repeats, standings }))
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
