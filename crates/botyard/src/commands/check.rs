use botyard_core::text::{printable, shorten};
use botyard_runner::{Check, Controls, Trial};
use serde_json::json;

use crate::match_flags::{BOT_HELP, GameArg, SettingFlags, game_parser, stop_on_signal};
use crate::output::{print, print_json};

/// A request can be very long, and `--json` has all of it.
const MOST_CHARS: usize = 400;
const MOST_LINES: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: GameArg,
    #[arg(help = BOT_HELP)]
    bot: String,
    #[command(flatten)]
    settings: SettingFlags,
    /// Show on stderr what the bot prints
    #[arg(long)]
    pub logs: bool,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { game, bot, mut settings, json, .. }: Args) -> anyhow::Result<()> {
    settings.assume("startup", json!(Trial::STARTUP));
    let spec = settings.spec(game, &[bot])?;
    let report = game.check(&spec, &Controls { stop: stop_on_signal()?, audience: None })?;
    if json {
        print_json(&json!({"ok": report.is_ok(), "checks": report.0}))?;
    } else {
        report.0.iter().try_for_each(|check| print(to_text(check)))?;
    }
    anyhow::ensure!(report.is_ok(), "the bot did not pass");
    Ok(())
}

fn to_text(Check { name, ok, finding, .. }: &Check) -> String {
    let Some(finding) = finding else { return format!("passed   {name}") };
    let mut text = format!("{}  {name}", if *ok { "warning" } else { "FAILED " });
    let bytes = [("sent", &finding.sent), ("got", &finding.got), ("log", &finding.log)];
    text += &format!("\n    what  {}", printable(&finding.problem));
    for (label, part) in bytes {
        let lines = Vec::from_iter(part.iter().flat_map(|part| part.lines()));
        for line in &lines[lines.len().saturating_sub(MOST_LINES)..] {
            text += &format!("\n    {label:<4}  {}", shorten(&printable(line), MOST_CHARS));
        }
    }
    text + &format!("\n    cure  {}", finding.cure)
}
