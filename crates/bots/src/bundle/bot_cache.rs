//! Keeping prepared bots in memory, so that a reference is not prepared again for every match.

use std::io;
use std::num::NonZero;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use botyard_core::lock;
use lru::LruCache;
use tokio_util::sync::CancellationToken;

use super::reference::{BotRef, Fetch, entry_name};
use crate::error::Result;
use crate::folder::FolderBot;
use crate::{Bot, BotKind, TargetGame, cache};

/// While a bot is kept in memory, its files cannot be trimmed from the cache on the disk.
const MAX_UNUSED_TIME: Duration = Duration::from_mins(10);
const MAX_BOTS: NonZero<usize> = NonZero::new(1024).unwrap();
/// A Lua bot's code is in memory, whereas a program's is on the disk.
const MAX_SCRIPT_BYTES: usize = 64 << 20;

/// The bots that were prepared from references lately.
pub struct BotCache {
    bots: Mutex<LruCache<String, CachedBot>>,
}

struct CachedBot {
    bot: Bot,
    bundle: Option<String>,
    script_bytes: usize,
    last_used: Instant,
}

impl BotCache {
    /// Gives the bot that a reference stands for, and prepares it if it is not kept here.
    pub fn bot(&self, reference: &BotRef, game: &dyn TargetGame, fetch: Fetch) -> Result<Bot> {
        self.bot_unless_stopped(reference, game, fetch, &CancellationToken::new())
    }

    /// Does as [`Self::bot`], but `stop` calls off the preparation.
    pub fn bot_unless_stopped(
        &self,
        reference: &BotRef,
        game: &dyn TargetGame,
        fetch: Fetch,
        stop: &CancellationToken,
    ) -> Result<Bot> {
        if let Some(bot) = self.kept(reference, game) {
            return Ok(bot);
        }
        let bot = reference.prepare(game, fetch, stop.clone())?;
        self.keep(key(reference, game), reference.bundle(), bot.clone());
        Ok(bot)
    }

    /// Gives the bot only if it is kept here, and the cache on the disk still has its files.
    pub fn kept(&self, reference: &BotRef, game: &dyn TargetGame) -> Option<Bot> {
        let bot = self.get(&key(reference, game))?;
        bot.folder().is_none_or(FolderBot::is_present).then_some(bot)
    }

    /// Drops a bundle's bots, and removes its files and builds from the cache on the disk. Gives
    /// `false` if those are in use, and so have stayed.
    pub fn remove(&self, bundle: &str) -> io::Result<bool> {
        drop_where(&mut lock(&self.bots), |cached| cached.bundle.as_deref() == Some(bundle));
        cache::remove_with_derived(&entry_name(bundle))
    }

    /// Adds a bot, and drops the scripts that were used longest ago if there is no room for them.
    fn keep(&self, key: String, bundle: Option<&str>, bot: Bot) {
        let script_bytes = script_bytes(&bot);
        let bundle = bundle.map(str::to_owned);
        let mut bots = lock(&self.bots);
        bots.put(key, CachedBot { bot, bundle, script_bytes, last_used: Instant::now() });
        let mut bytes_so_far = 0;
        drop_where(&mut bots, |cached| {
            bytes_so_far += cached.script_bytes;
            cached.script_bytes > 0 && bytes_so_far > MAX_SCRIPT_BYTES
        });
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

fn key(reference: &BotRef, game: &dyn TargetGame) -> String {
    format!("{:?}", (game.name(), reference))
}

fn script_bytes(bot: &Bot) -> usize {
    let BotKind::Script(script) = &bot.kind else { return 0 };
    script.code.len() + script.modules.values().map(String::len).sum::<usize>()
}

/// Asks about each bot in turn, beginning with the one that was used last.
fn drop_where(bots: &mut LruCache<String, CachedBot>, mut goes: impl FnMut(&CachedBot) -> bool) {
    let unwanted = bots.iter().filter(|(_, cached)| goes(cached));
    for key in Vec::from_iter(unwanted.map(|(key, _)| key.clone())) {
        bots.pop(&key);
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::{Level, Script};

    use super::*;

    #[test]
    fn only_scripts_make_room_for_scripts_and_the_oldest_go_first() {
        let cache = BotCache::default();
        cache.keep("program".to_owned(), None, Bot::built_in(Level::Idle));
        for name in ["first", "second", "third"] {
            let code = " ".repeat(MAX_SCRIPT_BYTES / 2);
            let script = Script { file: String::new(), code, modules: [].into() };
            cache.keep(name.to_owned(), None, Bot::new(BotKind::Script(script)));
        }
        let are_kept = ["program", "first", "second", "third"].map(|key| cache.get(key).is_some());
        assert_eq!(are_kept, [true, false, true, true]);
    }
}
