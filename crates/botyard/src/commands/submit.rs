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
    match receipt.status {
        CheckStatus::Ready => tracing::info!("{} now plays for you", printable(&title)),
        CheckStatus::Checking if no_wait => {}
        CheckStatus::Checking => {
            bail!("{title} is entered, and plays once the server has checked it")
        }
        CheckStatus::Failed => {
            bail!("{title} did not pass, so it does not play; any earlier one that passed plays on")
        }
    }
    Ok(())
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
