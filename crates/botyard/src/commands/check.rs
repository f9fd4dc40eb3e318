use botyard_bots::{BotSpec, Sandboxed};
use botyard_runner::{CheckMatch, RunContext, examine, examine_in_sandbox};
use serde_json::json;

use crate::match_flags::{BOT_HELP, GameArg, SettingFlags, game_parser};
use crate::output::{print, print_json};
use crate::signals::stop_on_signal;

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
    settings.assume("startup", json!(CheckMatch::STARTUP));
    let (spec, options) = settings.resolve(game, Sandboxed::Nothing)?;
    let named = BotSpec::parse(&bot, game)?;
    let spec = spec.with_bots(vec![named.prepare(game, &options)?]);
    let context = RunContext { stop: stop_on_signal()?, events: None };
    let mut report = examine(game, &spec, &context)?;
    examine_in_sandbox(game, (&named, &options), &spec, &context, &mut report)?;
    if json {
        print_json(&json!({"ok": report.is_ok(), "checks": report.0}))?;
    } else {
        report.0.iter().try_for_each(print)?;
    }
    anyhow::ensure!(report.is_ok(), "the bot did not pass");
    Ok(())
}
