//! A row of the standings, in the shape that the API promises.

use botyard_stats::Standing;
use serde::Serialize;
use utoipa::ToSchema;

use crate::store::VersionStanding;

// A `VersionStanding` with every column spelled out, which the OpenAPI document needs.
#[derive(Serialize, ToSchema)]
#[schema(as = Standing)]
pub struct StandingBody {
    pub name: String,
    #[schema(required = false)]
    pub rank: usize,
    /// Missing until it has played a map from every seat.
    pub rating: Option<f64>,
    /// With `high`, the 95% interval. On a ladder, one built-in bot's rating is fixed.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Matches from which it was removed.
    pub faults: u64,
    /// A built-in bot has none.
    pub team: Option<u64>,
    /// The version's id.
    pub version: u64,
    /// The version's number among its team's.
    pub number: u32,
}

impl StandingBody {
    pub fn all(standings: Vec<VersionStanding>) -> Vec<Self> {
        standings.into_iter().map(Self::from).collect()
    }
}

impl From<VersionStanding> for StandingBody {
    fn from(Standing { name, rank, rating, low, high, tally, details }: VersionStanding) -> Self {
        Self {
            name,
            rank,
            rating,
            low,
            high,
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            faults: tally.faults,
            team: details.team,
            version: details.version,
            number: details.number,
        }
    }
}
