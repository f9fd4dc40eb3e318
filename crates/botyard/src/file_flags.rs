//! The flags that games add to put a file into a setting, such as `--arena`.

use std::path::PathBuf;

use botyard_core::InputError;
use botyard_core::settings::Override;
use botyard_runner::{GAMES, files};
use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches, value_parser};

use crate::match_flags::GameArg;

#[derive(Default)]
pub struct FileFlags(pub Vec<(&'static str, PathBuf)>);

impl FileFlags {
    pub fn overrides(&self, game: GameArg) -> Result<Vec<Override>, InputError> {
        let read = |&(name, ref path): &(&str, PathBuf)| {
            let origin = format!("--{name} {}", path.display());
            if !game.info().file_flags.iter().any(|flag| flag.name == name) {
                return Err(InputError::new(format!("{} has no such flag", game.info().name))
                    .within(origin));
            }
            Ok(Override::new(name, serde_json::json!(files::read_script(path)?), origin))
        };
        self.0.iter().map(read).collect()
    }
}

impl FromArgMatches for FileFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let flags = GAMES.iter().flat_map(|game| game.info().file_flags);
        Ok(Self(
            flags
                .filter_map(|flag| Some((flag.name, matches.get_one(flag.name).cloned()?)))
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for FileFlags {
    fn augment_args(command: Command) -> Command {
        command.args(GAMES.iter().flat_map(|game| game.info().file_flags).map(|flag| {
            let arg = Arg::new(flag.name).long(flag.name).help(flag.help);
            arg.value_name("FILE").value_parser(value_parser!(PathBuf))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
