//! Each game is a subcommand, because each has flags of its own.

use botyard_runner::{GAMES, Level};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command, Error, FromArgMatches, Subcommand};

use crate::match_flags::GameArg;

const LEVEL: &str = "level";

pub struct Args {
    game: GameArg,
    flags: ArgMatches,
}

pub fn run(Args { game, flags }: Args) -> anyhow::Result<()> {
    game.run_bot(*flags.get_one(LEVEL).expect("it is required"), &flags)
}

impl FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let (name, flags) = matches.subcommand().ok_or(Error::new(ErrorKind::MissingSubcommand))?;
        let game =
            botyard_runner::game(name).map_err(|e| Error::raw(ErrorKind::InvalidSubcommand, e))?;
        Ok(Self { game, flags: flags.clone() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}

impl Subcommand for Args {
    fn augment_subcommands(command: Command) -> Command {
        let games = GAMES.iter().map(|game| {
            let level = Arg::new(LEVEL).value_name("NAME").required(true).help("The built-in bot");
            let names = PossibleValuesParser::new(Level::ALL.map(Level::name));
            let level = level.value_parser(names.try_map(|name| name.parse::<Level>()));
            let command = Command::new(game.info().name).arg(level);
            game.with_bot_flags(command).about(game.info().summary)
        });
        // An unknown game gets here too, so that its error lists the games.
        command.subcommands(games).allow_external_subcommands(true).disable_help_subcommand(true)
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        botyard_runner::game(name).is_ok()
    }
}
