//! `botyard rerun`: a bot gets the requests of a replay again.

use std::num::ParseIntError;
use std::path::PathBuf;

use botyard_bots::Sandboxed;
use botyard_core::InputError;
use botyard_core::text::{counted, printable};
use botyard_devtools::{Difference, RerunPlan, RerunResult, rerun};
use botyard_referee::RunContext;

use crate::match_flags::BOT_HELP;
use crate::output::{print, print_json};
use crate::registry::read_replay_with_game;
use crate::setting_flags::{FolderMode, SettingFlags};
use crate::signals::stop_on_signal;

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// Whose requests to send, counted from 0
    #[arg(long, value_name = "N")]
    seat: usize,
    #[arg(help = BOT_HELP)]
    bot: String,
    /// Stop after this round, or this second of play, such as 187 or 3:07
    #[arg(long, value_name = "STEP", value_parser = parse_step)]
    stop_at: Option<u32>,
    #[command(flatten)]
    limits: SettingFlags,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

/// Reads a step's number, or a time as errors give it.
fn parse_step(text: &str) -> Result<u32, ParseIntError> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    Ok(minutes.parse::<u32>()?.saturating_mul(60).saturating_add(seconds.parse()?))
}

pub fn run(Args { replay, seat, bot, stop_at, limits, json }: Args) -> anyhow::Result<()> {
    let (game, replay) = read_replay_with_game(&replay)?;
    let (spec, _) = limits.resolve(game, Sandboxed::Nothing)?;
    if spec.settings != game.default_settings() {
        let cause = "a rerun has the replay's settings; only the sandbox's limits can be set";
        return Err(InputError::new(cause).into());
    }
    let bot = limits.spec(game, &[bot], FolderMode::InPlace)?.bots.remove(0);
    let plan = RerunPlan { game, replay: &replay, seat, bot, stop_at };
    let result = rerun(plan, &RunContext::unwatched(stop_on_signal()?))?;
    let step = format!("{} {}", game.rules.step_name(), result.step);
    if json {
        print_json(&result)?;
    } else {
        print(to_text(&result, &step))?;
    }
    if let Some(why) = result.failure {
        anyhow::bail!("the bot gave no answer in {step}: {why}");
    }
    Ok(())
}

fn to_text(rerun: &RerunResult, step: &str) -> String {
    let sent = format!("sent {}, up to {step}", counted(rerun.requests as usize, "request"));
    let Some(Difference { title, request, recorded, answer, .. }) = &rerun.first_difference else {
        return format!("{sent}: no answer differs from the recorded one");
    };
    let mut text = format!(
        "{sent}: {} differed, first in {title}",
        counted(rerun.differences as usize, "answer")
    );
    for (label, part) in [("sent", request), ("recorded", recorded), ("now", answer)] {
        for line in part.lines() {
            text += &format!("\n  {label:<8}  {}", printable(line));
        }
    }
    text
}
