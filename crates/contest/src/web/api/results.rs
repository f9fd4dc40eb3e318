//! The contest, its ladders, finals and matches.

use axum::Json;
use axum::extract::Path;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::Problem;
use crate::Refusal;
use crate::store::{Match, Standing};
use crate::web::Answer;
use crate::web::visit::Visit;

#[derive(Serialize, ToSchema)]
pub struct About {
    name: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    deadline: Option<Timestamp>,
    games: Vec<Game>,
}

#[derive(Serialize, ToSchema)]
struct Game {
    name: &'static str,
    seats: usize,
    #[schema(value_type = Object)]
    settings: serde_json::Value,
}

#[derive(Serialize, ToSchema)]
pub struct Table {
    game: String,
    /// Those that the standings are made of.
    matches: u64,
    /// For a final, the matches that are still to come.
    #[serde(skip_serializing_if = "Option::is_none")]
    unplayed: Option<u64>,
    standings: Vec<Standing>,
}

/// The contest's games and its deadline.
#[utoipa::path(get, path = "/api/contest", responses((status = 200, body = About)))]
pub async fn contest(visit: Visit) -> Json<About> {
    let config = &visit.contest.config;
    let games = config.games.iter().map(|it| Game {
        name: it.name(),
        seats: it.seats,
        settings: it.settings.clone(),
    });
    Json(About { name: config.name.clone(), deadline: config.deadline, games: games.collect() })
}

/// Each team's playing version, and the built-in bots.
#[utoipa::path(
    get, path = "/api/ladders/{game}",
    responses((status = 200, body = Table), (status = "4XX", body = Problem)),
)]
pub async fn ladder(visit: Visit, Path(game): Path<String>) -> Answer<Json<Table>> {
    let series = visit.contest.ladder(visit.contest.game(&game)?);
    let (matches, standings) =
        visit.read(|db| Ok((db.rated_matches(series)?, db.ladder(series, &game)?)))?;
    Ok(Json(Table { game, matches, unplayed: None, standings }))
}

pub fn final_series(visit: &Visit, game: &str) -> Answer<u64> {
    let game = visit.contest.game(game)?;
    visit.read(|db| visit.contest.final_of(db, game))?.ok_or_else(|| Refusal::missing("final yet"))
}

/// The final, once the deadline has passed.
#[utoipa::path(
    get, path = "/api/finals/{game}",
    responses((status = 200, body = Table), (status = "4XX", body = Problem)),
)]
pub async fn final_result(visit: Visit, Path(game): Path<String>) -> Answer<Json<Table>> {
    let series = final_series(&visit, &game)?;
    visit.read(|db| {
        let (matches, unplayed) = (db.rated_matches(series)?, Some(db.matches_to_come(series)?));
        Ok(Json(Table { game, matches, unplayed, standings: db.final_standings(series)? }))
    })
}

/// One match's result.
#[utoipa::path(
    get, path = "/api/matches/{id}", security((), ("token" = [])),
    responses((status = 200, body = Match), (status = "4XX", body = Problem)),
)]
pub async fn played_match(visit: Visit, Path(id): Path<u64>) -> Answer<Json<Match>> {
    Ok(Json(visit.shown(visit.read(|db| db.played_match(id))?)))
}
