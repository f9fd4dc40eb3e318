//! The crosstable: how each bot did against each other.

use botyard_batch::tournament::System;
use botyard_stats::Tally;
use maud::{Markup, html};

use super::context::{Links, ReportContext};
use crate::sentences::wins_draws_losses;

/// With more columns than this, they are narrow and the table may use the whole window.
const MAX_ROOMY_COLUMNS: usize = 16;
/// With more columns than this, the table fills any window. It is laid out only when it is seen.
const MAX_FITTING_COLUMNS: usize = 70;

/// `players` are the bots that could play, the best first.
pub fn crosstable(context: &ReportContext, players: &[usize]) -> Markup {
    let numbered = Vec::from_iter(players.iter().copied().zip(1..));
    // In a gauntlet of duels, every match is against the first bot.
    let has_one_column =
        context.system() == System::Gauntlet && context.results.manifest.seats() == 2;
    let mut columns = numbered.clone();
    columns.retain(|&(bot, _)| bot == 0 || !has_one_column);
    let is_wide = columns.len() > MAX_ROOMY_COLUMNS;
    let is_huge = columns.len() > MAX_FITTING_COLUMNS;
    html! {
        section #crosstable.wide[is_wide].huge[is_huge] {
            h2 {
                "Crosstable "
                span.quiet { "the row's share of the points against the column, in percent" }
            }
            .scrolls.names-first tabindex="0" { table.cross {
                thead { tr {
                    td {}
                    @for &(bot, number) in &columns {
                        th scope="col" title=(context.names[bot]) {
                            @if has_one_column { (context.name(bot)) } @else { (number) }
                        }
                    }
                } }
                tbody {
                    @for &(bot, number) in &numbered { tr id={ "cross-" (bot) } {
                        th.text scope="row" { span.quiet { (number) } " " (context.bot_link(bot)) }
                        @for &(opponent, _) in &columns { (cell(context, bot, opponent)) }
                    } }
                }
            } }
            @if context.links != Links::Viewer && !context.has_match_lists() {
                p.quiet {
                    "So many pairs have met that this page lists none of their matches. "
                    code { "botyard view" } " on the tournament's folder lists them."
                }
            }
        }
    }
}

fn cell(context: &ReportContext, bot: usize, opponent: usize) -> Markup {
    let Some(tally) = context.results.head_to_head(bot, opponent) else {
        return html! { @if bot == opponent { td.self {} } @else { td {} } };
    };
    let heat = f64::round(4.0 * tally.share());
    // A tooltip has no markup to keep a name from reordering the numbers.
    let name = &context.names[opponent];
    let tooltip = || format!("{} against \u{2068}{name}\u{2069}", wins_draws_losses(tally));
    html! {
        td class={ "heat-" (heat) } {
            @if let Some(target) = context.pair_target(bot, opponent) {
                a href=(target) title=(tooltip()) { (percent(tally)) }
            } @else {
                (percent(tally))
            }
        }
    }
}

/// Only a bot that has lost no point has 100, and only one that has won none has 0.
fn percent(tally: Tally) -> f64 {
    let exact = 100.0 * tally.share();
    if exact.fract() == 0.0 { exact } else { exact.round().clamp(1.0, 99.0) }
}
