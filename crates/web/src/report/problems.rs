//! What went wrong with a bot, with each problem told once.

use std::cmp::Reverse;

use botyard_batch::tournament::RepeatedProblem;
use botyard_batch::{Problem, ProblemKind};
use botyard_core::text::counted;
use maud::{Markup, html};

use super::context::ReportContext;
use crate::sentences::{consequence, count_matches};

/// A badge for the problem that a bot has had in the most matches, if it has had any.
pub fn main_problem(context: &ReportContext, bot: usize) -> Markup {
    let totals = context.totals(bot);
    let shown = shown_problems(context, bot);
    let commonest = shown.min_by_key(|(_, problem)| Reverse(problem.matches));
    html! {
        @if context.results.manifest.entrants[bot].withdrawn.is_some() {
            span.badge.lost { "Could not play" }
        } @else if let Some((kind, _)) = commonest {
            span.badge.lost[kind.is_removal()].pending[!kind.is_removal()] { (kind.label()) }
        } @else if totals.errors > 0 {
            span.badge.pending { (counted(totals.errors as usize, "error")) }
        }
    }
}

/// The list of a bot's problems, the gravest first.
pub fn problems(context: &ReportContext, bot: usize) -> Markup {
    let totals = context.totals(bot);
    let matches = count_matches(totals.tally.matches());
    html! {
        @if totals.problems.is_empty() { p.quiet { "It had no fault and made no error." } }
        @for (kind, problem) in shown_problems(context, bot) {
            .problem.callout.alarm[kind.is_removal()] {
                p {
                    strong { (kind.label()) } " in " (problem.matches) " of " (matches) ". "
                    (consequence(kind))
                }
                @for (number, example) in &problem.examples {
                    @if let Some(example) = context.private(example) {
                        (quote(context, *number, example))
                    }
                }
            }
        }
        @if totals.errors > 0 {
            p { "It made " (counted(totals.errors as usize, "error")) " in all." }
        }
    }
}

/// A public report has only the kinds that anyone can tell from the results and the moves.
fn shown_problems<'a>(
    context: &'a ReportContext,
    bot: usize,
) -> impl Iterator<Item = (ProblemKind, &'a RepeatedProblem)> {
    let all = context.totals(bot).problems.iter().map(|(&kind, problem)| (kind, problem));
    all.filter(|&(kind, _)| {
        let is_public =
            kind.is_removal() || matches!(kind, ProblemKind::Idle | ProblemKind::Silent);
        is_public || context.private(kind).is_some()
    })
}

fn quote(context: &ReportContext, number: u64, example: &Problem) -> Markup {
    let (cause, output) = example.text.split_once('\n').unwrap_or((&example.text, ""));
    html! {
        .example {
            p { (context.match_link(number)) ": " (context.sentence(cause)) }
            @if !output.is_empty() { pre { (output) } }
        }
    }
}
