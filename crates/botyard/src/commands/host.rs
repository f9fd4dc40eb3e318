//! `botyard host`: matches for bots that others start.

use std::fmt::Display;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_core::text::counted;
use botyard_host::{HostPlan, HostedMatch, Output, host};
use botyard_referee::Game;
use botyard_stats::{RunningStandings, Standing};

use crate::address::listen_address;
use crate::match_flags::{BOT_HELP, MatchFlags};
use crate::out_folder::OutFolder;
use crate::output::{print, print_json, table};
use crate::registry::game_parser;
use crate::result_output::ResultOutput;
use crate::setting_flags::FolderMode;
use crate::watching::keep_showing;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    #[arg(value_name = "BOT")]
    #[arg(help = format!("The host's own, which play every match: {BOT_HELP}"))]
    bots: Vec<String>,
    /// Seats in a match, or the fewest that start a round of a standing arena [default: one more
    /// than the bots named, and at least 2]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Where bots register: HOST:PORT, or one of the two [default: 127.0.0.1 and the game's port]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Stop after this many matches [default: go on until Ctrl-C]
    #[arg(long, value_name = "N")]
    matches: Option<NonZero<u64>>,
    /// Keep replays, results and standings here; a later run goes on from them [default: a new
    /// folder in ~/.local/share/botyard/runs]
    #[arg(long, value_name = "DIR", conflicts_with = "replay")]
    out: Option<PathBuf>,
    /// Keep nothing of this run
    #[arg(long, conflicts_with_all = ["out", "replay"])]
    no_keep: bool,
    /// The most matches at once
    #[arg(long, value_name = "N", default_value_t = 32)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    #[command(flatten)]
    pub flags: MatchFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Some(hosting) = &args.game.hosting else {
        let name = args.game.info.name;
        let cause =
            format!("{name} has no way for bots to join; name them in `botyard play {name}`");
        return Err(InputError::new(cause).into());
    };
    let address = listen_address(args.listen.as_deref(), hosting.port)?;
    let mut plan = plan(&args)?;
    let keep = !args.no_keep && args.flags.replay.is_none();
    let out =
        OutFolder::choose(args.out.as_deref(), keep, &format!("{}-host", args.game.info.name))?;
    plan.output = out.path().map(Path::to_owned).map_or(plan.output, Output::Folder);
    let context = args.flags.watching.host_context(&mut plan)?;
    let mut printed = Ok(());
    let standings =
        host(&plan, hosting.mode, address, &context, &|| out.announce(), &mut |record| {
            if printed.is_ok() {
                printed =
                    print_record(record, args.flags.json).inspect_err(|_| context.stop.cancel());
            }
        })?;
    printed?;
    if !args.flags.json {
        print_standings(&standings)?;
    }
    out.say_how_to_go_on();
    if args.flags.watching.watch {
        keep_showing(&context.stop);
    }
    Ok(())
}

fn plan(args: &Args) -> anyhow::Result<HostPlan> {
    let own = args.bots.len();
    let players = args.players.unwrap_or((own + 1).max(args.game.info.usual_players()));
    if players <= own {
        let cause = format!("with {} named, no seat is left for others", counted(own, "bot"));
        return Err(InputError::new(cause).within(format!("--players {players}")).into());
    }
    let matches = args.matches.map(NonZero::get);
    let output = match args.flags.replay.clone() {
        Some(file) if matches == Some(1) => Output::Replay(file),
        Some(_) => {
            let cause = "--replay holds one match; add --matches 1, or use --out DIR";
            return Err(InputError::new(cause).into());
        }
        None => Output::Nothing,
    };
    let mut spec = args.flags.spec(args.game, &args.bots, players, FolderMode::Copied)?;
    // The projector shows no drawings, so watching is no reason to make them.
    spec.has_drawings = args.out.is_some() || args.flags.replay.is_some();
    Ok(HostPlan {
        spec,
        seeded: args.flags.seed.is_some(),
        players,
        matches,
        tables: args.jobs.into(),
        output,
        student_pages: None,
    })
}

fn print_record(record: &HostedMatch, json: bool) -> anyhow::Result<()> {
    if json {
        return print_json(record);
    }
    let report = ResultOutput { result: &record.result, replay: record.replay.clone() };
    print(format!("match {}: {}\n", record.number, report.to_text()))
}

fn print_standings(standings: &RunningStandings) -> anyhow::Result<()> {
    let rows = standings.rows();
    if rows.is_empty() {
        return Ok(());
    }
    let rows = rows.iter().map(Standing::host_columns).map(|row| {
        let percent = format!("{:.1}", row.percent);
        let score = format!("{:.1}", row.mean_score);
        let rating = row.rating.map(|rating| format!("{rating:.0}")).unwrap_or_default();
        let bounds = row.low.zip(row.high);
        let interval = bounds.map(|(low, high)| format!("{low:.0} to {high:.0}"));
        let cells: [&dyn Display; 11] = [
            &row.rank,
            &row.name,
            &rating,
            &interval.unwrap_or_default(),
            &row.matches,
            &row.wins,
            &row.draws,
            &row.losses,
            &percent,
            &score,
            &row.faults,
        ];
        cells.map(ToString::to_string)
    });
    let header = [
        "rank",
        "name",
        "rating",
        "95% interval",
        "matches",
        "wins",
        "draws",
        "losses",
        "percent",
        "mean score",
        "faults",
    ];
    print(format!("standings\n\n{}", table(header, rows)))
}
