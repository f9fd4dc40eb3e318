//! What the API and a version's page both show of that version.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::caller::Caller;
use super::error_response::ApiResult;
use super::standing_body::StandingBody;
use crate::store::{RatingPoint, Version, VersionKind};

// A version with its rating, and with its secrets if the caller may see them.
#[derive(Serialize, ToSchema)]
#[schema(as = Details)]
pub struct VersionDetails {
    #[serde(flatten)]
    pub version: Version,
    /// The number of the version that plays this game for its team now, if one does.
    pub playing_number: Option<u32>,
    /// Whether the organiser has withdrawn its team.
    pub is_withdrawn: bool,
    /// Of its build and its check. Like `url`, it is only for its team and the organiser.
    pub output: Option<String>,
    pub url: Option<String>,
    pub standing: Option<StandingBody>,
    pub history: Vec<RatingPoint>,
}

/// The query string that chooses a page of a version's matches.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// Only matches with a lower id.
    pub before: Option<u64>,
}

impl VersionDetails {
    pub fn read(caller: &Caller, id: u64) -> ApiResult<Self> {
        caller.read(|db| {
            let version = db.version(id)?;
            let mut details = Self {
                version,
                playing_number: None,
                is_withdrawn: false,
                output: None,
                url: None,
                standing: None,
                history: Vec::new(),
            };
            if let Some(team) = details.version.team {
                let playing = db.playing_version(&details.version.game, team)?;
                details.playing_number = playing.map(|playing| playing.number);
                details.is_withdrawn = db.team(team)?.is_withdrawn;
            }
            // The organiser may have taken the version's game out of the contest.
            if let Ok(game_config) = caller.contest.game(&details.version.game) {
                let ladder = caller.contest.ladder_of(game_config);
                details.standing = db.standing_of_version(ladder, id)?.map(StandingBody::from);
                details.history = db.history_of_version(ladder, id)?;
            }
            if caller.may_see_secrets_of(details.version.team) {
                details.output = Some(db.check_output(id)?);
                if details.version.kind == VersionKind::Url {
                    details.url = Some(details.version.source.clone());
                }
            }
            Ok(details)
        })
    }
}
