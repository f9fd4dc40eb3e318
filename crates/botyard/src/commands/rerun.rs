use std::path::PathBuf;

use botyard_bots::Sandboxed;
use botyard_core::InputError;
use botyard_core::text::{counted, printable};
use botyard_runner::{Difference, Rerun, RerunPlan, RunContext, files};

use crate::match_flags::{BOT_HELP, Folders, SettingFlags};
use crate::output::{print, print_json};
use crate::signals::stop_on_signal;

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// Whose requests to send, counted from 0
    #[arg(long, value_name = "N")]
    seat: usize,
    #[arg(help = BOT_HELP)]
    bot: String,
    /// Stop after this round, or this second of play
    #[arg(long, value_name = "STEP")]
    stop_at: Option<u32>,
    #[command(flatten)]
    limits: SettingFlags,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { replay, seat, bot, stop_at, limits, json }: Args) -> anyhow::Result<()> {
    let (game, replay) = files::read_replay_with_game(&replay)?;
    let usual = game.resolve_settings(&[])?;
    if limits.resolve(game, Sandboxed::Nothing)?.0.settings != usual {
        let cause = "a rerun has the replay's settings; only the sandbox's limits can be set";
        return Err(InputError::new(cause).into());
    }
    let plan = RerunPlan {
        replay: &replay,
        seat,
        spec: limits.spec(game, &[bot], Folders::InPlace)?,
        stop_at,
    };
    let rerun = game.rerun(&plan, &RunContext { stop: stop_on_signal()?, events: None })?;
    let step = format!("{} {}", game.info().step, rerun.step);
    if json { print_json(&rerun) } else { print(to_text(&rerun, &step)) }?;
    rerun.failure.map_or(Ok(()), |why| anyhow::bail!("the bot gave no answer in {step}: {why}"))
}

fn to_text(rerun: &Rerun, step: &str) -> String {
    let sent = format!("sent {}, up to {step}", counted(rerun.requests as usize, "request"));
    let Some(Difference { title, request, recorded, answer, .. }) = &rerun.first_difference else {
        return format!("{sent}: no answer differs from the recorded one");
    };
    let mut text = format!(
        "{sent}: {} differed, first in {title}",
        counted(rerun.differences as usize, "answer")
    );
    for (label, part) in [("sent", request), ("recorded", recorded), ("now", answer)] {
        part.lines().for_each(|line| text += &format!("\n  {label:<8}  {}", printable(line)));
    }
    text
}
