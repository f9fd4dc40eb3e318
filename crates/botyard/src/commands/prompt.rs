//! The commands that games add for taking part at a prompt, such as `aos`.

use botyard_host::{HostPlan, Output, run_prompt};
use botyard_referee::{Game, Prompt};
use botyard_web::Landing;
use clap::error::ErrorKind;
use clap::{ArgMatches, Args as _, Command, Error, FromArgMatches, Subcommand};

use crate::match_flags::MatchFlags;
use crate::registry::registry;
use crate::setting_flags::FolderMode;

/// The arguments of a game's prompt.
pub struct Args {
    game: &'static Game,
    prompt: &'static Prompt,
    /// All that was given, with the game's own flags.
    matches: ArgMatches,
    pub shared: SharedFlags,
}

#[derive(clap::Args)]
pub struct SharedFlags {
    /// An opponent that enters every round; repeatable
    #[arg(long, value_name = "BOT", default_value = "builtin:greedy")]
    against: Vec<String>,
    #[command(flatten)]
    pub flags: MatchFlags,
}

pub fn run(Args { game, prompt, matches, shared }: Args) -> anyhow::Result<()> {
    let SharedFlags { against, flags } = shared;
    // The opponents wait for the user.
    let players = against.len() + 1;
    let plan = HostPlan {
        spec: flags.spec(game, &against, players, FolderMode::Copied)?,
        seeded: flags.seed.is_some(),
        players,
        matches: None,
        tables: 1,
        output: flags.replay.map_or(Output::Nothing, Output::Replay),
        student_pages: None,
    };
    let context = flags.watching.context(game, Landing::Lobby)?;
    Ok(run_prompt(&plan, prompt, matches, &context)?)
}

fn prompts() -> impl Iterator<Item = (&'static Game, &'static Prompt)> {
    registry().games().iter().filter_map(|game| Some((game, game.prompt.as_ref()?)))
}

fn subcommand_of(prompt: &Prompt) -> Command {
    let command = (prompt.with_flags)(Command::new(prompt.command));
    SharedFlags::augment_args(command)
        .about(prompt.about)
        .mut_arg("replay", |arg| arg.help("Save the replay of the latest round"))
        .mut_arg("json", |arg| arg.hide(true))
}

impl FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let (name, matches) =
            matches.subcommand().ok_or(Error::new(ErrorKind::MissingSubcommand))?;
        let found = prompts().find(|(_, prompt)| prompt.command == name);
        let (game, prompt) = found.ok_or(Error::new(ErrorKind::InvalidSubcommand))?;
        let shared = SharedFlags::from_arg_matches(matches)?;
        Ok(Self { game, prompt, matches: matches.clone(), shared })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Subcommand for Args {
    fn augment_subcommands(command: Command) -> Command {
        command.subcommands(prompts().map(|(_, prompt)| subcommand_of(prompt)))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        prompts().any(|(_, prompt)| prompt.command == name)
    }
}
