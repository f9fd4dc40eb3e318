//! What the server's parts share.

use std::collections::BTreeMap;

use anyhow::Result;
use botyard_batch::fingerprint;
use botyard_bots::bundle::{BotCache, BotRef};
use botyard_core::InputError;
use botyard_link::Network;
use botyard_runner::{Bot, Level, StopToken};
use botyard_stats::Estimate;
use serde_json::json;

use crate::Refusal;
use crate::actions::Quotas;
use crate::arena::StalledChecks;
use crate::config::{Config, GameConfig};
use crate::metrics::Metrics;
use crate::store::{Db, Figures, Kind, SeriesKind, Store, Version};

pub struct Contest {
    pub config: Config,
    pub store: Store,
    pub metrics: Metrics,
    pub quotas: Quotas,
    pub stop: StopToken,
    series: BTreeMap<&'static str, Series>,
    bots: BotCache,
    pub stalled: StalledChecks,
}

/// One game's. Other terms make another series, so that their results are never mixed.
struct Series {
    ladder: u64,
    final_terms: String,
}

/// A built-in bot's fixed rating.
pub fn anchor(version: &Version) -> Option<f64> {
    Some(match version.source.parse().ok().filter(|_| version.kind == Kind::BuiltIn)? {
        Level::Idle => 500.0,
        Level::Random => 800.0,
        Level::Greedy => 1600.0,
        Level::Champion => 2400.0,
    })
}

impl Contest {
    pub fn open(store: Store, config: Config, stop: StopToken) -> Result<Self> {
        let open = |game: &GameConfig| {
            let rules = fingerprint(game.game)?;
            store.write(|db| Ok((game.name(), Series::open(db, &config, game, &rules)?)))
        };
        let series = config.games.iter().map(open).collect::<Result<_>>()?;
        let contest = Self {
            metrics: Metrics::new(),
            quotas: Quotas::new(&config),
            bots: BotCache::default(),
            stalled: StalledChecks::default(),
            config,
            store,
            stop,
            series,
        };
        contest.store.write(|db| {
            let games = Vec::from_iter(contest.series.keys().copied());
            let current = Vec::from_iter(contest.current_series(db)?.into_iter().map(|it| it.0));
            db.drop_fixtures_outside(&games, &current)?;
            db.prune_replays(contest.config.replay_space.0)
        })?;
        Ok(contest)
    }

    pub fn game(&self, name: &str) -> Result<&GameConfig, Refusal> {
        let missing = |error| Refusal::new(axum::http::StatusCode::NOT_FOUND, error);
        self.config.game(name).map_err(missing)
    }

    pub fn ladder(&self, game: &GameConfig) -> u64 {
        self.series[game.name()].ladder
    }

    pub fn final_terms(&self, game: &GameConfig) -> &str {
        &self.series[game.name()].final_terms
    }

    /// `None` until it has begun.
    pub fn final_of(&self, db: Db, game: &GameConfig) -> Result<Option<u64>> {
        Ok(db.final_at(game.name(), self.config.deadline)?.map(|(series, _)| series))
    }

    /// Each with its game, if it is a ladder.
    pub fn current_series(&self, db: Db) -> Result<Vec<(u64, Option<&GameConfig>)>> {
        let mut all = Vec::new();
        for game in &self.config.games {
            all.push((self.ladder(game), Some(game)));
            all.extend(self.final_of(db, game)?.map(|series| (series, None)));
        }
        Ok(all)
    }

    /// Builds it if the cache of builds does not have it.
    pub fn bot(&self, version: &Version) -> Result<Bot> {
        let source = version.source.clone();
        let bot = match version.kind {
            Kind::BuiltIn => Bot::built_in(source.parse()?),
            Kind::Url => {
                Bot::at(source.parse()?, Network::AllowList(self.config.allowed_addresses.clone()))
            }
            Kind::Upload => {
                let game = botyard_runner::game(&version.game)?;
                let startup = game.startup(&self.config.game(&version.game)?.settings);
                let limits = self.config.sandbox.clone();
                let reference = BotRef::for_zip(source, "upload".to_owned(), limits, startup);
                let fetch = |hash: &str| {
                    self.store.read(|db| db.parcel(hash)).map_err(|error| format!("{error:#}"))
                };
                self.bots.bot(&reference, game, &fetch)?
            }
        };
        Ok(bot.named(&version.title()))
    }
}

impl Series {
    fn open(db: Db, config: &Config, game: &GameConfig, rules: &str) -> Result<Self> {
        let mut terms = json!({"rules": rules, "seats": game.seats, "settings": game.settings});
        terms.sort_all_objects();
        let (name, text) = (game.name(), terms.to_string());
        db.add_built_in_bots(name)?;
        let ladder = match db.ladder_with(name, &text)? {
            Some(ladder) => ladder,
            None => {
                let ladder = db.add_series(name, SeriesKind::Ladder, &text)?;
                for version in db.playing_versions(name)? {
                    let rating = anchor(&version).map(Estimate::exactly);
                    db.set_figures(ladder, version.id, &Figures { rating, ..Figures::default() })?;
                }
                ladder
            }
        };
        let final_terms = json!({"deadline": config.deadline, "ladder": ladder}).to_string();
        // A final that is over stands, whatever has changed since.
        if let Some((series, terms)) = db.final_at(name, config.deadline)?
            && terms != final_terms
            && db.fixtures_in(series)? > 0
        {
            return Err(InputError::new(format!(
                "the final of {name} has begun with other settings or rules; \
                 go back to those, or move the deadline to start a new final"
            ))
            .into());
        }
        Ok(Self { ladder, final_terms })
    }
}
