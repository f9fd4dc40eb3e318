use std::time::Duration;

use anyhow::Context;
use botyard_contest::{Client, Entry, Status};
use botyard_core::text::printable;

use crate::match_flags::{GameArg, game_parser};
use crate::output::{print, print_json};

#[derive(clap::Args)]
#[command(after_help = "Your team's token is read from BOTYARD_TOKEN.")]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: GameArg,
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
    let (client, entry) = (Client::new(&server, &token)?, Entry::read(&bot)?);
    let mut receipt = client.enter(game.info().name, &entry)?;
    let (title, page) = (format!("{} v{}", receipt.name, receipt.number), client.page_of(&receipt));
    tracing::info!("entered as {}: {page}", printable(&title));
    // A version that is still being checked has an output only if the server is in trouble.
    while receipt.status == Status::Checking && receipt.output.is_empty() && !no_wait {
        std::thread::sleep(Duration::from_millis(300));
        receipt = client
            .look_again(&receipt)
            .context("it is entered, but the wait for its check ended")?;
    }
    if json {
        print_json(&receipt)?;
    } else {
        receipt.output.lines().try_for_each(|line| print(printable(line)))?;
    }
    anyhow::ensure!(
        receipt.status != Status::Failed,
        "{title} did not pass, so it does not play; an earlier version that did plays on"
    );
    anyhow::ensure!(
        receipt.status != Status::Checking || no_wait,
        "{title} is entered, and plays once the server has checked it"
    );
    if receipt.status == Status::Ready {
        tracing::info!("{} now plays for you", printable(&title));
    }
    Ok(())
}
