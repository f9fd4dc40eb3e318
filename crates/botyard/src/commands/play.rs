//! `botyard play`: one match.

use botyard_core::text::printable;
use botyard_devtools::diagnose_match;
use botyard_referee::{Game, Purpose, play};
use botyard_results::write_replay;
use botyard_web::Landing;

use crate::match_flags::{BOT_HELP, MatchFlags};
use crate::registry::game_parser;
use crate::result_output::ResultOutput;
use crate::setting_flags::FolderMode;
use crate::watching::keep_showing;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    #[arg(value_name = "BOT", required = true, help = BOT_HELP)]
    bots: Vec<String>,
    #[command(flatten)]
    pub flags: MatchFlags,
}

pub fn run(Args { game, bots, flags }: Args) -> anyhow::Result<()> {
    let mut spec = flags.spec(game, &bots, bots.len(), FolderMode::InPlace)?;
    if spec.no_timeout {
        spec.purpose = Purpose::DebuggedMatch;
    }
    let context = flags.watching.context(game, Landing::FirstMatch)?;
    let replay = play(&spec, &context)?;
    // A crash may turn out to be the fault of this machine, and the match then has no result.
    for hint in diagnose_match(&spec.bots, &replay)? {
        tracing::info!("{}", printable(&hint));
    }
    let saved = flags.replay.as_ref().map_or(Ok(()), |path| write_replay(path, &replay));
    // A replay that cannot be saved does not cost the result too.
    let path = if saved.is_ok() { flags.replay } else { None };
    let path = path.map(|path| path.display().to_string());
    let printed = ResultOutput { result: &replay.result, replay: path }.print(flags.json);
    saved?;
    printed?;
    if flags.watching.watch {
        keep_showing(&context.stop);
    }
    Ok(())
}
