//! `botyard tournament`: ranking many bots.

use std::path::{Path, PathBuf};

use botyard_batch::BatchError;
use botyard_batch::tournament::{
    BotProblem, EntrantStanding, Results, System, Tournament, TournamentSummary,
};
use botyard_bots::{BotSpec, Sandboxed};
use botyard_core::text::{counted, printable};
use botyard_core::{InputError, Seed};
use botyard_link::shell;
use botyard_referee::Game;
use botyard_results::{WriteError, write_atomically};
use botyard_web::{Disclosure, Links, Report, report};
use clap::value_parser;

use crate::match_flags::BOT_HELP;
use crate::out_folder::OutFolder;
use crate::output::{print, print_json, table};
use crate::progress::Progress;
use crate::registry::game_parser;
use crate::series_flags::SeriesFlags;
use crate::signals::stop_on_signal;

const MOST_BOTS: usize = 1000;

/// The arguments of `botyard tournament`.
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    #[arg(value_name = "BOT", required = true, help = BOT_HELP)]
    bots: Vec<String>,
    /// Leave out a bot that a pattern has taken in; repeatable
    #[arg(long, value_name = "BOT")]
    without: Vec<String>,
    /// Who plays whom
    #[arg(long, value_name = "F", default_value = "round-robin")]
    format: System,
    /// Seed a knockout or a Swiss tournament in the order named, the best first [default: by lot]
    #[arg(long)]
    seeded: bool,
    /// Maps for each table; each is played from every seat
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// Bots in a match [default: 2, or the fewest that the game takes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(2..))]
    seats: Option<u16>,
    /// Rounds of a Swiss tournament [default: two more than a knockout would take]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=100))]
    rounds: Option<u16>,
    /// Keep the results, the replays, a CSV and a report here; the same command goes on from them
    /// [default: a new folder in ~/.local/share/botyard/runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep nothing of this run
    #[arg(long, conflicts_with = "out")]
    no_keep: bool,
    #[command(flatten)]
    pub flags: SeriesFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let tournament = plan(&args)?;
    let label = format!("{}-tournament", args.game.info.name);
    let out = OutFolder::choose(args.out.as_deref(), !args.no_keep, &label)?;
    let tournament = Tournament { out: out.path().map(Path::to_owned), ..tournament };
    let stop = stop_on_signal()?;
    let flags = &args.flags;
    let opened = tournament.open(&flags.resources, &stop);
    let mut tournament = opened.map_err(|error| with_cure(error, flags))?;

    let done = tournament.results.matches();
    let total = tournament.results.matches_in_all();
    match done {
        0 => tracing::info!("playing {total} matches"),
        _ => tracing::info!("{done} of {total} matches are played already"),
    }
    out.announce();
    let mut progress = Progress::counting(done, total);
    // What was played is saved and shown even if the rest could not be.
    let played = tournament.play(move || progress.count_match());
    let saved = write_report(&out, &tournament.results);

    // Standings under a game that is broken would mislead.
    if let Err(error @ BatchError::Game(_)) = played {
        return Err(error.into());
    }
    let summary = tournament.results.summary();
    if flags.json {
        print_json(&summary)?;
    } else {
        print(to_text(&summary))?;
    }
    if let Some(folder) = out.lasting_path() {
        tracing::info!("the report and the matches: botyard view {folder}");
        let was_interrupted = matches!(played, Err(BatchError::Interrupted));
        if was_interrupted || played.is_err() && summary.unplayed > 0 {
            out.say_how_to_go_on();
        }
    }
    played?;
    Ok(saved?)
}

fn write_report(out: &OutFolder, results: &Results) -> Result<(), WriteError> {
    let Some(folder) = out.path() else { return Ok(()) };
    let Report { page, .. } = report(results, folder, Links::Commands, Disclosure::Everything);
    let path = folder.join("report.html");
    let written = write_atomically(&path, |file| file.write_all(page.as_bytes()));
    if let (Err(error), OutFolder::Kept(_)) = (&written, out) {
        tracing::warn!("{error}");
        return Ok(());
    }
    written
}

/// Adds the flags that would get around a fault of this machine.
fn with_cure(error: BatchError, flags: &SeriesFlags) -> anyhow::Error {
    if let Some(offer) = flags.offer_no_sandbox(&error) {
        return offer;
    }
    let BatchError::MachineFaults(faults) = &error else { return error.into() };
    let without = faults.0.iter().flat_map(|bot| ["--without", &bot.spec]);
    anyhow::anyhow!("{error}\nMend this machine, or add: {}", shell::join(without))
}

fn plan(args: &Args) -> Result<Tournament<'_>, InputError> {
    let bots = wanted_bots(args)?;
    let seats = args.seats.map_or(args.game.info.usual_players().max(2), usize::from);
    let (spec, options) = args.flags.resolve(args.game, seats, Sandboxed::Folders)?;
    if !(seats..=MOST_BOTS).contains(&bots.len()) {
        let bots = counted(bots.len(), "bot");
        return Err(InputError::new(format!(
            "a tournament takes {seats} to {MOST_BOTS} bots, not {bots}"
        )));
    }
    if args.rounds.is_some() && args.format != System::Swiss {
        return Err(InputError::new(
            "--rounds is for --format swiss; a match's length is a setting, as in --set rounds=100",
        ));
    }
    if args.seeded && !args.format.has_rounds() {
        return Err(InputError::new("--seeded is for --format knockout and --format swiss"));
    }
    Ok(Tournament {
        spec,
        seed: args.flags.seed.map(Seed),
        bots,
        options,
        system: args.format,
        is_seeded: args.seeded,
        seats,
        maps_a_table: args.games,
        swiss_rounds: args.rounds.map(usize::from),
        out: None,
    })
}

/// The bots that are named, less those of `--without`.
fn wanted_bots(args: &Args) -> Result<Vec<BotSpec<'_>>, InputError> {
    let is_among =
        |bot: &str, bots: &[String]| bots.iter().any(|other| Path::new(other) == Path::new(bot));
    if let Some(unknown) = args.without.iter().find(|bot| !is_among(bot, &args.bots)) {
        let cause = format!("`{unknown}` is none of the bots");
        return Err(InputError::new(cause).within("--without"));
    }
    // A pattern that names the bots may take in the folder of `--out` too, once that is there.
    let out = args.out.as_ref().and_then(|out| out.canonicalize().ok());
    let mut bots = Vec::new();
    for bot in &args.bots {
        let is_out_folder = out.is_some() && Path::new(bot).canonicalize().ok() == out;
        if !is_out_folder && !is_among(bot, &args.without) {
            bots.push(BotSpec::parse(bot, args.game)?);
        }
    }
    Ok(bots)
}

fn to_text(summary: &TournamentSummary) -> String {
    let TournamentSummary { matches, unplayed, standings, problems, .. } = summary;
    let mut text = format!("{}, seed {}, {matches} matches", summary.game, summary.seed.0);
    if *unplayed > 0 {
        text += &format!(", {unplayed} still to play");
    }
    let header = ["rank", "name", "rating", "95% interval", "wins", "draws", "losses", "faults"];
    text += "\n\n";
    text += &table(header, standings.iter().map(to_cells));
    let notes = summary.notes();
    if !notes.is_empty() {
        text += "\n";
    }
    for note in notes {
        text += &format!("\n{}", printable(&note));
    }
    if !problems.is_empty() {
        text += "\n\nThe first problem of each bot that had any:";
    }
    for BotProblem { name, number, detail } in problems {
        text += &format!("\n  {}, match {number}: {}", printable(name), printable(detail));
    }
    text
}

fn to_cells(row: &EntrantStanding) -> Vec<String> {
    let rating = row.rating.map(|rating| format!("{rating:.0}")).unwrap_or_default();
    let interval = match row.estimate() {
        Some(rating) => format!("{:.0} to {:.0}", rating.low, rating.high),
        None if row.details.withdrawn.is_some() => "could not play".to_owned(),
        None => String::new(),
    };
    let counts = [row.tally.wins, row.tally.draws, row.tally.losses, row.tally.faults];
    let mut cells = vec![row.rank.to_string(), row.name.clone(), rating, interval];
    cells.extend(counts.map(|count| count.to_string()));
    cells
}
