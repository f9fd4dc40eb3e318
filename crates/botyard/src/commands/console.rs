//! The commands that games add for taking part at a prompt, such as `aos`.

use botyard_runner::GAMES;
use botyard_runner::host::{HostPlan, Keep};
use botyard_web::Landing;
use clap::error::ErrorKind;
use clap::{ArgMatches, Args as _, Command, Error, FromArgMatches, Subcommand};

use crate::match_flags::{Folders, GameArg, MatchFlags};

pub struct Args {
    game: GameArg,
    /// With the game's own flags too.
    matches: ArgMatches,
    pub own: Own,
}

#[derive(clap::Args)]
pub struct Own {
    /// An opponent that enters every round; repeatable
    #[arg(long, value_name = "BOT", default_value = "builtin:greedy")]
    against: Vec<String>,
    #[command(flatten)]
    pub flags: MatchFlags,
}

pub fn run(Args { game, matches, own: Own { against, flags } }: Args) -> anyhow::Result<()> {
    let plan = HostPlan {
        spec: flags.spec(game, &against, against.len() + 1, Folders::Copied)?,
        seeded: flags.seed.is_some(),
        // The opponents wait for the user.
        players: against.len() + 1,
        matches: None,
        tables: 1,
        keep: flags.replay.map_or(Keep::Nothing, Keep::Replay),
    };
    game.console(&plan, &matches, &flags.watching.context(game, Landing::Lobby)?)
}

fn game_with(command: &str) -> Option<GameArg> {
    GAMES.iter().copied().find(|game| game.info().console.is_some_and(|it| it.command == command))
}

impl FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let (command, matches) =
            matches.subcommand().ok_or(Error::new(ErrorKind::MissingSubcommand))?;
        let game = game_with(command).ok_or(Error::new(ErrorKind::InvalidSubcommand))?;
        Ok(Self { game, matches: matches.clone(), own: Own::from_arg_matches(matches)? })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}

impl Subcommand for Args {
    fn augment_subcommands(command: Command) -> Command {
        command.subcommands(GAMES.iter().filter_map(|game| game.info().console).map(|console| {
            let command = Own::augment_args((console.with_flags)(Command::new(console.command)));
            (command.about(console.about))
                .mut_arg("replay", |arg| arg.help("Save the replay of the latest round"))
                .mut_arg("json", |arg| arg.hide(true))
        }))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        game_with(name).is_some()
    }
}
