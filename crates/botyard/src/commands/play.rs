use botyard_core::text::printable;
use botyard_runner::diagnose_match;
use botyard_web::Landing;

use crate::match_flags::{BOT_HELP, Folders, GameArg, MatchFlags, game_parser};
use crate::report::Report;
use crate::watching::keep_showing;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: GameArg,
    #[arg(value_name = "BOT", required = true, help = BOT_HELP)]
    bots: Vec<String>,
    #[command(flatten)]
    pub flags: MatchFlags,
}

pub fn run(Args { game, bots, flags }: Args) -> anyhow::Result<()> {
    let spec = flags.spec(game, &bots, bots.len(), Folders::InPlace)?;
    let context = flags.watching.context(game, Landing::FirstMatch)?;
    let replay = game.play(&spec, &context)?;
    for hint in diagnose_match(&spec.bots, &replay)? {
        tracing::info!("{}", printable(&hint));
    }
    let saved = flags
        .replay
        .map(|path| botyard_results::write_replay(&path, &replay).map(|()| path))
        .transpose();
    // A replay that cannot be saved does not cost the result too.
    let path = saved.as_ref().ok().and_then(|path| Some(path.as_ref()?.display().to_string()));
    let printed = Report { result: &replay.result, replay: path }.print(flags.json);
    saved?;
    printed?;
    if flags.watching.watch {
        keep_showing(&context.stop);
    }
    Ok(())
}
