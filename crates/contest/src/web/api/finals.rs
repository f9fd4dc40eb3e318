//! The API for the finals, as JSON and for spreadsheets.

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::downloads::csv_attachment;
use crate::api_error::ApiError;
use crate::error::Result;
use crate::final_status::CurrentFinal;
use crate::store::{Db, Final, FinalState};
use crate::web::caller::Caller;
use crate::web::error_response::{ApiResult, ErrorBody};
use crate::web::standing_body::StandingBody;

/// The query string that chooses one of a game's finals.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FinalQuery {
    /// One from `/api/finals`. Without it, the final of the present deadline, or the latest one if
    /// there is no deadline.
    id: Option<u64>,
}

// A final that has begun, without its standings.
#[derive(Serialize, ToSchema)]
#[schema(as = Final)]
pub struct FinalSummary {
    id: u64,
    game: String,
    /// The deadline that it has followed.
    #[schema(value_type = Option<String>, format = DateTime)]
    deadline: Option<Timestamp>,
    state: FinalState,
    /// The matches that are still to come.
    unplayed: u64,
}

// A final with its standings.
#[derive(Serialize, ToSchema)]
#[schema(as = FinalTable)]
pub struct FinalStandings {
    #[serde(flatten)]
    summary: FinalSummary,
    /// Those that the standings are made of. A finished final with none had too few teams.
    matches: u64,
    /// Those of them that only repeat another, and so narrow no interval.
    repeats: u64,
    standings: Vec<StandingBody>,
}

/// A row of a CSV file. Only the rows of an unfinished final have a last column, which says so.
#[derive(Serialize)]
struct MarkedRow<'a, Row> {
    #[serde(flatten)]
    row: Row,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<&'a str>,
}

impl From<Final> for FinalSummary {
    fn from(begun: Final) -> Self {
        let state = begun.state();
        let Final { id, game, deadline, unplayed, .. } = begun;
        Self { id, game, deadline, state, unplayed }
    }
}

/// The finals that have begun, also those of earlier deadlines, the latest first.
#[utoipa::path(get, path = "/api/finals", responses((status = 200, body = [FinalSummary])))]
pub async fn finals(caller: Caller) -> ApiResult<Json<Vec<FinalSummary>>> {
    let finals = caller.read(|db| db.finals())?;
    Ok(Json(finals.into_iter().map(FinalSummary::from).collect()))
}

/// A final, once it has begun. Its standings are the result when its `state` is `finished`.
#[utoipa::path(
    get, path = "/api/finals/{game}", params(("game" = String, Path), FinalQuery),
    responses((status = 200, body = FinalStandings), (status = "4XX", body = ErrorBody)),
)]
pub async fn final_result(
    caller: Caller,
    Path(game_name): Path<String>,
    Query(query): Query<FinalQuery>,
) -> ApiResult<Json<FinalStandings>> {
    caller.read(|db| {
        let begun = find_final(&caller, db, &game_name, &query)?;
        Ok(Json(FinalStandings {
            matches: db.rated_matches(begun.id)?,
            repeats: db.repeated_matches(begun.id)?,
            standings: StandingBody::all(db.final_standings(begun.id)?),
            summary: begun.into(),
        }))
    })
}

/// The final's standings, for a spreadsheet. Until it is over, there is a column `unfinished`.
#[utoipa::path(
    get, path = "/api/finals/{game}/standings.csv", params(("game" = String, Path), FinalQuery),
    responses((status = 200, content_type = "text/csv"), (status = "4XX", body = ErrorBody)),
)]
pub async fn final_standings(
    caller: Caller,
    Path(game_name): Path<String>,
    Query(query): Query<FinalQuery>,
) -> ApiResult<Response> {
    caller.read(|db| {
        let begun = find_final(&caller, db, &game_name, &query)?;
        Ok(marked_csv(&begun, "standings", db.final_standings(begun.id)?))
    })
}

/// The final's matches, with a row for each seat. Until it is over, there is a column `unfinished`.
#[utoipa::path(
    get, path = "/api/finals/{game}/matches.csv", params(("game" = String, Path), FinalQuery),
    responses((status = 200, content_type = "text/csv"), (status = "4XX", body = ErrorBody)),
)]
pub async fn final_matches(
    caller: Caller,
    Path(game_name): Path<String>,
    Query(query): Query<FinalQuery>,
) -> ApiResult<Response> {
    caller.read(|db| {
        let begun = find_final(&caller, db, &game_name, &query)?;
        Ok(marked_csv(&begun, "matches", db.final_seats(begun.id)?))
    })
}

/// The final that a request asks for. A script that waits for a deadline's final must never get
/// an earlier one in its place.
fn find_final(caller: &Caller, db: Db, game_name: &str, query: &FinalQuery) -> Result<Final> {
    if let Some(id) = query.id {
        let begun = db.final_with_id(id)?;
        if begun.game != game_name {
            return Err(ApiError::not_found(format!("final {id} of this game")).into());
        }
        return Ok(begun);
    }
    let contest = &caller.contest;
    let latest = db.finals()?.into_iter().find(|begun| begun.game == game_name);
    let message = match (CurrentFinal::read(contest, db, contest.game(game_name)?)?, latest) {
        (CurrentFinal::Begun(begun), _) => return Ok(begun),
        (CurrentFinal::NotDue, Some(latest)) if contest.deadline.get().is_none() => {
            return Ok(latest);
        }
        (CurrentFinal::NotDue, Some(latest)) => {
            format!("there is no final yet; for that of an earlier deadline, add ?id={}", latest.id)
        }
        (CurrentFinal::NotDue, None) => "there is no final yet".to_owned(),
        (CurrentFinal::Waiting { .. }, _) => {
            "there is no final yet; it begins when the last uploads have been checked".to_owned()
        }
    };
    Err(ApiError::new(StatusCode::NOT_FOUND, message).into())
}

fn marked_csv(begun: &Final, contents: &str, rows: Vec<impl Serialize>) -> Response {
    let warning = match begun.state() {
        FinalState::Finished => None,
        FinalState::GivenUp => Some("given up".to_owned()),
        _ => Some(format!("matches still to play: {}", begun.unplayed)),
    };
    let unfinished = warning.as_deref();
    let rows = Vec::from_iter(rows.into_iter().map(|row| MarkedRow { row, unfinished }));
    let suffix = if unfinished.is_some() { "-unfinished" } else { "" };
    csv_attachment(&format!("{}-{contents}{suffix}.csv", begun.game), rows)
}
