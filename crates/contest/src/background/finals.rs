//! Beginning the finals once the deadline has passed.

use anyhow::Result;
use botyard_stats::pairing::round_robin;
use jiff::{SignedDuration, Timestamp};

use crate::config::GameConfig;
use crate::contest::Contest;
use crate::store::{Db, PairingKind, SeriesKind, Version, VersionStats};

/// How long after the deadline a final waits for a version that this server cannot check.
const WAIT_FOR_STALLED_CHECKS: SignedDuration = SignedDuration::from_hours(1);

/// Begins each final that has no check left to wait for, and says whether there was one.
pub fn begin_finals(contest: &Contest) -> Result<bool> {
    let mut has_begun_any = false;
    for game_config in &contest.config.games {
        if contest.store.read(|db| contest.final_of(db, game_config))?.is_some() {
            continue;
        }
        has_begun_any |= contest.store.write(|db| {
            if is_waiting_for_checks(contest, db, game_config.name())? {
                return Ok(false);
            }
            begin_final(contest, db, game_config)?;
            Ok(true)
        })?;
    }
    Ok(has_begun_any)
}

/// Whether a version that was entered in time may still pass its check and play in the final.
fn is_waiting_for_checks(contest: &Contest, db: Db, game_name: &str) -> Result<bool> {
    let playing = db.playing_versions(game_name)?;
    let is_replaced =
        |old: &Version| playing.iter().any(|new| new.team == old.team && new.id > old.id);
    let deadline = contest.config.deadline.unwrap_or_default();
    let is_wait_over = Timestamp::now().duration_since(deadline) > WAIT_FOR_STALLED_CHECKS;
    for version in db.unchecked_versions()? {
        let is_given_up = is_wait_over && contest.stalled_checks.contains(version.id);
        if version.game == game_name && !is_replaced(&version) && !is_given_up {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Adds all fixtures of a round robin of the teams' playing versions.
fn begin_final(contest: &Contest, db: Db, game_config: &GameConfig) -> Result<()> {
    let game_name = game_config.name();
    let series = db.add_series(game_name, SeriesKind::Final, contest.final_terms(game_config))?;
    let mut entrants = db.playing_versions(game_name)?;
    entrants.retain(|version| version.team.is_some());
    for entrant in &entrants {
        db.set_stats(series, entrant.id, &VersionStats::default())?;
    }
    let seats = game_config.seats.min(entrants.len()).max(2);
    let indices = Vec::from_iter(0..entrants.len());
    let tables = round_robin(&indices, seats);
    for _ in 0..contest.config.final_games {
        for table in &tables {
            let versions = Vec::from_iter(table.iter().map(|&index| entrants[index].id));
            db.add_pairing(game_name, PairingKind::Rated { series }, &versions)?;
        }
    }
    tracing::info!(game = game_name, entrants = entrants.len(), "the final begins");
    Ok(())
}
