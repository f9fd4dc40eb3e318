//! The flags that say what kind of match to play.

use std::path::PathBuf;

use botyard_core::settings::Override;
use botyard_core::{InputError, Seed};
use botyard_runner::{AnyGame, Bot, GAMES, MatchSpec, Stop, files, fresh_seed};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::file_flags::FileFlags;
use crate::watching::WatchFlags;

pub type GameArg = &'static dyn AnyGame;

pub const BOT_HELP: &str = "idle, random, greedy, champion, a folder with a bot.toml, \
    run:COMMAND, stdio:COMMAND, FILE.lua or a URL, each with an optional NAME= in front";

pub fn game_parser() -> impl TypedValueParser<Value = GameArg> {
    let names = GAMES.iter().map(|game| PossibleValue::new(game.info().name));
    PossibleValuesParser::new(names).try_map(|name| botyard_runner::game(&name))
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
    ) -> anyhow::Result<MatchSpec> {
        game.info().check_players(players)?;
        let read_map = |path: &PathBuf| {
            game.parse_map(&files::read_text(path)?, players).map_err(|e| e.within(path.display()))
        };
        let map = self.map.as_ref().map(read_map).transpose()?;
        self.replay.as_deref().map(files::check_writable).transpose()?;
        let spec = self.settings.spec(game, bots)?;
        Ok(MatchSpec {
            seed: self.seed.map_or(spec.seed, Seed),
            map,
            no_timeout: self.no_timeout,
            has_drawings: self.replay.is_some() || self.watching.watch,
            ..spec
        })
    }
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
    #[arg(skip)]
    assumed: Vec<Override>,
}

impl SettingFlags {
    /// In place of a setting's default.
    pub fn assume(&mut self, key: &str, value: serde_json::Value) {
        self.assumed.push(Override::new(key, value, key.to_owned()));
    }

    /// On a generated map, with a fresh seed.
    pub fn spec(&self, game: GameArg, bots: &[String]) -> anyhow::Result<MatchSpec> {
        let settings =
            game.resolve_settings(&[self.assumed.clone(), self.overrides(game)?].concat())?;
        let bots = bots.iter().map(|spec| Bot::prepare(spec, game)).collect::<Result<_, _>>()?;
        Ok(MatchSpec { settings, ..MatchSpec::new(game, bots, fresh_seed()) })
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

/// The first Ctrl-C or `kill` lets the bots be told; a second one does not wait for that.
pub fn stop_on_signal() -> anyhow::Result<Stop> {
    let stop = Stop::new();
    let signalled = stop.clone();
    ctrlc::set_handler(move || {
        if signalled.is_cancelled() {
            std::process::exit(130);
        }
        signalled.cancel();
    })?;
    Ok(stop)
}
