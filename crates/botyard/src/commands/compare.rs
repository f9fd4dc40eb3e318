//! `botyard compare`: finding out whether one bot is stronger than another.

use botyard_batch::compare::{Comparison, Findings, WorstMap};
use botyard_bots::{BotSpec, Sandboxed};
use botyard_core::InputError;
use botyard_core::text::{counted, printable};
use botyard_link::shell;
use botyard_referee::{Game, MatchError};
use botyard_stats::describe_repeats;
use botyard_stats::sprt::{Bounds, Model, Verdict, threshold};
use serde_json::{Value, json};

use crate::match_flags::BOT_HELP;
use crate::output::{print, print_json};
use crate::progress::Progress;
use crate::registry::game_parser;
use crate::series_flags::SeriesFlags;
use crate::signals::stop_on_signal;

/// The bounds of the test lie within this many Elo of zero.
const WIDEST_BOUND: f64 = 500.0;
/// Every match of a comparison is a duel.
const SEATS: usize = 2;

/// The arguments of `botyard compare`.
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    #[arg(help = BOT_HELP)]
    new: String,
    /// Likewise; DIR@HEAD is the folder as it was last committed
    old: String,
    /// Have both play this bot instead of each other; several take turns
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,
    /// A lead of this or less is not better
    #[arg(long, value_name = "X", default_value_t = 0.0, allow_negative_numbers = true)]
    elo0: f64,
    /// A lead of this or more is better; a wider gap ends sooner
    #[arg(long, value_name = "Y", default_value_t = 10.0, allow_negative_numbers = true)]
    elo1: f64,
    /// Take the bounds as ordinary Elo instead of normalised Elo
    #[arg(long)]
    logistic: bool,
    /// Give up after this many pairs [default: go on until it knows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_pairs: Option<u64>,
    #[command(flatten)]
    pub flags: SeriesFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let comparison = plan(&args)?;
    let stop = stop_on_signal()?;
    let flags = &args.flags;
    let bounds = comparison.bounds;
    let mut progress = Progress::open_ended();
    let show_lead = move |findings: &Findings| progress.show(|| lead_line(findings, bounds));
    let findings = comparison
        .run(&flags.resources, &stop, show_lead)
        .map_err(|error| flags.offer_no_sandbox(&error).unwrap_or_else(|| error.into()))?;
    if flags.json {
        print_json(&to_json(&findings, &comparison))?;
    } else {
        for line in to_lines(&findings, &comparison, &args) {
            print(printable(&line))?;
        }
    }
    if findings.was_interrupted { Err(MatchError::Interrupted.into()) } else { Ok(()) }
}

fn plan(args: &Args) -> Result<Comparison<'_>, InputError> {
    let Args { elo0, elo1, .. } = *args;
    if !(-WIDEST_BOUND <= elo0 && elo0 < elo1 && elo1 <= WIDEST_BOUND) {
        return Err(InputError::new(format!(
            "--elo0 ({elo0}) must be below --elo1 ({elo1}), and both within {WIDEST_BOUND} of 0"
        )));
    }
    let (spec, options) = args.flags.resolve(args.game, SEATS, Sandboxed::Nothing)?;
    let bots = [&args.new, &args.old].into_iter().chain(&args.against);
    let model = if args.logistic { Model::Logistic } else { Model::Normalised };
    Ok(Comparison {
        spec,
        bots: bots.map(|bot| BotSpec::parse(bot, args.game)).collect::<Result<_, _>>()?,
        options,
        bounds: Bounds { elo0, elo1, model },
        max_pairs: args.max_pairs.unwrap_or(u64::MAX),
    })
}

fn to_json(findings: &Findings, comparison: &Comparison) -> Value {
    let pairs = &findings.pairs;
    let lead = pairs.lead();
    json!({
        "verdict": findings.verdict,
        "pairs": pairs.total(),
        "elo": lead.value,
        "low": lead.low,
        "high": lead.high,
        "llr": pairs.llr(comparison.bounds),
        "seed": comparison.spec.seed,
        "counts": pairs,
        "repeats": findings.repeats(),
        "faults": findings.faults,
        "worst": findings.worst,
    })
}

fn to_lines(findings: &Findings, comparison: &Comparison, args: &Args) -> Vec<String> {
    // Two versions of one bot mostly have one name, so they are shown as the user named them.
    let new = comparison.bots[0].label();
    let old = comparison.bots[1].label();
    let bounds = comparison.bounds;
    let mut lines = vec![verdict_line(findings, bounds, &new, &old), lead_line(findings, bounds)];
    if findings.repeats() > 0 {
        lines.push(describe_repeats(findings.repeats()));
    }
    if findings.only_repeats_are_left() && comparison.spec.map.is_some() {
        lines.push("Leave out --map to compare them on many maps.".to_owned());
    }
    if findings.pairs.are_all_even() && !args.against.is_empty() {
        lines.push("The opponents may be too weak or too strong to tell them apart.".to_owned());
    }
    for (name, faults) in [new, old].iter().zip(findings.faults) {
        if faults > 0 {
            lines.push(format!("{name} was removed for a fault in {faults} of its matches"));
        }
    }
    if !findings.worst.is_empty() {
        lines.extend([String::new(), "where it did worst:".to_owned()]);
    }
    for map in &findings.worst {
        let command = play_command(map, comparison, args);
        lines.push(format!("  {:+} points, {:+} score: {command} --watch", map.points, map.score));
    }
    lines
}

fn verdict_line(findings: &Findings, bounds: Bounds, new: &str, old: &str) -> String {
    match findings.verdict {
        Verdict::Better if bounds.elo0 < 0.0 => {
            format!("{new} is at least not much weaker than {old}")
        }
        Verdict::Better => format!("{new} is better than {old}"),
        Verdict::NotBetter if findings.pairs.are_all_even() => {
            format!("{new} is not better than {old}: every pair was even")
        }
        Verdict::NotBetter if findings.pairs.lead().high < 0.0 => {
            format!("{new} is not better than {old}, and looks weaker")
        }
        Verdict::NotBetter => format!("{new} is not better than {old}, or by too little to tell"),
        Verdict::Undecided if findings.only_repeats_are_left() => format!(
            "undecided: the same {} matches are played over and over, and they are too few for \
             the test to end, whichever of {new} and {old} leads in them",
            findings.different_matches()
        ),
        Verdict::Undecided => format!("undecided: these pairs do not tell {new} from {old}"),
    }
}

fn lead_line(findings: &Findings, bounds: Bounds) -> String {
    let lead = findings.pairs.lead();
    let pairs = counted(findings.pairs.total() as usize, "pair");
    format!(
        "{:+.1} Elo ({:+.1} to {:+.1}) after {pairs}; evidence {:+.2}, and ±{:.2} decides",
        lead.value,
        lead.low,
        lead.high,
        findings.pairs.llr(bounds),
        threshold()
    )
}

/// The command that plays the newer bot's worse match on a map again.
fn play_command(map: &WorstMap, comparison: &Comparison, args: &Args) -> String {
    let mut words = Vec::from(["botyard", "play", args.game.info.name].map(String::from));
    words.extend(map.seats.map(|bot| comparison.bots[bot].to_string()));
    words.extend(["--seed".to_owned(), map.seed.0.to_string()]);
    words.extend(args.flags.for_play(&comparison.options));
    shell::join(words)
}
