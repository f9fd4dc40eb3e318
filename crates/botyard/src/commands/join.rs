//! `botyard join`: a bot on this machine plays at a host.

use std::num::NonZero;
use std::path::PathBuf;

use botyard_join::{Host, JoinPlan, JoinedMatch, join};
use botyard_link::CommandLine;
use serde::Serialize;

use crate::match_flags::BOT_HELP;
use crate::out_folder::OutFolder;
use crate::output::{print, print_json};
use crate::registry::registry;
use crate::result_output::ResultOutput;
use crate::signals::stop_on_signal;

#[derive(clap::Args)]
pub struct Args {
    /// The address that the host prints, such as 192.168.1.20:61111
    host: String,
    #[arg(help = BOT_HELP)]
    bot: String,
    /// Leave after this many matches [default: play until Ctrl-C, or the host's last match]
    #[arg(long, value_name = "N")]
    matches: Option<NonZero<u64>>,
    /// Keep the replays here; a later run adds to them [default: a new folder among the kept runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep no replays
    #[arg(long, conflicts_with = "out")]
    no_keep: bool,
    /// How to start a bot that has no bot.toml, instead of recognising its language
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// Do not show what the bot prints
    #[arg(long)]
    pub quiet: bool,
    /// Print each result as one line of JSON
    #[arg(long)]
    json: bool,
}

/// A result as `--json` prints it.
#[derive(Serialize)]
struct JoinedOutput<'a> {
    #[serde(flatten)]
    output: ResultOutput<'a>,
    #[serde(rename = "match")]
    number: u64,
    seat: usize,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let run = args.run.map(CommandLine::try_from).transpose();
    let run = run.map_err(|error| error.within("--run"))?;
    let host = Host::find(&args.host, registry())?;
    let label = format!("{}-join", host.game().info.name);
    let out = OutFolder::choose(args.out.as_deref(), !args.no_keep, &label)?;
    let plan = JoinPlan { bot: &args.bot, run, matches: args.matches, folder: out.path() };
    let stop = stop_on_signal()?;
    let mut printed = Ok(());
    join(&host, plan, &stop, &mut |joined| {
        if printed.is_ok() {
            printed = print_match(joined, args.json).inspect_err(|_| stop.cancel());
        }
    })?;
    printed?;
    if let Some(path) = out.lasting_path() {
        tracing::info!("watch the matches with: botyard view {path}");
    }
    Ok(())
}

fn print_match(joined: &JoinedMatch, json: bool) -> anyhow::Result<()> {
    let output = ResultOutput { result: &joined.result, replay: joined.replay.clone() };
    if json {
        return print_json(&JoinedOutput { output, number: joined.number, seat: joined.seat });
    }
    print(format!("match {}: {}\n", joined.number, output.to_text()))
}
