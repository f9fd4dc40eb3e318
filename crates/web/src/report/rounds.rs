//! A Swiss tournament's rounds, and the card that shows one table of a round.

use botyard_batch::tournament::System;
use botyard_stats::schedule::{Round, Schedule, Tie, TieRule};
use maud::{Markup, html};

use super::context::ReportContext;

/// With more tables than this in all, only the latest round is unfolded.
const MAX_OPEN_TABLES: usize = 200;

/// What the numbers on the cards are.
pub const POINTS: &str = "a point for each opponent left behind in a match, and half for a tie";

pub fn swiss_rounds(context: &ReportContext) -> Markup {
    let schedule = context.results.schedule();
    let rounds = schedule.rounds();
    let tables: usize = rounds.iter().map(|round| round.tables.len()).sum();
    html! {
        section #bracket {
            h2 { "Rounds " span.quiet { (POINTS) } }
            @for round in &rounds {
                details.round open[tables <= MAX_OPEN_TABLES || round.number == rounds.len()] {
                    summary {
                        "Round " (round.number)
                        @if !schedule.is_finished(round) { " " span.quiet { "unfinished" } }
                    }
                    .tables {
                        @for bots in &round.tables {
                            (table_card(context, &schedule, round, bots, html! {}))
                        }
                    }
                }
            }
        }
    }
}

/// The bots that meet at one table of a round, with their points. `note` goes below them.
pub fn table_card(
    context: &ReportContext,
    schedule: &Schedule,
    round: &Round,
    bots: &[usize],
    note: Markup,
) -> Markup {
    let [first, second, ..] = *bots else {
        return html! { .table.bye { span { (context.name(bots[0])) } span { "bye" } } };
    };
    let tally = |bot| schedule.tallies.of(round.number, bot);
    let is_finished = schedule.is_finished(round);
    let is_knockout = context.system() == System::Knockout;
    let best = schedule.best_of(round, bots);
    let has_won = |bot| {
        // Only a knockout breaks a tie.
        let shares_win = !is_knockout && tally(bot).half_points() == tally(best.bot).half_points();
        is_finished && (bot == best.bot || shares_win)
    };
    html! {
        a.table href=[context.pair_target(first, second)] {
            @for &bot in bots {
                span.won[has_won(bot)] { (context.name(bot)) }
                span.won[has_won(bot)] {
                    @if tally(bot).matches() > 0 { (tally(bot).half_points() as f64 / 2.0) }
                }
            }
            @if let Some(tie) = &best.tie && is_finished && is_knockout {
                small { (explain_tie(context, round, best.bot, tie)) }
            }
            (note)
        }
    }
}

/// Why a tie on points went to `winner`.
pub fn explain_tie(context: &ReportContext, round: &Round, winner: usize, tie: &Tie) -> Markup {
    let score = |bot| context.results.round_tally(round.number, bot).total_score();
    let next_best = tie.losers.iter().map(|&bot| score(bot)).max().unwrap_or_default();
    html! {
        @match tie.tie_break {
            TieRule::Score => {
                "Level on points. " (context.name(winner)) " won by total score, "
                (score(winner)) " to " (next_best) "."
            }
            TieRule::Lot => {
                "Level on points and on total score. " (context.name(winner)) " won by lot."
            }
            TieRule::Order => {
                "Level on points and on total score. " (context.name(winner))
                " won as it was named first."
            }
        }
    }
}
