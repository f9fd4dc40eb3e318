//! The state that the web server and the background threads share.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use botyard_referee::StopToken;
use jiff::Timestamp;

use crate::api_error::ApiError;
use crate::cached_uploads::CachedUploads;
use crate::config::{self, Config, GameConfig};
use crate::deadline::Deadline;
use crate::downloads::DownloadsFolder;
use crate::error::Result;
use crate::health::{Health, Problem};
use crate::metrics::Metrics;
use crate::page_cache::PageCache;
use crate::quotas::Quotas;
use crate::rebuilds::Rebuilds;
use crate::sent_forms::SentForms;
use crate::series::GameSeries;
use crate::stalled_checks::StalledChecks;
use crate::store::{Db, SeriesKind, Store};
use crate::toolchains::Toolchains;
use crate::upload::Intake;

/// A running contest.
pub struct Contest {
    pub config: Config,
    pub deadline: Deadline,
    pub store: Store,
    pub intake: Intake,
    pub downloads: DownloadsFolder,
    pub metrics: Metrics,
    pub quotas: Quotas,
    pub sent_forms: SentForms,
    pub stalled_checks: StalledChecks,
    pub page_cache: PageCache,
    pub toolchains: Toolchains,
    pub rebuilds: Rebuilds,
    pub cached_uploads: CachedUploads,
    pub stop: StopToken,
    health: Health,
    series_by_game: BTreeMap<&'static str, GameSeries>,
}

/// A ladder or a final that belongs to the current configuration.
pub struct CurrentSeries {
    pub id: u64,
    pub kind: SeriesKind,
    pub game_name: &'static str,
}

impl Contest {
    /// Brings the database into line with the configuration, which may have changed.
    pub fn open(store: Store, config: Config, stop: StopToken) -> Result<Self> {
        let deadline = store.write(|db| db.settle_deadline(config.deadline_in_file))?;
        let mut series_by_game = BTreeMap::new();
        for game_config in &config.games {
            let series = store.write(|db| GameSeries::open(db, game_config, deadline))?;
            series_by_game.insert(game_config.name(), series);
        }
        let contest = Self {
            deadline: Deadline::new(deadline, config.upload_grace),
            intake: Intake::new(store.folder()),
            downloads: DownloadsFolder::within(store.folder()),
            metrics: Metrics::new(),
            sent_forms: SentForms::default(),
            quotas: Quotas::new(config.uploads_per_hour),
            stalled_checks: StalledChecks::default(),
            page_cache: PageCache::default(),
            toolchains: Toolchains::default(),
            rebuilds: Rebuilds::default(),
            cached_uploads: CachedUploads::new(store.read(|db| db.upload_hashes())?),
            health: Health::default(),
            config,
            store,
            stop,
            series_by_game,
        };
        contest.store.write(|db| contest.drop_what_is_outdated(db))?;
        Ok(contest)
    }

    /// Sets another deadline, or none. A final that is being played is given up.
    pub fn move_deadline(&self, deadline: Option<Timestamp>) -> Result<()> {
        // An edit to the file that has not taken effect yet is older than this change.
        let on_disk = config::read(&self.config.path, self.config.registry);
        let in_file = on_disk.as_ref().unwrap_or(&self.config).deadline_in_file;
        let mut earlier = None;
        let outcome = self.store.write(|db| {
            // This is inside the transaction, so that no final begins for the earlier deadline.
            earlier = Some(self.deadline.get());
            self.deadline.set(deadline);
            db.set_moved_deadline(deadline, in_file)?;
            self.drop_fixtures_of_other_series(db)
        });
        if let (Err(_), Some(earlier)) = (&outcome, earlier) {
            self.deadline.set(earlier);
        }
        outcome
    }

    fn drop_fixtures_of_other_series(&self, db: Db) -> Result<()> {
        let game_names = Vec::from_iter(self.series_by_game.keys().copied());
        let series_ids = Vec::from_iter(self.current_series(db)?.iter().map(|series| series.id));
        db.drop_fixtures_outside(&game_names, &series_ids)
    }

    fn drop_what_is_outdated(&self, db: Db) -> Result<()> {
        self.drop_fixtures_of_other_series(db)?;
        db.drop_fixtures_of_retired_versions()?;
        db.make_fixtures_due()?;
        db.prune_replays(self.config.replay_space.0)
    }

    /// What keeps the server from storing or checking just now.
    pub fn problems(&self) -> Vec<Problem> {
        self.health.problems(&self.store, &self.stalled_checks)
    }

    /// The game that a request names.
    pub fn game(&self, name: &str) -> Result<&GameConfig, ApiError> {
        self.config.game(name).map_err(|error| ApiError::new(StatusCode::NOT_FOUND, error))
    }

    /// The id of a game's ladder.
    pub fn ladder_of(&self, game_config: &GameConfig) -> u64 {
        self.series_by_game[game_config.name()].ladder
    }

    /// The version of the rules that a game's matches are played under.
    pub fn rules_version(&self, game_config: &GameConfig) -> u32 {
        self.series_by_game[game_config.name()].rules_version
    }

    pub fn final_terms(&self, game_config: &GameConfig) -> String {
        self.series_by_game[game_config.name()].final_terms(self.deadline.get())
    }

    /// The id of a game's final, once that has begun.
    pub fn final_of(&self, db: Db, game_config: &GameConfig) -> Result<Option<u64>> {
        let begun = db.final_at(game_config.name(), self.deadline.get())?;
        Ok(begun.map(|series| series.id))
    }

    pub fn current_series(&self, db: Db) -> Result<Vec<CurrentSeries>> {
        let mut current = Vec::new();
        for game_config in &self.config.games {
            let game_name = game_config.name();
            let id = self.ladder_of(game_config);
            current.push(CurrentSeries { id, kind: SeriesKind::Ladder, game_name });
            if let Some(id) = self.final_of(db, game_config)? {
                current.push(CurrentSeries { id, kind: SeriesKind::Final, game_name });
            }
        }
        Ok(current)
    }

    /// The current series, and the finals of earlier deadlines. Their last matches may not be rated
    /// yet, and a withdrawal takes a team's matches out of them too.
    pub fn rated_series(&self, db: Db) -> Result<Vec<CurrentSeries>> {
        let mut rated = self.current_series(db)?;
        for begun in db.finals()? {
            if let Ok(game) = self.config.registry.find(&begun.game)
                && rated.iter().all(|series| series.id != begun.id)
            {
                let game_name = game.info.name;
                rated.push(CurrentSeries { id: begun.id, kind: SeriesKind::Final, game_name });
            }
        }
        Ok(rated)
    }
}
