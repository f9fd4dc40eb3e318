use std::path::{Path, PathBuf};

use botyard_bots::BotSpec;
use botyard_core::text::printable;
use botyard_runner::starter;

use crate::match_flags::{GameArg, game_parser};
use crate::output::print;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: GameArg,
    /// The folder to write, whose name the bot takes
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// python, javascript, java, rust, cpp, go or lua, as the game has them [default: the game's first]
    #[arg(long)]
    lang: Option<String>,
}

pub fn run(Args { game, folder, lang }: Args) -> anyhow::Result<()> {
    let kit = starter::write_kit(game, lang.as_deref(), &folder)?;
    // A folder that is named like a built-in bot or a command needs `./` in front.
    let is_plain = BotSpec::is_plain_path(&folder.to_string_lossy());
    let folder = if is_plain { folder } else { Path::new(".").join(folder) };
    let spec = printable(&shell_words::quote(&folder.to_string_lossy())).into_owned();
    let strategy = folder.join(kit.files[1].0);
    let commands = starter::first_commands(game, &spec);
    print(format!(
        "Your ideas go into {}. Next:\n\n{commands}",
        printable(&strategy.to_string_lossy())
    ))
}
