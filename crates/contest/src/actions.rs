//! What a team can do, by the API and by a form alike.

use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZero;

use anyhow::Result;
use axum::http::StatusCode;
use botyard_core::InputError;
use botyard_link::http::Url;
use botyard_link::sandbox;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use itertools::Itertools;
use tokio::task::block_in_place;

use crate::Refusal;
use crate::config::Config;
use crate::contest::Contest;
use crate::store::{Db, Kind, Occasion, Status, Version};
use crate::upload::Upload;

pub struct Quotas {
    uploads: DefaultKeyedRateLimiter<u64>,
    challenges: DefaultKeyedRateLimiter<u64>,
    wrong_tokens: DefaultKeyedRateLimiter<IpAddr>,
}

impl Quotas {
    const CHALLENGES_AN_HOUR: NonZero<u32> = NonZero::new(60).unwrap();
    const WRONG_TOKENS_A_MINUTE: NonZero<u32> = NonZero::new(10).unwrap();

    pub fn new(config: &Config) -> Self {
        Self {
            uploads: RateLimiter::keyed(Quota::per_hour(config.uploads_per_hour)),
            challenges: RateLimiter::keyed(Quota::per_hour(Self::CHALLENGES_AN_HOUR)),
            wrong_tokens: RateLimiter::keyed(Quota::per_minute(Self::WRONG_TOKENS_A_MINUTE)),
        }
    }

    /// A right token always passes, or one person could lock out a class behind one address.
    pub fn refuse_token(&self, from: IpAddr) -> Refusal {
        self.wrong_tokens.retain_recent();
        let wrong = Refusal::new(StatusCode::UNAUTHORIZED, "this token is wrong, or was revoked");
        spend(&self.wrong_tokens, &from, "wrong tokens").err().unwrap_or(wrong)
    }
}

fn spend<K: Hash + Eq + Clone>(
    quota: &DefaultKeyedRateLimiter<K>,
    key: &K,
    what: &str,
) -> Result<(), Refusal> {
    quota.check_key(key).map_err(|until| {
        let seconds = until.wait_time_from(quota.clock().now()).as_secs() + 1;
        let message = format!("too many {what}; try again in {seconds} seconds");
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, message)
    })
}

impl Contest {
    pub fn upload(&self, team: u64, game: &str, file_name: &str, bytes: &[u8]) -> Result<Version> {
        let game = self.game(game)?;
        spend(&self.quotas.uploads, &team, "uploads")?;
        let upload = block_in_place(|| Upload::read(file_name, bytes, game))?;
        if let (true, Err(unavailable)) = (upload.is_program, sandbox::check_available()) {
            let message = format!("this server takes no programs, as {unavailable}");
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message).into());
        }
        self.enter(|db| db.add_upload(game.name(), team, &upload.zip))
    }

    pub fn enter_url(&self, team: u64, game: &str, url: &str) -> Result<Version> {
        let game = self.game(game)?;
        if !game.game.takes_urls() {
            return Err(InputError::new(format!("{} bots have no URL", game.name())).into());
        }
        if self.config.allowed_addresses.is_empty() {
            return Err(Refusal::forbidden(
                "the organiser has allowed no addresses for bots at a URL",
            )
            .into());
        }
        let url: Url = url.trim().parse()?;
        spend(&self.quotas.uploads, &team, "uploads")?;
        self.enter(|db| db.add_url(game.name(), team, &url.to_string()))
    }

    fn enter(&self, add: impl FnOnce(Db) -> Result<Version>) -> Result<Version> {
        // Inside the transaction, so that the final cannot begin between this and the entry.
        let version = self.store.write(|db| match self.config.is_closed() {
            true => Err(Refusal::forbidden("the deadline has passed").into()),
            false => add(db),
        })?;
        tracing::info!(version = version.id, game = version.game, team = version.name, "entered");
        Ok(version)
    }

    /// The team's playing version takes on the others. Gives the challenge's id.
    pub fn challenge(&self, team: u64, opponents: &[u64]) -> Result<u64> {
        let refuse = |cause: &str| anyhow::Error::from(InputError::new(cause));
        let game = self
            .store
            .read(|db| db.version(*opponents.first().ok_or(refuse("name an opponent"))?))?
            .game;
        let game = self.game(&game)?;
        if opponents.len() >= game.seats {
            return Err(refuse(&format!("a table has {} seats", game.seats)));
        }
        self.store.write(|db| {
            let own =
                db.playing_versions(game.name())?.into_iter().find(|it| it.team == Some(team));
            let own = own.ok_or(refuse("you have no bot that plays this game"))?;
            let others = opponents.iter().map(|&id| db.version(id));
            let table: Vec<_> = [Ok(own)].into_iter().chain(others).try_collect()?;
            if table.iter().any(|it| it.game != game.name() || it.status != Status::Ready) {
                return Err(refuse("every opponent must have passed its check, for the same game"));
            }
            let urls = table.iter().filter(|it| it.kind == Kind::Url).map(|it| &it.source);
            let ids = Vec::from_iter(table.iter().map(|it| it.id));
            if !ids.iter().all_unique() || !{ urls }.all_unique() {
                return Err(refuse("a bot cannot take two seats"));
            }
            spend(&self.quotas.challenges, &team, "challenges")?;
            db.pair(game.name(), Occasion::ChallengeBy(team), &ids)
        })
    }
}
