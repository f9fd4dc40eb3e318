//! Fitting ratings in the background, so that a page only has to read them.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use anyhow::Result;
use botyard_stats::{Estimate, RatingSamples, SeatResult};

use super::rest;
use crate::config::GameConfig;
use crate::contest::{Contest, anchor};
use crate::store::{Db, Figures, Version};

const MATCHES_AT_ONCE: u64 = 20_000;

#[derive(Default)]
pub struct Rater {
    latest_match: u64,
    series: HashMap<u64, Ledger>,
    /// Their matches count in no final.
    withdrawn: Vec<usize>,
}

#[derive(Default)]
struct Ledger {
    is_final: bool,
    is_published: bool,
    evidence: RatingSamples,
    matches: u64,
    versions: BTreeMap<usize, Figures>,
}

impl Rater {
    pub fn step(&mut self, contest: &Contest) -> Result<()> {
        let began = Instant::now();
        let look = |db: Db| {
            Ok((contest.current_series(db)?, db.latest_match()?, db.withdrawn_versions()?))
        };
        let (current, latest, withdrawn) = contest.store.read(look)?;
        if withdrawn != self.withdrawn {
            *self = Self { withdrawn, ..Self::default() };
        }
        for (series, ladder_of) in &current {
            self.series.entry(*series).or_default().is_final = ladder_of.is_none();
        }
        while self.latest_match < latest && !contest.stop.is_cancelled() {
            contest
                .store
                .read(|db| self.read_up_to(db, latest.min(self.latest_match + MATCHES_AT_ONCE)))?;
        }
        for (series, ladder_of) in current.into_iter().filter(|_| self.latest_match == latest) {
            let ledger = self.series.get_mut(&series).expect("it was added above");
            let has_grown = contest.store.read(|db| db.rated_matches(series))? != ledger.matches;
            if has_grown || ledger.is_final && !ledger.is_published {
                let playing =
                    |game: &GameConfig| contest.store.read(|db| db.playing_versions(game.name()));
                ledger.publish(contest, series, &ladder_of.map_or(Ok(Vec::new()), playing)?)?;
                ledger.is_published = true;
            }
        }
        // A large ladder is fitted less often, so that it takes a tenth of a core.
        rest(
            &contest.stop,
            (9 * began.elapsed()).clamp(Duration::from_millis(300), Duration::from_secs(60)),
        );
        Ok(())
    }

    fn read_up_to(&mut self, db: Db, up_to: u64) -> Result<()> {
        for seats in db.rated_seats(self.latest_match, up_to)?.chunk_by(|a, b| a.number == b.number)
        {
            let Some(ledger) = self.series.get_mut(&seats[0].series) else { continue };
            ledger.matches += 1;
            if ledger.is_final && seats.iter().any(|seat| self.withdrawn.contains(&seat.version)) {
                // A bot whose only opponents are withdrawn must lose its old figures too.
                seats.iter().for_each(|seat| _ = ledger.versions.entry(seat.version).or_default());
                continue;
            }
            let ranks = Vec::from_iter(seats.iter().map(|seat| seat.rank));
            for seat in seats {
                let figures = ledger.versions.entry(seat.version).or_default();
                let is_fault = seat.status.is_fault();
                let own = SeatResult { rank: seat.rank, is_fault, ..SeatResult::default() };
                figures.tally.add(own, &ranks);
            }
            ledger
                .evidence
                .add_match(seats[0].pairing, seats.iter().map(|it| (it.version, it.rank)));
        }
        self.latest_match = up_to;
        Ok(())
    }
}

impl Ledger {
    /// `playing` are a ladder's versions of the moment. A final has no anchors and no history.
    fn publish(&self, contest: &Contest, series: u64, playing: &[Version]) -> Result<()> {
        let anchors =
            Vec::from_iter(playing.iter().filter_map(|it| Some((it.id as usize, anchor(it)?))));
        let mut ratings = self.evidence.ratings(&anchors);
        ratings
            .extend(anchors.iter().map(|&(version, rating)| (version, Estimate::exactly(rating))));
        contest.store.write(|db| {
            for (&version, figures) in &self.versions {
                let rating = ratings.get(&version).copied();
                db.set_figures(series, version as u64, &Figures { rating, ..*figures })?;
            }
            for id in playing.iter().filter(|it| it.team.is_some()).map(|it| it.id) {
                if let Some(&rating) = ratings.get(&(id as usize)) {
                    db.add_point(
                        series,
                        id,
                        self.versions[&(id as usize)].tally.matches(),
                        rating,
                    )?;
                }
            }
            db.set_rated_matches(series, self.matches)
        })
    }
}
