use botyard_batch::compare::{Comparison, Findings, WorstMap};
use botyard_bots::{BotSpec, Sandboxed};
use botyard_core::InputError;
use botyard_core::text::{counted, printable};
use botyard_runner::Interrupted;
use botyard_stats::sprt::{Bounds, Model, Verdict, threshold};
use serde_json::json;

use crate::match_flags::{BOT_HELP, GameArg, game_parser};
use crate::output::{print, print_json};
use crate::progress::Progress;
use crate::series_flags::SeriesFlags;
use crate::signals::stop_on_signal;

const WIDEST_BOUND: f64 = 500.0;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: GameArg,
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
    flags: SeriesFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (comparison, stop, flags) = (plan(&args)?, stop_on_signal()?, &args.flags);
    let (bounds, mut progress) = (comparison.bounds, Progress::open_ended());
    let show = move |findings: &Findings| progress.say(|| estimate(findings, bounds));
    let findings = comparison.run(&flags.resources, &stop, show).map_err(|it| flags.explain(it))?;
    if flags.json {
        let (pairs, lead) = (&findings.pairs, findings.pairs.lead());
        print_json(&json!({
            "verdict": findings.verdict,
            "pairs": pairs.total(),
            "elo": lead.value,
            "low": lead.low,
            "high": lead.high,
            "llr": pairs.llr(bounds),
            "seed": comparison.spec.seed,
            "counts": pairs,
            "faults": findings.faults,
            "worst": findings.worst,
        }))?;
    } else {
        to_lines(&findings, &comparison, &args)
            .iter()
            .try_for_each(|line| print(printable(line)))?;
    }
    if findings.was_interrupted { Err(Interrupted.into()) } else { Ok(()) }
}

fn plan(args: &Args) -> Result<Comparison<'_>, InputError> {
    let Args { elo0, elo1, .. } = *args;
    if !(-WIDEST_BOUND <= elo0 && elo0 < elo1 && elo1 <= WIDEST_BOUND) {
        return Err(InputError::new(format!(
            "--elo0 ({elo0}) must be below --elo1 ({elo1}), and both within {WIDEST_BOUND} of 0"
        )));
    }
    let (spec, options) = args.flags.resolve(args.game, 2, Sandboxed::Nothing)?;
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

fn estimate(Findings { pairs, .. }: &Findings, bounds: Bounds) -> String {
    let (lead, count) = (pairs.lead(), counted(pairs.total() as usize, "pair"));
    format!(
        "{:+.1} Elo ({:+.1} to {:+.1}) after {count}; evidence {:+.2}, and ±{:.2} decides",
        lead.value,
        lead.low,
        lead.high,
        pairs.llr(bounds),
        threshold()
    )
}

fn to_lines(findings: &Findings, comparison: &Comparison, args: &Args) -> Vec<String> {
    // Two versions of one bot mostly have one name.
    let [new, old] = [0, 1].map(|bot| comparison.bots[bot].label());
    let verdict = match findings.verdict {
        Verdict::Better if args.elo0 < 0.0 => {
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
        Verdict::Undecided => format!("undecided: these pairs do not tell {new} from {old}"),
    };
    let mut lines = vec![verdict, estimate(findings, comparison.bounds)];
    for (name, faults) in [new, old].iter().zip(findings.faults).filter(|(_, faults)| *faults > 0) {
        lines.push(format!("{name} was removed for a fault in {faults} of its matches"));
    }
    if !findings.worst.is_empty() {
        lines.extend([String::new(), "where it did worst:".to_owned()]);
    }
    for WorstMap { points, score, seed, seats } in &findings.worst {
        let bots = seats.iter().map(|&bot| comparison.bots[bot].to_string());
        let words =
            ["botyard", "play", args.game.info().name].map(String::from).into_iter().chain(bots);
        let words = words
            .chain(["--seed".into(), seed.0.to_string()])
            .chain(args.flags.for_play(&comparison.options));
        lines.push(format!(
            "  {points:+} points, {score:+} score: {} --watch",
            shell_words::join(words)
        ));
    }
    lines
}
