//! `botyard submit`, which enters a team's bot into a contest.

use std::time::Duration;

use anyhow::{Context, bail};
use botyard_contest::{CheckStatus, ContestClient, Receipt, Submission};
use botyard_core::text::printable;
use botyard_referee::Game;

use crate::output::{print, print_json};
use crate::registry::game_parser;

const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// The arguments of `botyard submit`.
#[derive(clap::Args)]
#[command(after_help = "Your team's token is read from BOTYARD_TOKEN.")]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    /// A folder, a zip file, a source file or a URL
    bot: String,
    /// The contest's address
    #[arg(long, value_name = "URL", env = "BOTYARD_SERVER")]
    server: String,
    /// Do not wait for the server's build and check
    #[arg(long)]
    no_wait: bool,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { game, bot, server, no_wait, json }: Args) -> anyhow::Result<()> {
    let token = std::env::var("BOTYARD_TOKEN").unwrap_or_default();
    let client = ContestClient::new(&server, &token)?;
    let submission = Submission::read(&bot)?;
    let mut receipt = client.submit(game.info.name, &submission)?;
    let title = format!("{} v{}", receipt.name, receipt.number);
    tracing::info!("entered as {}: {}", printable(&title), client.page_of(&receipt));
    if !no_wait {
        receipt = wait_for_check(&client, receipt)?;
    }
    if json {
        print_json(&receipt)?;
    } else {
        for line in receipt.output.lines() {
            print(printable(line))?;
        }
    }
    if no_wait {
        return Ok(());
    }
    let verdict = printable(&describe_verdict(&title, &receipt)).to_string();
    if receipt.status != CheckStatus::Ready {
        bail!(verdict);
    }
    tracing::info!("{verdict}");
    Ok(())
}

/// Says how a version's check went, and which version plays for the team now.
fn describe_verdict(title: &str, receipt: &Receipt) -> String {
    if receipt.playing_number == Some(receipt.number) {
        return format!("{title} now plays for you");
    }
    let outcome = match receipt.status {
        CheckStatus::Ready => "passed its check",
        CheckStatus::Checking => "is entered, but the server has not checked it yet",
        CheckStatus::Failed => "did not pass, so it does not play",
        CheckStatus::Superseded => "was superseded before it was checked",
    };
    let who_plays = match receipt.playing_number {
        Some(number) => format!("v{number} plays for you"),
        None if receipt.is_withdrawn => {
            "the organiser has withdrawn your team, so no version plays for you".to_owned()
        }
        None if receipt.status == CheckStatus::Ready => return format!("{title} {outcome}"),
        None => "no version plays for you yet".to_owned(),
    };
    format!("{title} {outcome}; {who_plays}")
}

fn wait_for_check(client: &ContestClient, mut receipt: Receipt) -> anyhow::Result<Receipt> {
    // A version that is still being checked has an output only if the server cannot check it.
    while receipt.status == CheckStatus::Checking && receipt.output.is_empty() {
        std::thread::sleep(POLL_INTERVAL);
        let refreshed = client.refresh(&receipt);
        receipt = refreshed.context("it is entered, but the wait for its check ended")?;
    }
    Ok(receipt)
}
