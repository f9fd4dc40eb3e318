//! The commands, and the way from the program's arguments to one of them.

use std::process::ExitCode;

use botyard_referee::Registry;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    admin, backup, bot, check, compare, completions, demo, export, games, grade, host, join, map,
    new, play, prompt, rerun, serve, submit, team, tournament, transcript, verify, view, worker,
};
use crate::exit::{fail, print_failure_of_game};
use crate::{arguments, output, registry};

/// Referees, records and checks matches of bot-programming games.
#[derive(Parser)]
#[command(version, after_help = "Try: botyard demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a match of built-in bots, and watch it in the browser
    Demo(demo::Args),
    /// Write a small bot to start from
    New(new::Args),
    /// Take a bot through the protocol, and say what it gets wrong
    Check(check::Args),
    /// Play one match
    Play(play::Args),
    /// Rank bots by many matches
    Tournament(tournament::Args),
    /// Test whether a new version of a bot is stronger than the old
    Compare(compare::Args),
    /// Grade a class's bots against fixed opponents, with a page for each student
    Grade(grade::Args),
    /// Run a contest, with uploads, a ladder and a final
    Serve(serve::Args),
    /// Get the organiser's token for a contest
    #[command(subcommand)]
    Admin(admin::Args),
    /// Add a contest's teams, and look after their tokens
    #[command(subcommand)]
    Team(team::Args),
    /// Enter a bot into a contest
    Submit(submit::Args),
    /// Copy a contest's data folder, also while its server runs
    Backup(backup::Args),
    /// Play matches for a tournament, a comparison, a grading or a contest on another machine
    Worker(worker::Args),
    /// Wait for bots that others start, seat them, and keep standings
    Host(host::Args),
    /// Play at a host with a bot on this machine, also from behind NAT or a firewall
    Join(join::Args),
    /// Run a built-in bot as a program that speaks its game's protocol
    #[command(subcommand, subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
    Bot(bot::Args),
    #[command(flatten)]
    Prompt(prompt::Args),
    /// Watch a replay, or a tournament, in the browser
    View(view::Args),
    /// Make a replay into one HTML file that needs no server, or a tournament into a folder of them
    Export(export::Args),
    /// Feed a bot what a seat of a replay was sent, with no deadline
    Rerun(rerun::Args),
    /// Play a replay's inputs again, and check every step and the result
    Verify(verify::Args),
    /// Show what one seat of a replay was sent, replied and logged
    Transcript(transcript::Args),
    /// List the games, or one game's bots and settings
    Games(games::Args),
    /// Print a generated map
    Map(map::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
}

/// Runs the program with these games. A `main` does nothing else before it.
pub fn run(games: Registry) -> ExitCode {
    run_as_helper_if_asked();
    botyard_link::set_up_process();
    registry::install(games);
    match parse_arguments().and_then(run_command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => fail(&error),
    }
}

/// Never returns if Botyard has started this process to look after a bot, or to run Lua.
pub fn run_as_helper_if_asked() {
    botyard_link::run_as_helper_if_asked();
    botyard_aos::run_as_helper_if_asked();
}

fn parse_arguments() -> anyhow::Result<Command> {
    match Cli::try_parse_from(arguments::read()?) {
        Ok(cli) => Ok(cli.command),
        Err(error) if error.kind() == ErrorKind::InvalidUtf8 => Err(arguments::not_utf8().into()),
        Err(error) => error.exit(),
    }
}

fn run_command(command: Command) -> anyhow::Result<()> {
    let with_bot_logs = match &command {
        Command::Play(args) => args.flags.logs,
        Command::Host(args) => args.flags.logs,
        Command::Prompt(args) => args.shared.flags.logs,
        Command::Check(args) => args.logs,
        Command::Join(args) => !args.quiet,
        Command::Rerun(_) => true,
        _ => false,
    };
    output::log_to_stderr(with_bot_logs, matches!(command, Command::Serve(_)));
    let wants_json = match &command {
        Command::Play(args) => args.flags.json,
        Command::Host(args) => args.flags.json,
        Command::Tournament(args) => args.flags.json,
        Command::Compare(args) => args.flags.json,
        Command::Grade(args) => args.flags.json,
        Command::Check(args) => args.json,
        _ => false,
    };
    let outcome = dispatch(command);
    if wants_json && let Err(error) = &outcome {
        print_failure_of_game(error);
    }
    outcome
}

fn dispatch(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Play(args) => play::run(args),
        Command::Tournament(args) => tournament::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Admin(args) => admin::run(args),
        Command::Team(args) => team::run(args),
        Command::Submit(args) => submit::run(args),
        Command::Backup(args) => backup::run(args),
        Command::Worker(args) => worker::run(args),
        Command::Host(args) => host::run(args),
        Command::Join(args) => join::run(args),
        Command::Bot(args) => bot::run(args),
        Command::Prompt(args) => prompt::run(args),
        Command::Demo(args) => demo::run(args),
        Command::View(args) => view::run(args),
        Command::Export(args) => export::run(args),
        Command::New(args) => new::run(args),
        Command::Check(args) => check::run(args),
        Command::Rerun(args) => rerun::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Transcript(args) => transcript::run(args),
        Command::Games(args) => games::run(args),
        Command::Map(args) => map::run(args),
        Command::Completions(args) => completions::run(args, Cli::command()),
    }
}
