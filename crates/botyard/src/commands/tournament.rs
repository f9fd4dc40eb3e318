use std::path::{Path, PathBuf};

use botyard_batch::MachineFaults;
use botyard_batch::tournament::{
    BotProblem, EntrantStanding, System, Tournament, TournamentSummary,
};
use botyard_bots::{BotSpec, Sandboxed};
use botyard_core::text::{counted, printable};
use botyard_core::{InputError, Seed};
use botyard_runner::Interrupted;
use botyard_web::{Links, report};
use clap::value_parser;

use crate::match_flags::{BOT_HELP, GameArg, game_parser};
use crate::output::{print, print_json, table};
use crate::progress::Progress;
use crate::series_flags::SeriesFlags;
use crate::signals::stop_on_signal;

const MOST_BOTS: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: GameArg,
    #[arg(value_name = "BOT", required = true, help = BOT_HELP)]
    bots: Vec<String>,
    /// Leave out a bot that a pattern has taken in; repeatable
    #[arg(long, value_name = "BOT")]
    without: Vec<String>,
    /// Who plays whom
    #[arg(long, value_name = "F", default_value = "round-robin")]
    format: System,
    /// Maps for each table; each is played from every seat
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// Bots in a match
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u16).range(2..))]
    seats: u16,
    /// Rounds of a Swiss tournament [default: two more than a knockout would take]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=100))]
    rounds: Option<u16>,
    /// Keep the results, the replays, a CSV and a report here; the same command goes on from them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: SeriesFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (tournament, stop, flags) = (plan(&args)?, stop_on_signal()?, &args.flags);
    let mut opened = tournament
        .open(&flags.resources, &stop)
        .map_err(|error| offer_to_go_without(flags.explain(error)))?;
    let (done, total) = (opened.results.matches(), opened.results.matches_in_all());
    match done {
        0 => tracing::info!("playing {total} matches"),
        _ => tracing::info!("{done} of {total} matches are played already"),
    }
    let mut progress = Progress::counting(done, total);
    let played = opened.play(move || progress.count());
    let saved = args.out.iter().try_for_each(|folder| {
        let page = report(&opened.results, Links::Files);
        botyard_results::write_atomically(&folder.join("report.html"), |file| {
            file.write_all(page.as_bytes())
        })
    });

    let summary = opened.results.summary();
    if flags.json { print_json(&summary) } else { print(to_text(&summary)) }?;
    if let Some(folder) = &args.out {
        let folder = folder.to_string_lossy();
        tracing::info!("the report and the matches: botyard view {}", shell_words::quote(&folder));
        if played.as_ref().is_err_and(|error| error.is::<Interrupted>() || summary.unplayed > 0) {
            tracing::info!("the same command goes on from here");
        }
    }
    played?;
    Ok(saved?)
}

fn offer_to_go_without(error: anyhow::Error) -> anyhow::Error {
    let Some(MachineFaults(faults)) = error.downcast_ref() else { return error };
    let flags = faults.iter().flat_map(|(bot, _)| ["--without", bot]);
    anyhow::anyhow!("{error}\nMend this machine, or add: {}", shell_words::join(flags))
}

fn plan(args: &Args) -> Result<Tournament<'_>, InputError> {
    // A pattern that names the bots may take in the folder too, once that is there.
    let out = args.out.as_ref().and_then(|out| out.canonicalize().ok());
    let is_bot = |bot: &&String| out.is_none() || Path::new(bot).canonicalize().ok() != out;
    let is_named = |bot: &String, others: &[String]| {
        others.iter().any(|other| Path::new(other) == Path::new(bot))
    };
    if let Some(unknown) = args.without.iter().find(|bot| !is_named(bot, &args.bots)) {
        return Err(InputError::new(format!("`{unknown}` is none of the bots")).within("--without"));
    }
    let wanted = args.bots.iter().filter(is_bot).filter(|bot| !is_named(bot, &args.without));
    let named = wanted.map(|bot| BotSpec::parse(bot, args.game));
    let named = named.collect::<Result<Vec<_>, _>>()?;
    let (seats, bots) = (usize::from(args.seats), named.len());
    let (spec, options) = args.flags.resolve(args.game, seats, Sandboxed::Folders)?;
    if !(seats..=MOST_BOTS).contains(&bots) {
        let bots = counted(bots, "bot");
        return Err(InputError::new(format!(
            "a tournament takes {seats} to {MOST_BOTS} bots, not {bots}"
        )));
    }
    if args.rounds.is_some() && args.format != System::Swiss {
        return Err(InputError::new(
            "--rounds is for --format swiss; a match's length is a setting, as in --set rounds=100",
        ));
    }
    Ok(Tournament {
        spec,
        seed: args.flags.seed.map(Seed),
        bots: named,
        options,
        system: args.format,
        seats,
        games: args.games,
        swiss_rounds: args.rounds.map(usize::from),
        out: args.out.clone(),
    })
}

fn to_text(summary: &TournamentSummary) -> String {
    let cells = |row: &EntrantStanding| {
        let (rating, interval) = match (row.estimate(), &row.details.withdrawn) {
            (Some(it), _) => {
                (format!("{:.0}", it.value), format!("{:.0} to {:.0}", it.low, it.high))
            }
            (None, Some(_)) => (String::new(), "could not play".to_owned()),
            (None, None) => Default::default(),
        };
        let tally = row.tally;
        let counts =
            [tally.wins, tally.draws, tally.losses, tally.faults].map(|count| count.to_string());
        [row.rank.to_string(), row.name.clone(), rating, interval].into_iter().chain(counts)
    };
    let header = ["rank", "name", "rating", "95% interval", "wins", "draws", "losses", "faults"];
    let TournamentSummary { game, seed: Seed(seed), matches, unplayed, standings, problems } =
        summary;
    let rest = if *unplayed > 0 { format!(", {unplayed} still to play") } else { String::new() };
    let table = table(header, standings.iter().map(cells));
    let mut text = format!("{game}, seed {seed}, {matches} matches{rest}\n\n{table}");
    if !problems.is_empty() {
        text += "\n\nThe first problem of each bot that had any:";
    }
    for BotProblem { name, number, detail } in problems {
        text += &format!("\n  {}, match {number}: {}", printable(name), printable(detail));
    }
    text
}
