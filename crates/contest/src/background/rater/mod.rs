//! Fitting ratings in the background, so that a page only has to read them.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use botyard_stats::{Play, RatedMatch, RatingSamples, SeatResult};

use super::sleep::sleep_unless_stopped;
use crate::contest::{Contest, CurrentSeries};
use crate::error::Result;
use crate::series::origin_of_ladder;
use crate::store::{Db, RatedSeat, SeriesKind, VersionStats};

const MATCHES_PER_READ: u64 = 20_000;
const SHORTEST_PAUSE: Duration = Duration::from_millis(300);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Reads the matches as they are recorded, and keeps the standings up to date.
#[derive(Default)]
pub struct Rater {
    /// The id of the latest match that is in the totals.
    latest_match: u64,
    totals_by_series: HashMap<u64, SeriesTotals>,
    /// The versions of withdrawn teams, whose matches count in no final.
    withdrawn_versions: Vec<u64>,
}

/// What the matches of one ladder or final add up to.
#[derive(Default)]
struct SeriesTotals {
    is_final: bool,
    /// Whether these totals have been written to the standings at least once.
    is_published: bool,
    matches: u64,
    samples: RatingSamples,
    stats_by_version: BTreeMap<u64, VersionStats>,
}

impl Rater {
    /// Updates the standings, and then pauses.
    pub fn step(&mut self, contest: &Contest) -> Result<()> {
        let began = Instant::now();
        self.update_standings(contest)?;
        // A large ladder is fitted less often, so that rating takes a tenth of a core.
        let pause = Duration::clamp(9 * began.elapsed(), SHORTEST_PAUSE, LONGEST_PAUSE);
        sleep_unless_stopped(&contest.stop, pause);
        Ok(())
    }

    /// Adds the new matches to the totals, and publishes each series that has changed.
    pub fn update_standings(&mut self, contest: &Contest) -> Result<()> {
        // One transaction, so that no match up to `latest_match` is of a final that is not listed.
        let (current_series, latest_match) = contest.store.read(|db| {
            let current_series = contest.rated_series(db)?;
            self.prepare_totals(db, &current_series)?;
            Ok((current_series, db.latest_match()?))
        })?;
        while self.latest_match < latest_match {
            if contest.stop.is_cancelled() {
                return Ok(());
            }
            let up_to = latest_match.min(self.latest_match + MATCHES_PER_READ);
            contest.store.read(|db| self.add_matches(db, up_to))?;
        }
        for series in &current_series {
            let totals = self.totals_by_series.get_mut(&series.id).expect("it was prepared");
            let has_grown = contest.store.read(|db| db.rated_matches(series.id))? != totals.matches;
            // A withdrawal or a new Botyard changes the standings, but not the number of matches.
            if has_grown || !totals.is_published {
                totals.publish(contest, series, &self.withdrawn_versions)?;
            }
        }
        Ok(())
    }

    /// Makes totals for each series. All start again when a team is withdrawn or readmitted.
    fn prepare_totals(&mut self, db: Db, current_series: &[CurrentSeries]) -> Result<()> {
        let withdrawn_versions = db.withdrawn_versions()?;
        if withdrawn_versions != self.withdrawn_versions {
            *self = Self { withdrawn_versions, ..Self::default() };
        }
        for series in current_series {
            if let Entry::Vacant(entry) = self.totals_by_series.entry(series.id) {
                entry.insert(SeriesTotals::new(db, series)?);
            }
        }
        Ok(())
    }

    fn add_matches(&mut self, db: Db, up_to: u64) -> Result<()> {
        let all_seats = db.rated_seats(self.latest_match, up_to)?;
        for seats in all_seats.chunk_by(|one, next| one.match_id == next.match_id) {
            if let Some(totals) = self.totals_by_series.get_mut(&seats[0].series) {
                totals.add_match(seats, &self.withdrawn_versions);
            }
        }
        self.latest_match = up_to;
        Ok(())
    }
}

impl SeriesTotals {
    fn new(db: Db, series: &CurrentSeries) -> Result<Self> {
        let samples = match series.kind {
            SeriesKind::Ladder => RatingSamples::default(),
            SeriesKind::Final if db.is_of_first_release(series.id)? => {
                RatingSamples::of_first_release()
            }
            SeriesKind::Final => RatingSamples::on_shared_maps(),
        };
        Ok(Self { is_final: series.kind == SeriesKind::Final, samples, ..Self::default() })
    }

    fn add_match(&mut self, seats: &[RatedSeat], withdrawn_versions: &[u64]) {
        self.matches += 1;
        if self.is_final && seats.iter().any(|seat| withdrawn_versions.contains(&seat.version)) {
            // A bot whose only opponents are withdrawn must lose its old stats too.
            for seat in seats {
                self.stats_by_version.entry(seat.version).or_default();
            }
            return;
        }
        let ranks = Vec::from_iter(seats.iter().map(|seat| seat.rank));
        for seat in seats {
            let stats = self.stats_by_version.entry(seat.version).or_default();
            let is_fault = seat.status.is_fault();
            let result = SeatResult { rank: seat.rank, is_fault, ..SeatResult::default() };
            stats.tally.add(result, &ranks);
        }
        let bots = seats.iter().map(|seat| seat.version as usize).collect();
        let play = seats[0].digest.as_deref().map(Play::with_digest);
        self.samples.add_match(seats[0].seed, RatedMatch { bots, ranks, play });
    }

    /// Fits the ratings, and writes the standings. A final has no origin and no history.
    fn publish(
        &mut self,
        contest: &Contest,
        series: &CurrentSeries,
        withdrawn_versions: &[u64],
    ) -> Result<()> {
        let mut built_in = Vec::new();
        let mut playing = Vec::new();
        if series.kind == SeriesKind::Ladder {
            built_in = contest.store.read(|db| db.built_in_versions(series.game_name))?;
            playing = contest.store.read(|db| db.playing_versions(series.game_name))?;
        }
        let ratings = match origin_of_ladder(&built_in, &self.samples) {
            Some(origin) => self.samples.ratings_from(origin),
            None => self.samples.ratings(),
        };
        // A built-in bot that has not played may be the origin, or have a rating to lose.
        for version in &built_in {
            self.stats_by_version.entry(version.id).or_default();
        }
        contest.store.write(|db| {
            // The next step starts again, and these totals must not pass for the result until then.
            if db.withdrawn_versions()? != withdrawn_versions {
                return Ok(());
            }
            for (&version, stats) in &self.stats_by_version {
                let rating = ratings.get(&(version as usize)).copied();
                db.set_stats(series.id, version, &VersionStats { rating, ..*stats })?;
            }
            for version in playing.iter().filter(|version| version.team.is_some()) {
                if let Some(&rating) = ratings.get(&(version.id as usize)) {
                    let matches = self.stats_by_version[&version.id].tally.matches();
                    db.add_rating_point(series.id, version.id, matches, rating)?;
                }
            }
            db.set_repeated_matches(series.id, self.samples.repeats())?;
            db.set_rated_matches(series.id, self.matches)
        })?;
        self.is_published = true;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
