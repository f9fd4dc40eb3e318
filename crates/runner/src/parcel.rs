//! A bot on its way to a worker or out of a database: a small ticket, and a parcel with its code.

use std::num::NonZero;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::ensure;
use botyard_core::lock;
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use botyard_referee::Level;
use lru::LruCache;
use serde::{Deserialize, Serialize};

use crate::archive::Archive;
use crate::bot::Kind;
use crate::{AnyGame, Bot, Handling, Sandboxed, folder};

/// It cannot name a command, a URL or a path, so whoever takes one runs only sandboxed code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    spec: String,
    name: Option<String>,
    content_hash: Option<String>,
    cargo: Cargo,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Cargo {
    BuiltIn(Level),
    /// The parcel is the script as JSON.
    Script {
        parcel: String,
    },
    /// The parcel is a zip file of the sources.
    Folder {
        parcel: String,
        run: Option<CommandLine>,
        limits: Limits,
    },
}

/// What a parcel is known by.
pub fn hash(parcel: &[u8]) -> String {
    blake3::hash(parcel).to_string()
}

impl Ticket {
    pub fn for_zip(parcel: String, spec: String, limits: Limits) -> Self {
        let content_hash = Some(parcel.clone());
        Self { spec, name: None, content_hash, cargo: Cargo::Folder { parcel, run: None, limits } }
    }

    /// The hash of its parcel, if it has one.
    pub fn parcel(&self) -> Option<&str> {
        match &self.cargo {
            Cargo::BuiltIn(_) => None,
            Cargo::Script { parcel } | Cargo::Folder { parcel, .. } => Some(parcel),
        }
    }

    /// Builds the bot in the sandbox, unless the same sources have been built before.
    pub fn redeem(&self, game: &dyn AnyGame, parcel: &[u8]) -> anyhow::Result<Bot> {
        ensure!(self.parcel().is_none_or(|it| it == hash(parcel)), "{} is damaged", self.spec);
        let bot = match &self.cargo {
            Cargo::BuiltIn(level) => Bot::built_in(*level),
            Cargo::Script { .. } => {
                Bot::new(&self.spec, Kind::Script(serde_json::from_slice(parcel)?))
            }
            Cargo::Folder { run, limits, .. } => {
                let (sandboxed, limits, run) = (Sandboxed::Folders, limits.clone(), run.clone());
                let handling = Handling { sandboxed, limits, copies: true, run };
                folder::unpack(parcel, &self.spec, game, &handling)?
            }
        };
        let Self { spec, name, content_hash, .. } = self.clone();
        Ok(Bot { spec, name: name.or(bot.name), content_hash, ..bot })
    }
}

impl Bot {
    /// A bare command cannot, nor a bot at a URL.
    pub fn can_travel(&self) -> bool {
        matches!(self.kind, Kind::BuiltIn(_) | Kind::Script(_)) || self.origin.is_some()
    }

    /// For a bot that can travel. A built-in bot's parcel is empty.
    pub fn pack(&self) -> anyhow::Result<(Ticket, Vec<u8>)> {
        let (cargo, parcel) = match (&self.kind, self.origin.clone()) {
            (Kind::BuiltIn(level), _) => (Cargo::BuiltIn(*level), Vec::new()),
            (Kind::Script(script), _) => {
                let json = serde_json::to_vec(script)?;
                (Cargo::Script { parcel: hash(&json) }, json)
            }
            (_, Some(folder::Origin { sources, run, limits, .. })) => {
                let zip = Archive::of_folder(&sources, |_| true)?.to_zip();
                (Cargo::Folder { parcel: hash(&zip), run, limits }, zip)
            }
            _ => anyhow::bail!("{} can only play on this machine", self.label()),
        };
        let Self { spec, name, content_hash, .. } = self.clone();
        Ok((Ticket { spec, name, content_hash, cargo }, parcel))
    }
}

/// The bots of the tickets that were redeemed lately.
pub struct Depot(Mutex<LruCache<String, (Instant, Bot)>>);

impl Depot {
    /// Redeeming again tells the cache of builds that the bot is still in use.
    const KEPT: Duration = Duration::from_hours(1);
    const MOST_BOTS: NonZero<usize> = NonZero::new(1024).unwrap();

    /// `fetch` gets the parcel with the hash that it is given.
    pub fn bot(
        &self,
        ticket: &Ticket,
        game: &dyn AnyGame,
        fetch: impl FnOnce(&str) -> anyhow::Result<Vec<u8>>,
    ) -> anyhow::Result<Bot> {
        let key = serde_json::to_string(&(game.info().name, ticket))?;
        let is_usable = |(since, bot): &&(Instant, Bot)| {
            since.elapsed() < Self::KEPT && bot.origin.iter().all(|it| it.sources.is_dir())
        };
        if let Some((_, bot)) = lock(&self.0).get(&key).filter(is_usable) {
            return Ok(bot.clone());
        }
        let bot = ticket.redeem(game, &ticket.parcel().map_or(Ok(Vec::new()), fetch)?)?;
        lock(&self.0).put(key, (Instant::now(), bot.clone()));
        Ok(bot)
    }
}

impl Default for Depot {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(Self::MOST_BOTS)))
    }
}
