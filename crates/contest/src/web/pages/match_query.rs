//! The query string of the list of matches, and the filter that it stands for.

use axum::extract::Query;
use axum::http::Uri;
use botyard_core::{InputError, Level};
use itertools::Itertools;
use serde::Deserialize;

use crate::contest::Contest;
use crate::error::Result;
use crate::store::{Db, MatchFilter, MatchKind, Outcome, Version};

/// What the filter's form sends.
#[derive(Deserialize)]
pub struct MatchQuery {
    pub game: Option<String>,
    /// A team's id, or a built-in bot's name. So is `opponent`.
    pub team: Option<String>,
    pub opponent: Option<String>,
    pub version: Option<u64>,
    pub outcome: Option<Outcome>,
    pub kind: Option<MatchKind>,
    /// The id of one final.
    #[serde(rename = "final")]
    pub final_id: Option<u64>,
    #[serde(default)]
    pub faults: bool,
    /// Only matches with a lower id.
    pub before: Option<u64>,
    /// All conditions that were given, as a query string without `before`.
    #[serde(skip)]
    conditions: String,
}

impl MatchQuery {
    pub fn parse(uri: &Uri) -> Result<Self, InputError> {
        // A form also sends the fields in which nothing is chosen.
        let pairs = uri.query().unwrap_or_default().split('&');
        let mut pairs = Vec::from_iter(pairs.filter(|pair| !pair.ends_with('=')));
        let cleaned = format!("/?{}", pairs.join("&")).parse().map_err(InputError::new)?;
        let Query(query) = Query::<Self>::try_from_uri(&cleaned).map_err(|rejection| {
            let text = rejection.body_text();
            let cause = text.split_once(": ").map_or(text.as_str(), |(_, cause)| cause);
            InputError::new(format!("the filter cannot be read: {cause}"))
        })?;
        pairs.retain(|pair| !pair.starts_with("before="));
        Ok(Self { conditions: pairs.join("&"), ..query })
    }

    /// The path of the page with the same conditions that starts below another match.
    pub fn path(&self, before: Option<u64>) -> String {
        let start = before.map(|id| format!("before={id}")).unwrap_or_default();
        let pairs =
            [&self.conditions, &start].into_iter().filter(|text| !text.is_empty()).join("&");
        format!("/matches?{pairs}")
    }

    /// Names the team of a version that is given alone. A version of another team or game is
    /// dropped: it is still chosen in the form when one of those has just been changed.
    pub fn settle_version(&mut self, db: Db) -> Result<()> {
        let Some(id) = self.version else { return Ok(()) };
        let version = db.version(id)?;
        let owner = owner_of(&version);
        let is_of_team = *self.team.get_or_insert_with(|| owner.clone()) == owner;
        let is_of_game = self.game.as_ref().is_none_or(|game| *game == version.game);
        if !is_of_team || !is_of_game {
            self.version = None;
        }
        Ok(())
    }

    pub fn filter(&self, contest: &Contest, db: Db) -> Result<MatchFilter> {
        if let Some(game_name) = &self.game {
            contest.config.registry.find(game_name)?;
        }
        let versions_of = |owner: &Option<String>| owner.as_ref().map(|key| version_ids(db, key));
        let side = match self.version {
            Some(version) => Some(vec![version]),
            None => versions_of(&self.team).transpose()?,
        };
        Ok(MatchFilter {
            game: self.game.clone(),
            kind: self.kind,
            series: self.final_id.map(|id| db.final_with_id(id)).transpose()?.map(|found| found.id),
            opponents: versions_of(&self.opponent).transpose()?,
            outcome: if side.is_some() { self.outcome } else { None },
            side,
            has_faults: self.faults,
        })
    }
}

/// How a query names the team or the built-in bot that a version belongs to.
fn owner_of(version: &Version) -> String {
    version.team.map_or_else(|| version.name.clone(), |team| team.to_string())
}

/// The ids of all versions of a team or a built-in bot, as a query names it.
fn version_ids(db: Db, owner: &str) -> Result<Vec<u64>> {
    match (owner.parse::<u64>(), owner.parse::<Level>()) {
        (Ok(team), _) => db.version_ids(Some(db.team(team)?.id), None),
        (_, Ok(level)) => db.version_ids(None, Some(level.name())),
        _ => {
            Err(InputError::new("a team is named by its number, and a built-in bot by its name")
                .into())
        }
    }
}
