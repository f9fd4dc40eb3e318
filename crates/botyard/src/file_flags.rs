//! The flags that games add to put a file into a setting, such as `--arena`.

use std::path::PathBuf;

use botyard_bots::files::read_script_file;
use botyard_core::InputError;
use botyard_core::settings::Override;
use botyard_referee::{FileFlag, Game};
use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches, value_parser};

use crate::registry::registry;

/// The file flags that were given, each by its name.
#[derive(Default)]
pub struct FileFlags(pub Vec<(&'static str, PathBuf)>);

impl FileFlags {
    /// Reads the files, as settings of this game.
    pub fn overrides(&self, game: &Game) -> Result<Vec<Override>, InputError> {
        let mut overrides = Vec::new();
        for (name, path) in &self.0 {
            let origin = format!("--{name} {}", path.display());
            if !game.file_flags.iter().any(|flag| flag.name == *name) {
                let cause = format!("{} has no such flag", game.info.name);
                return Err(InputError::new(cause).within(origin));
            }
            let script = read_script_file(path)?;
            overrides.push(Override::new(name, serde_json::json!(script), origin));
        }
        Ok(overrides)
    }
}

fn flags_of_all_games() -> impl Iterator<Item = &'static FileFlag> {
    registry().games().iter().flat_map(|game| game.file_flags)
}

impl FromArgMatches for FileFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = |flag: &FileFlag| Some((flag.name, matches.get_one(flag.name).cloned()?));
        Ok(Self(flags_of_all_games().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Args for FileFlags {
    fn augment_args(command: Command) -> Command {
        command.args(flags_of_all_games().map(|flag| {
            let arg = Arg::new(flag.name).long(flag.name).help(flag.help);
            arg.value_name("FILE").value_parser(value_parser!(PathBuf))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
