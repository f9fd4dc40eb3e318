//! `botyard new`: a small bot to start from.

use std::path::{Path, PathBuf};

use botyard_bots::BotSpec;
use botyard_core::text::printable;
use botyard_devtools::new_bot::{first_commands, write_kit};
use botyard_link::shell;
use botyard_referee::Game;

use crate::output::print;
use crate::registry::game_parser;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    /// The folder to write, whose name the bot takes
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// python, javascript, java, rust, cpp, go or lua, as the game has them [default: the game's
    /// first]
    #[arg(long)]
    lang: Option<String>,
}

pub fn run(Args { game, folder, lang }: Args) -> anyhow::Result<()> {
    let kit = write_kit(game, lang.as_deref(), &folder)?;
    // A folder that is named like a built-in bot or a command needs `./` in front.
    let is_plain = BotSpec::is_plain_path(&folder.to_string_lossy());
    let folder = if is_plain { folder } else { Path::new(".").join(folder) };
    let spec = printable(&shell::quote(&folder.to_string_lossy())).into_owned();
    let strategy = folder.join(kit.strategy_file());
    let commands = first_commands(game, &spec);
    print(format!(
        "Your ideas go into {}. Next:\n\n{commands}",
        printable(&strategy.to_string_lossy())
    ))
}
