//! `botyard bot`. Each game is a subcommand, because each has flags of its own.

use botyard_core::{InputError, Level};
use botyard_referee::Game;
use botyard_referee::client::BotCommand;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command, Error, FromArgMatches, Subcommand};

use crate::registry::registry;

const LEVEL: &str = "level";

/// The arguments of `botyard bot`.
pub struct Args {
    command: &'static BotCommand,
    flags: ArgMatches,
}

pub fn run(Args { command, flags }: Args) -> anyhow::Result<()> {
    let level = *flags.get_one(LEVEL).expect("it is required");
    Ok((command.run)(level, &flags)?)
}

fn find_command(game_name: &str) -> Result<&'static BotCommand, InputError> {
    let command = &registry().find(game_name)?.dev_tools.bot_command;
    let missing = || InputError::new(format!("{game_name}'s built-in bots cannot run as programs"));
    command.as_ref().ok_or_else(missing)
}

fn subcommand_of(game: &Game) -> Option<Command> {
    let with_flags = game.dev_tools.bot_command.as_ref()?.with_flags;
    let names = PossibleValuesParser::new(game.info.bots.iter().map(|bot| bot.level.name()));
    let level = Arg::new(LEVEL).value_name("NAME").required(true).help("The built-in bot");
    let level = level.value_parser(names.try_map(|name| name.parse::<Level>()));
    Some(with_flags(Command::new(game.info.name).arg(level)).about(game.info.summary))
}

impl FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let (name, flags) = matches.subcommand().ok_or(Error::new(ErrorKind::MissingSubcommand))?;
        let command =
            find_command(name).map_err(|error| Error::raw(ErrorKind::InvalidSubcommand, error))?;
        Ok(Self { command, flags: flags.clone() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Subcommand for Args {
    fn augment_subcommands(command: Command) -> Command {
        let games = registry().games().iter().filter_map(subcommand_of);
        // An unknown game gets here too, so that its error lists the games.
        command.subcommands(games).allow_external_subcommands(true).disable_help_subcommand(true)
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        find_command(name).is_ok()
    }
}
