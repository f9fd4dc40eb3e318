//! What a team can do, through the API and through a form alike.

use anyhow::Result;
use axum::http::StatusCode;
use botyard_bots::TargetGame;
use botyard_core::InputError;
use botyard_link::http::Url;
use botyard_link::sandbox;
use itertools::Itertools;
use tokio::task::block_in_place;

use crate::api_error::ApiError;
use crate::contest::Contest;
use crate::store::{CheckStatus, Db, PairingKind, Version, VersionKind};
use crate::upload::Upload;

impl Contest {
    /// Enters a zip file or a source file as the team's next version.
    pub fn upload(
        &self,
        team: u64,
        game_name: &str,
        file_name: &str,
        bytes: &[u8],
    ) -> Result<Version> {
        let game_config = self.game(game_name)?;
        self.quotas.count_upload(team)?;
        let upload = block_in_place(|| Upload::read(file_name, bytes, game_config))?;
        if upload.is_program
            && let Err(unavailable) = sandbox::check_available()
        {
            let message = format!("this server takes no programs, as {unavailable}");
            return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message).into());
        }
        self.enter(|db| db.add_upload(game_name, team, &upload.zip))
    }

    /// Enters a bot that runs at a URL as the team's next version.
    pub fn enter_url(&self, team: u64, game_name: &str, url: &str) -> Result<Version> {
        let game_config = self.game(game_name)?;
        if !game_config.game.takes_urls() {
            return Err(InputError::new(format!("{game_name} bots have no URL")).into());
        }
        if self.config.allowed_addresses.is_empty() {
            let message = "the organiser has allowed no addresses for bots at a URL";
            return Err(ApiError::forbidden(message).into());
        }
        let url: Url = url.trim().parse()?;
        self.quotas.count_upload(team)?;
        self.enter(|db| db.add_url(game_name, team, &url.to_string()))
    }

    fn enter(&self, add_version: impl FnOnce(Db) -> Result<Version>) -> Result<Version> {
        let version = self.store.write(|db| {
            // This is inside the transaction, so that the final cannot begin before the entry.
            if self.config.is_closed() {
                return Err(ApiError::forbidden("the deadline has passed").into());
            }
            add_version(db)
        })?;
        tracing::info!(version = version.id, game = version.game, team = version.name, "entered");
        Ok(version)
    }

    /// Pairs the team's playing version with other versions, and returns the challenge's id.
    pub fn challenge(&self, team: u64, opponents: &[u64]) -> Result<u64> {
        let Some(&first_opponent) = opponents.first() else {
            return Err(InputError::new("name an opponent").into());
        };
        let game_name = self.store.read(|db| db.version(first_opponent))?.game;
        let seats = self.game(&game_name)?.seats;
        if opponents.len() >= seats {
            return Err(InputError::new(format!("a table has {seats} seats")).into());
        }
        self.store.write(|db| {
            let playing = db.playing_versions(&game_name)?;
            let Some(own) = playing.into_iter().find(|version| version.team == Some(team)) else {
                return Err(InputError::new("you have no bot that plays this game").into());
            };
            let mut table = vec![own];
            for &opponent in opponents {
                table.push(db.version(opponent)?);
            }
            check_table(&table, &game_name)?;
            self.quotas.count_challenge(team)?;
            let ids = Vec::from_iter(table.iter().map(|version| version.id));
            db.add_pairing(&game_name, PairingKind::Challenge { team }, &ids)
        })
    }
}

/// Checks that these versions can play a match against each other.
fn check_table(table: &[Version], game_name: &str) -> Result<(), InputError> {
    let can_play =
        |version: &Version| version.game == game_name && version.status == CheckStatus::Ready;
    if !table.iter().all(can_play) {
        let cause = "every opponent must have passed its check, for the same game";
        return Err(InputError::new(cause));
    }
    let are_ids_unique = table.iter().map(|version| version.id).all_unique();
    let url_bots = table.iter().filter(|version| version.kind == VersionKind::Url);
    let are_urls_unique = url_bots.map(|version| &version.source).all_unique();
    if !are_ids_unique || !are_urls_unique {
        return Err(InputError::new("a bot cannot take two seats"));
    }
    Ok(())
}
