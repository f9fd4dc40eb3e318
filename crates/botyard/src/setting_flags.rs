//! The flags that change a game's settings, and say how its bots are prepared.

use std::path::PathBuf;

use botyard_bots::files::read_text_file;
use botyard_bots::{BotSpec, PrepareOptions, Sandboxed};
use botyard_core::InputError;
use botyard_core::settings::{self, Override, SettingHelp};
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use botyard_referee::{Game, MatchSpec, fresh_seed};

use crate::file_flags::FileFlags;

/// Where folders play, unless they are sandboxed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FolderMode {
    InPlace,
    Copied,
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
    /// Values that take the place of defaults.
    #[arg(skip)]
    assumed: Vec<Override>,
}

impl SettingFlags {
    /// Uses this value in place of a setting's default.
    pub fn assume(&mut self, key: &str, value: serde_json::Value) {
        self.assumed.push(Override::new(key, value, key.to_owned()));
    }

    /// Prepares the bots for a match on a generated map, with a fresh seed.
    pub fn spec(
        &self,
        game: &'static Game,
        arguments: &[String],
        folders: FolderMode,
    ) -> anyhow::Result<MatchSpec> {
        let (mut spec, mut options) = self.resolve(game, Sandboxed::Nothing)?;
        options.copies = folders == FolderMode::Copied;
        // All arguments are read before any bot is built, as building may take long.
        let mut bot_specs = Vec::new();
        for argument in arguments {
            bot_specs.push(BotSpec::parse(argument, game)?);
        }
        for bot_spec in bot_specs {
            spec.bots.push(bot_spec.prepare(game, &options)?);
        }
        Ok(spec)
    }

    /// Gives a spec without bots, and how to prepare them. --sandbox overrides the default.
    pub fn resolve(
        &self,
        game: &'static Game,
        default_sandboxing: Sandboxed,
    ) -> Result<(MatchSpec, PrepareOptions), InputError> {
        let sandboxed = if self.sandbox { Sandboxed::AllPrograms } else { default_sandboxing };
        let limit_keys = keys_of(settings::describe::<Limits>());
        let (for_sandbox, for_game): (Vec<_>, Vec<_>) =
            self.overrides(game)?.into_iter().partition(|given| is_among(given, &limit_keys));
        if sandboxed != Sandboxed::Nothing {
            let keys = [keys_of(game.rules.describe_settings()), limit_keys].concat();
            if let Some(given) = for_game.iter().find(|given| !is_among(given, &keys)) {
                return Err(given.error_at(InputError::unknown("setting", given.key(), keys)));
            }
        } else if let Some(given) = for_sandbox.first() {
            return Err(given.error_at("only the sandbox has this limit; add --sandbox"));
        }
        let settings = game.rules.resolve_settings(&for_game)?;
        let limits = settings::resolve(&for_sandbox)?;
        let run = self.run.clone().map(CommandLine::try_from).transpose();
        let run = run.map_err(|error| error.within("--run"))?;
        let startup = game.referee.reply_limits(&settings).startup;
        let spec = MatchSpec { settings, ..MatchSpec::new(game, Vec::new(), fresh_seed()) };
        Ok((spec, PrepareOptions { sandboxed, limits, run, startup, ..PrepareOptions::default() }))
    }

    /// The flags as words of a command line.
    pub fn as_typed(&self) -> impl Iterator<Item = String> {
        let config = self.config.iter().map(|path| ("config", path.display().to_string()));
        let set = self.set.iter().map(|setting| ("set", setting.clone()));
        let files = self.files.0.iter().map(|(flag, path)| (*flag, path.display().to_string()));
        let run = self.run.iter().map(|command| ("run", command.clone()));
        let all = config.chain(set).chain(files).chain(run);
        all.flat_map(|(flag, value)| [format!("--{flag}"), value])
    }

    /// All changes to settings, the weakest first.
    fn overrides(&self, game: &Game) -> Result<Vec<Override>, InputError> {
        // A game need not have every setting that a command assumes a value for.
        let game_keys = keys_of(game.rules.describe_settings());
        let mut overrides = self.assumed.clone();
        overrides.retain(|assumed| is_among(assumed, &game_keys));
        if let Some(path) = &self.config {
            let text = read_text_file(path)?;
            overrides.extend(Override::from_toml(&path.display().to_string(), &text)?);
        }
        for flag in &self.set {
            overrides.push(Override::from_flag(flag)?);
        }
        overrides.extend(self.files.overrides(game)?);
        Ok(overrides)
    }
}

fn keys_of(settings: Vec<SettingHelp>) -> Vec<String> {
    settings.into_iter().map(|setting| setting.key).collect()
}

fn is_among(given: &Override, keys: &[String]) -> bool {
    keys.iter().any(|key| key == given.key())
}
