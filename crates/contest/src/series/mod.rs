//! Which series a game's matches count in. A series is a ladder or a final: matches that are rated
//! together because they were played on the same terms, meaning the same rules, seats and settings.

use botyard_core::{InputError, Level};
use botyard_stats::{Origin, RatingSamples};
use jiff::Timestamp;
use serde_json::json;

use crate::config::GameConfig;
use crate::error::Result;
use crate::store::{Db, SeriesKind, Version};

const ORIGIN_RATING: f64 = 1600.0;

/// The series of one game under the current configuration.
pub struct GameSeries {
    /// The id of the game's ladder.
    pub ladder: u64,
    /// The version of the rules that its matches are played under.
    pub rules_version: u32,
}

impl GameSeries {
    /// Finds the ladder that has the configured terms, or starts one.
    pub fn open(db: Db, game_config: &GameConfig, deadline: Option<Timestamp>) -> Result<Self> {
        let game_name = game_config.name();
        db.set_built_in_bots(game_name, game_config.game.info.bots)?;
        let rules_version = rules_version(db, game_config, deadline)?;
        let terms = ladder_terms(game_config, rules_version);
        let ladder = match db.ladder_with_terms(game_name, &terms)? {
            Some(ladder) => ladder,
            None => db.add_series(game_name, SeriesKind::Ladder, &terms)?,
        };
        let series = Self { ladder, rules_version };
        // A final that is over stands, whatever has changed since.
        if let Some(begun) = db.final_at(game_name, deadline)?
            && begun.terms != series.final_terms(deadline)
            && db.fixture_count_of_series(begun.id)? > 0
        {
            let cause = format!(
                "the final of {game_name} has begun with other settings or rules; \
                 go back to those, or move the deadline to start a new final"
            );
            return Err(InputError::new(cause).into());
        }
        Ok(series)
    }

    /// The terms that the game's final for this deadline has, or gets when it begins.
    pub fn final_terms(&self, deadline: Option<Timestamp>) -> String {
        json!({"deadline": deadline, "ladder": self.ladder}).to_string()
    }
}

/// The one fixed rating of a ladder: that of `greedy`, which teams' bots both beat and lose to.
/// The first version of it that was rated there keeps this role when it is retired, so a new
/// version is measured like any other bot. `built_in` is all built-in versions, the oldest first.
pub fn origin_of_ladder(built_in: &[Version], samples: &RatingSamples) -> Option<Origin> {
    let levels = [Level::Greedy, Level::Random, Level::Champion, Level::Idle];
    let can_be_origin =
        |version: &&Version| !version.is_retired || samples.has_rated(version.id as usize);
    let first_of = |level: Level| {
        let mut versions = built_in.iter().filter(|version| version.source == level.name());
        versions.find(can_be_origin)
    };
    let version = levels.into_iter().find_map(first_of)?;
    Some(Origin { bot: version.id as usize, rating: ORIGIN_RATING })
}

/// The latest version of the rules, unless the contest has closed under an earlier one. It then
/// keeps its ladder, which nobody could fill again, and its final is played as its teams expected.
fn rules_version(db: Db, game_config: &GameConfig, deadline: Option<Timestamp>) -> Result<u32> {
    let latest = game_config.game.rules.version();
    if deadline.is_some_and(|deadline| deadline <= Timestamp::now()) {
        for version in (1..=latest).rev() {
            let terms = ladder_terms(game_config, version);
            if db.ladder_with_terms(game_config.name(), &terms)?.is_some() {
                return Ok(version);
            }
        }
    }
    Ok(latest)
}

/// The database compares terms as text, so their keys are sorted.
fn ladder_terms(game_config: &GameConfig, rules_version: u32) -> String {
    let mut terms = json!({
        "rules": rules_version,
        "seats": game_config.seats,
        "settings": game_config.settings,
    });
    terms.sort_all_objects();
    terms.to_string()
}

#[cfg(test)]
mod tests;
