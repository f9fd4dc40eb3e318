//! `botyard check`: takes a bot through the protocol.

use botyard_bots::{BotSpec, Sandboxed};
use botyard_devtools::{check, check_in_sandbox};
use botyard_link::OwnCore;
use botyard_referee::check::CheckMatch;
use botyard_referee::{Game, RunContext};
use serde_json::json;

use crate::match_flags::BOT_HELP;
use crate::output::{print, print_json};
use crate::registry::game_parser;
use crate::setting_flags::SettingFlags;
use crate::signals::stop_on_signal;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    #[arg(help = BOT_HELP)]
    bot: String,
    #[command(flatten)]
    settings: SettingFlags,
    /// Show on stderr what the bot prints
    #[arg(long)]
    pub logs: bool,
    /// Print the result as one line of JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(Args { game, bot, mut settings, json, .. }: Args) -> anyhow::Result<()> {
    settings.assume("startup", json!(CheckMatch::STARTUP));
    let (spec, options) = settings.resolve(game, Sandboxed::Nothing)?;
    let named = BotSpec::parse(&bot, game)?;
    let spec = spec.with_bots(vec![named.prepare(game, &options)?]);
    let context = RunContext::unwatched(stop_on_signal()?);
    let _core = if options.sandboxes_folders() { OwnCore::as_in_tournament() } else { None };
    let mut report = check(&spec, &context)?;
    check_in_sandbox(&spec, &named, &options, &context, &mut report)?;
    if json {
        print_json(&json!({"ok": report.is_ok(), "checks": report.0}))?;
    } else {
        for step in &report.0 {
            print(step)?;
        }
    }
    anyhow::ensure!(report.is_ok(), "the bot did not pass");
    Ok(())
}
