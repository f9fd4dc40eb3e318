//! A knockout's bracket, or a Swiss tournament's rounds.

use botyard_batch::tournament::System;
use botyard_stats::schedule::{Round, Schedule, TieRule};
use maud::{Markup, html};

use super::context::{ReportContext, pair_id};

pub fn rounds(context: &ReportContext) -> Markup {
    let title = if is_knockout(context) { "Bracket" } else { "Rounds" };
    let schedule = context.results.schedule();
    html! {
        section #bracket {
            h2 { (title) " " span.quiet { "points" } }
            .rounds {
                @for round in schedule.rounds() {
                    .round {
                        h3 { "Round " (round.number) }
                        ol {
                            @for bots in &round.tables {
                                li { (pairing(context, &schedule, &round, bots)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn is_knockout(context: &ReportContext) -> bool {
    context.results.manifest.config.system == System::Knockout
}

/// The bots that meet at one table of a round, with their points.
fn pairing(context: &ReportContext, schedule: &Schedule, round: &Round, bots: &[usize]) -> Markup {
    let [first, second, ..] = *bots else {
        return html! { div { span.won { (context.name(bots[0])) } span { "bye" } } };
    };
    let half_points = |bot| schedule.tallies.of(round.number, bot).half_points();
    let is_finished = schedule.is_finished(round);
    let best = schedule.best_of(round, bots);
    let has_won = |bot| {
        // Only a knockout breaks a tie.
        let shares_win = !is_knockout(context) && half_points(bot) == half_points(best.bot);
        is_finished && (bot == best.bot || shares_win)
    };
    html! {
        a href={ "#" (pair_id(first, second)) } {
            @for &bot in bots {
                span.won[has_won(bot)] { (context.name(bot)) }
                span.won[has_won(bot)] { (half_points(bot) as f64 / 2.0) }
            }
            @if is_finished && is_knockout(context) {
                @if let Some(tie) = &best.tie { small { (describe(tie.tie_break)) } }
            }
        }
    }
}

fn describe(tie_break: TieRule) -> &'static str {
    match tie_break {
        TieRule::Score => "won by total score",
        TieRule::Lot => "won by lot",
        TieRule::Order => "won as it was named first",
    }
}
