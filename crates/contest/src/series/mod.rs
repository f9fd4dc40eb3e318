//! Which series a game's matches count in. A series is a ladder or a final: matches that are rated
//! together because they were played on the same terms, meaning the same rules, seats and settings.

use botyard_core::{InputError, Level};
use botyard_stats::Estimate;
use jiff::Timestamp;
use serde_json::json;

use crate::config::GameConfig;
use crate::error::Result;
use crate::store::{Db, SeriesKind, Version, VersionKind, VersionStats};

/// The series of one game under the current configuration.
pub struct GameSeries {
    /// The id of the game's ladder.
    pub ladder: u64,
    /// The terms that the game's final has, or gets when it begins.
    pub final_terms: String,
}

impl GameSeries {
    /// Finds the ladder that has the configured terms, or starts one.
    pub fn open(db: Db, game_config: &GameConfig, deadline: Option<Timestamp>) -> Result<Self> {
        let game_name = game_config.name();
        db.set_built_in_bots(game_name, game_config.game.info.bots)?;
        let terms = ladder_terms(game_config);
        let ladder = match db.ladder_with_terms(game_name, &terms)? {
            Some(ladder) => ladder,
            None => db.add_series(game_name, SeriesKind::Ladder, &terms)?,
        };
        add_new_versions(db, ladder, game_name)?;
        let final_terms = json!({"deadline": deadline, "ladder": ladder}).to_string();
        // A final that is over stands, whatever has changed since.
        if let Some(begun) = db.final_at(game_name, deadline)?
            && begun.terms != final_terms
            && db.fixture_count_of_series(begun.id)? > 0
        {
            let cause = format!(
                "the final of {game_name} has begun with other settings or rules; \
                 go back to those, or move the deadline to start a new final"
            );
            return Err(InputError::new(cause).into());
        }
        Ok(Self { ladder, final_terms })
    }
}

/// The fixed rating of every version of a built-in bot, which anchors the scale.
pub fn anchor_rating(version: &Version) -> Option<f64> {
    if version.kind != VersionKind::BuiltIn {
        return None;
    }
    let rating = match version.source.parse().ok()? {
        Level::Idle => 500.0,
        Level::Random => 800.0,
        Level::Greedy => 1600.0,
        Level::Champion => 2400.0,
    };
    Some(rating)
}

/// The database compares terms as text, so their keys are sorted.
fn ladder_terms(game_config: &GameConfig) -> String {
    let mut terms = json!({
        "rules": game_config.game.rules.version(),
        "seats": game_config.seats,
        "settings": game_config.settings,
    });
    terms.sort_all_objects();
    terms.to_string()
}

/// Gives each playing version a row, so that a built-in bot has its rating before its first match.
fn add_new_versions(db: Db, ladder: u64, game_name: &str) -> Result<()> {
    for version in db.playing_versions(game_name)? {
        if !db.has_stats(ladder, version.id)? {
            let rating = anchor_rating(&version).map(Estimate::exactly);
            db.set_stats(ladder, version.id, &VersionStats { rating, ..VersionStats::default() })?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
