//! From a stored version to a bot that is ready to play.

use botyard_batch::with_causes;
use botyard_bots::Bot;
use botyard_bots::bundle::BotRef;
use botyard_link::Network;
use botyard_referee::{Game, StopToken};

use crate::contest::Contest;
use crate::error::Result;
use crate::store::{Version, VersionKind};

impl Contest {
    /// Makes a version ready to play. An upload is built unless its build is in the cache.
    pub fn prepare_bot(&self, version: &Version, stop: &StopToken) -> Result<Bot> {
        let bot = match version.kind {
            VersionKind::BuiltIn => Bot::built_in(version.source.parse()?),
            VersionKind::Url => {
                let network = Network::AllowList(self.config.allowed_addresses.clone());
                Bot::at(version.source.parse()?, network)
            }
            VersionKind::Upload => {
                let (reference, game) = self.reference_to(version)?;
                let fetch = |hash: &str| self.fetch_upload(hash);
                let bots = &self.cached_uploads.bots;
                let outcome = bots.bot_unless_stopped(&reference, game, &fetch, stop);
                self.cached_uploads.note(&version.source);
                outcome?
            }
        };
        Ok(bot.named(&version.short_title()))
    }

    /// Does as [`Self::prepare_bot`], but gives `None` where that might have to build.
    pub fn bot_without_building(&self, version: &Version, stop: &StopToken) -> Result<Option<Bot>> {
        if version.kind == VersionKind::Upload {
            let (reference, game) = self.reference_to(version)?;
            if let Some(bot) = self.cached_uploads.bots.kept(&reference, game) {
                return Ok(Some(bot.named(&version.short_title())));
            }
            let needs_build = reference.needs_build(game, &|hash| self.fetch_upload(hash));
            self.cached_uploads.note(&version.source);
            if needs_build? {
                return Ok(None);
            }
        }
        self.prepare_bot(version, stop).map(Some)
    }

    fn reference_to(&self, upload: &Version) -> Result<(BotRef, &'static Game)> {
        let game_config = self.config.game(&upload.game)?;
        let startup = game_config.game.referee.reply_limits(&game_config.settings).startup;
        let limits = self.config.sandbox.clone();
        let hash = upload.source.clone();
        Ok((BotRef::for_zip(hash, "upload".to_owned(), limits, startup), game_config.game))
    }

    fn fetch_upload(&self, hash: &str) -> Result<Vec<u8>, String> {
        self.store.read(|db| db.uploaded_zip(hash)).map_err(|error| with_causes(&error))
    }
}
