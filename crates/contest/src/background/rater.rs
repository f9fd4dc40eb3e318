//! Fitting ratings in the background, so that a page only has to read them.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use botyard_stats::{Estimate, RatingSamples, SeatResult};

use super::sleep::sleep_unless_stopped;
use crate::contest::{Contest, CurrentSeries};
use crate::error::Result;
use crate::series::anchor_rating;
use crate::store::{Db, RatedSeat, SeriesKind, Version, VersionStats};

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
            let current_series = contest.current_series(db)?;
            self.prepare_totals(&current_series, db.withdrawn_versions()?);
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
            // A withdrawal changes a final's standings, but not its number of matches.
            if has_grown || (totals.is_final && !totals.is_published) {
                totals.publish(contest, series)?;
            }
        }
        Ok(())
    }

    /// Makes totals for each series. All start again when a team is withdrawn or readmitted.
    fn prepare_totals(&mut self, current_series: &[CurrentSeries], withdrawn_versions: Vec<u64>) {
        if withdrawn_versions != self.withdrawn_versions {
            *self = Self { withdrawn_versions, ..Self::default() };
        }
        for series in current_series {
            let totals = self.totals_by_series.entry(series.id).or_default();
            totals.is_final = series.kind == SeriesKind::Final;
        }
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
        let placings = seats.iter().map(|seat| (seat.version as usize, seat.rank));
        self.samples.add_match(seats[0].pairing, placings);
    }

    /// Fits the ratings, and writes the standings. A final has no anchors and no history.
    fn publish(&mut self, contest: &Contest, series: &CurrentSeries) -> Result<()> {
        let mut built_in = Vec::new();
        let mut playing = Vec::new();
        if series.kind == SeriesKind::Ladder {
            // Retired versions stay anchors, or the matches against them would lose their scale.
            built_in = contest.store.read(|db| db.built_in_versions(series.game_name))?;
            playing = contest.store.read(|db| db.playing_versions(series.game_name))?;
        }
        let ratings = self.fit(&built_in);
        contest.store.write(|db| {
            for (&version, stats) in &self.stats_by_version {
                let rating = ratings.get(&version).copied();
                db.set_stats(series.id, version, &VersionStats { rating, ..*stats })?;
            }
            for version in playing.iter().filter(|version| version.team.is_some()) {
                if let Some(&rating) = ratings.get(&version.id) {
                    let matches = self.stats_by_version[&version.id].tally.matches();
                    db.add_rating_point(series.id, version.id, matches, rating)?;
                }
            }
            db.set_rated_matches(series.id, self.matches)
        })?;
        self.is_published = true;
        Ok(())
    }

    /// Rates each version, on the scale that the built-in bots set.
    fn fit(&self, built_in: &[Version]) -> BTreeMap<u64, Estimate> {
        let mut ratings = BTreeMap::new();
        let mut anchors = Vec::new();
        for version in built_in {
            if let Some(rating) = anchor_rating(version) {
                anchors.push((version.id as usize, rating));
                ratings.insert(version.id, Estimate::exactly(rating));
            }
        }
        for (version, rating) in self.samples.ratings(&anchors) {
            ratings.insert(version as u64, rating);
        }
        ratings
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::Status;

    use super::*;
    use crate::background::finals::begin_finals;
    use crate::testing::{PAST_DEADLINE, TestContest};

    fn rate(rater: &mut Rater, test: &TestContest) {
        rater.update_standings(&test.contest).unwrap();
    }

    #[test]
    fn a_bot_is_rated_between_the_built_in_bots_that_it_beats_and_loses_to() {
        let test = TestContest::new("[games.ants]");
        let ada = test.add_team("Ada");
        let greedy = test.standing("greedy").details.version;
        let champion = test.standing("champion").details.version;
        for (opponent, winner) in [(greedy, ada.version), (champion, champion)].repeat(5) {
            test.pair(&[ada.version, opponent]);
            test.play_fixtures(winner);
        }
        rate(&mut Rater::default(), &test);

        let standing = test.standing("Ada");
        assert_eq!(standing.rank, 2);
        assert_eq!([standing.tally.wins, standing.tally.losses], [10, 10]);
        assert_eq!(test.standing("champion").rating, Some(2400.0));
        assert_eq!(test.standing("greedy").rating, Some(1600.0));
        let history = test.read(|db| db.history_of_version(test.ladder(), ada.version));
        assert_eq!(Some(history[0].rating), standing.rating);
    }

    #[test]
    fn a_rater_that_starts_afresh_agrees_with_one_that_has_followed_along() {
        let test = TestContest::new("[games.ants]");
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        let mut following = Rater::default();
        for winner in [ada.version, ben.version, ada.version] {
            test.pair(&[ada.version, ben.version]);
            test.play_fixtures(winner);
            rate(&mut following, &test);
        }
        let followed = test.standings();
        assert_eq!(test.standing("Ada").tally.wins, 4);

        test.write(|db| db.set_rated_matches(test.ladder(), 0));
        rate(&mut Rater::default(), &test);
        assert_eq!(test.standings(), followed);
    }

    #[test]
    fn a_removal_counts_as_a_fault() {
        let test = TestContest::new("[games.ants]");
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        test.pair(&[ada.version, ben.version]);
        test.play_fixtures_with(|version, player| {
            if version == ben.version {
                player.status = Status::Timeout;
            }
        });
        rate(&mut Rater::default(), &test);
        assert_eq!(test.standing("Ada").tally.faults, 0);
        assert_eq!(test.standing("Ben").tally.faults, 2);
    }

    #[test]
    fn a_challenge_is_not_rated() {
        let test = TestContest::new("[games.ants]");
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        test.contest.challenge(ada.id, &[ben.version]).unwrap();
        test.play_fixtures(ada.version);
        rate(&mut Rater::default(), &test);
        assert_eq!(test.standing("Ada").tally.matches(), 0);
        assert_eq!(test.standing("Ada").rating, None);
    }

    #[test]
    fn a_withdrawn_teams_matches_count_in_no_final_until_it_is_readmitted() {
        let test = TestContest::new(&format!("{PAST_DEADLINE}\nfinal_games = 1\n[games.ants]"));
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        assert!(begin_finals(&test.contest).unwrap());
        let series = test.final_series().unwrap();
        test.play_fixtures(ada.version);

        let mut rater = Rater::default();
        for (is_withdrawn, expected_wins) in [(false, 2), (true, 0), (false, 2)] {
            test.write(|db| db.set_withdrawn(ben.id, is_withdrawn));
            rate(&mut rater, &test);
            let leader = test.read(|db| db.final_standings(series)).remove(0);
            assert_eq!(leader.name, "Ada");
            assert_eq!(leader.tally.wins, expected_wins);
            assert_eq!(test.read(|db| db.unrated_matches(series)), 0);
        }
    }
}
