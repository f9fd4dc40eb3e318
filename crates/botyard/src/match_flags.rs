//! The flags that say what kind of match to play.

use std::path::{Path, PathBuf};

use botyard_bots::{BotSpec, PrepareOptions, Sandboxed};
use botyard_core::settings::{self, Override};
use botyard_core::{InputError, Seed};
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use botyard_runner::{AnyGame, GAMES, MatchSpec, files, fresh_seed};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::file_flags::FileFlags;
use crate::watching::WatchFlags;

pub type GameArg = &'static dyn AnyGame;

pub const BOT_HELP: &str = "idle, random, greedy, champion, a folder, a zip file, a source \
    file, DIR@REV, run:COMMAND, stdio:COMMAND or a URL, each with an optional NAME= in front";

pub fn game_parser() -> impl TypedValueParser<Value = GameArg> {
    let names = GAMES.iter().map(|game| PossibleValue::new(game.info().name));
    PossibleValuesParser::new(names).try_map(|name| botyard_runner::game(&name))
}

/// Where folders play, unless they are sandboxed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Folders {
    InPlace,
    Copied,
}

#[derive(clap::Args)]
pub struct MatchFlags {
    /// The seed of the map, the rules' chance and the bots' own seeds [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Play on this map instead of a generated one
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
    /// Save the replay
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    #[command(flatten)]
    pub watching: WatchFlags,
    /// Wait for every bot for ever, so that one can sit in a debugger
    #[arg(long)]
    no_timeout: bool,
    /// Show on stderr what the bots print
    #[arg(long)]
    pub logs: bool,
    /// Print each result as one line of JSON
    #[arg(long)]
    pub json: bool,
}

impl MatchFlags {
    /// Checks all that is quick to check before it builds any bot.
    pub fn spec(
        &self,
        game: GameArg,
        bots: &[String],
        players: usize,
        folders: Folders,
    ) -> anyhow::Result<MatchSpec> {
        game.info().check_players(players)?;
        let map = self.map.as_deref().map(|path| read_map(game, path, players)).transpose()?;
        self.replay.as_deref().map(botyard_results::check_writable).transpose()?;
        let spec = self.settings.spec(game, bots, folders)?;
        Ok(MatchSpec {
            seed: self.seed.map_or(spec.seed, Seed),
            map,
            no_timeout: self.no_timeout,
            has_drawings: self.replay.is_some() || self.watching.watch,
            ..spec
        })
    }
}

pub fn read_map(
    game: GameArg,
    path: &Path,
    players: usize,
) -> Result<serde_json::Value, InputError> {
    game.parse_map(&files::read_text(path)?, players).map_err(|error| error.within(path.display()))
}

#[derive(Default, clap::Args)]
pub struct SettingFlags {
    /// Change a setting; `botyard games GAME` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Read settings from a TOML file; --set wins over it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    files: FileFlags,
    /// How to start bots that have no bot.toml, instead of recognising their language
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// Build and run the bots in a sandbox, under the settings max_memory, max_processes,
    /// max_disk and max_cpu_time
    #[arg(long)]
    pub sandbox: bool,
    #[arg(skip)]
    assumed: Vec<Override>,
}

impl SettingFlags {
    /// In place of a setting's default.
    pub fn assume(&mut self, key: &str, value: serde_json::Value) {
        self.assumed.push(Override::new(key, value, key.to_owned()));
    }

    /// On a generated map, with a fresh seed.
    pub fn spec(
        &self,
        game: GameArg,
        bots: &[String],
        folders: Folders,
    ) -> anyhow::Result<MatchSpec> {
        let (spec, mut options) = self.resolve(game, Sandboxed::Nothing)?;
        options.copies = folders == Folders::Copied;
        let named: Vec<BotSpec> =
            bots.iter().map(|bot| BotSpec::parse(bot, game)).collect::<Result<_, _>>()?;
        let bots = named.iter().map(|bot| bot.prepare(game, &options));
        Ok(MatchSpec { bots: bots.collect::<Result<_, _>>()?, ..spec })
    }

    /// A spec without bots, and how to prepare them. `usual` holds unless --sandbox is given.
    pub fn resolve(
        &self,
        game: GameArg,
        usual: Sandboxed,
    ) -> Result<(MatchSpec, PrepareOptions), InputError> {
        let sandboxed = if self.sandbox { Sandboxed::Programs } else { usual };
        let limits = Vec::from_iter(settings::describe::<Limits>().into_iter().map(|it| it.key));
        let (for_sandbox, for_game): (Vec<_>, Vec<_>) = (self.assumed.iter().cloned())
            .chain(self.overrides(game)?)
            .partition(|given| limits.iter().any(|key| key == given.key()));
        if sandboxed != Sandboxed::Nothing {
            let keys = game.describe_settings().into_iter().map(|it| it.key).chain(limits);
            let keys = Vec::from_iter(keys);
            if let Some(given) = for_game.iter().find(|it| !keys.iter().any(|key| key == it.key()))
            {
                return Err(given.error_at(InputError::unknown("setting", given.key(), keys)));
            }
        } else if let Some(given) = for_sandbox.first() {
            return Err(given.error_at("only the sandbox has this limit; add --sandbox"));
        }
        let (settings, limits) =
            (game.resolve_settings(&for_game)?, settings::resolve(&for_sandbox)?);
        let spec = MatchSpec { settings, ..MatchSpec::new(game, Vec::new(), fresh_seed()) };
        let run = self.run.clone().map(CommandLine::try_from).transpose();
        let run = run.map_err(|error| error.within("--run"))?;
        let startup = game.startup(&spec.settings);
        Ok((spec, PrepareOptions { sandboxed, limits, run, copies: false, startup }))
    }

    pub fn as_typed(&self) -> impl Iterator<Item = String> {
        let config = self.config.iter().map(|path| ("config", path.display().to_string()));
        let set = self.set.iter().map(|setting| ("set", setting.clone()));
        let files = self.files.0.iter().map(|(flag, path)| (*flag, path.display().to_string()));
        let run = self.run.iter().map(|command| ("run", command.clone()));
        config
            .chain(set)
            .chain(files)
            .chain(run)
            .flat_map(|(flag, value)| [format!("--{flag}"), value])
    }

    fn overrides(&self, game: GameArg) -> Result<Vec<Override>, InputError> {
        let mut overrides = match &self.config {
            Some(path) => {
                Override::from_toml(&path.display().to_string(), &files::read_text(path)?)?
            }
            None => Vec::new(),
        };
        for flag in &self.set {
            overrides.push(Override::from_flag(flag)?);
        }
        overrides.extend(self.files.overrides(game)?);
        Ok(overrides)
    }
}
