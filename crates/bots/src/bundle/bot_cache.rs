//! Keeping prepared bots in memory, so that a reference is not prepared again for every match.

use std::num::NonZero;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use botyard_core::lock;
use lru::LruCache;

use super::reference::{BotRef, Fetch};
use crate::error::Result;
use crate::folder::FolderBot;
use crate::{Bot, TargetGame};

/// While a bot is kept in memory, its files cannot be trimmed from the cache on the disk.
const MAX_UNUSED_TIME: Duration = Duration::from_mins(10);
const MAX_BOTS: NonZero<usize> = NonZero::new(1024).unwrap();

/// The bots that were prepared from references lately.
pub struct BotCache {
    bots: Mutex<LruCache<String, CachedBot>>,
}

struct CachedBot {
    bot: Bot,
    last_used: Instant,
}

impl BotCache {
    /// Gives the bot that a reference stands for, and prepares it if it is not kept here.
    pub fn bot(&self, reference: &BotRef, game: &dyn TargetGame, fetch: Fetch) -> Result<Bot> {
        let key = format!("{:?}", (game.name(), reference));
        if let Some(bot) = self.get(&key)
            && bot.folder().is_none_or(FolderBot::is_present)
        {
            return Ok(bot);
        }
        let bot = reference.prepare(game, fetch)?;
        let cached = CachedBot { bot: bot.clone(), last_used: Instant::now() };
        lock(&self.bots).put(key, cached);
        Ok(bot)
    }

    /// Looks a bot up, after dropping those that have not been used for a while.
    fn get(&self, key: &str) -> Option<Bot> {
        let mut bots = lock(&self.bots);
        while let Some((_, oldest)) = bots.peek_lru()
            && oldest.last_used.elapsed() > MAX_UNUSED_TIME
        {
            bots.pop_lru();
        }
        let cached = bots.get_mut(key)?;
        cached.last_used = Instant::now();
        Some(cached.bot.clone())
    }
}

impl Default for BotCache {
    fn default() -> Self {
        Self { bots: Mutex::new(LruCache::new(MAX_BOTS)) }
    }
}
