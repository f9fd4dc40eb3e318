//! The crosstable, and the lists of matches that its cells lead to.

use std::cmp::Ordering;

use botyard_batch::tournament::{Duel, DuelMatch};
use botyard_core::Criterion;
use maud::{Markup, html};

use super::context::{ReportContext, pair_id, wins_draws_losses};
use crate::figures::table;

pub fn crosstable(context: &ReportContext) -> Markup {
    html! {
        section #crosstable {
            h2 { "Crosstable " span.quiet { "the row's share of the points, in percent" } }
            table.cross {
                thead { tr {
                    td {}
                    @for (bot, place) in context.players().zip(1..) {
                        th scope="col" title=(context.name(bot)) { (place) }
                    }
                } }
                tbody {
                    @for (bot, place) in context.players().zip(1..) { tr {
                        th.text scope="row" { span.quiet { (place) } " " (context.name(bot)) }
                        @for opponent in context.players() { (cell(context, bot, opponent)) }
                    } }
                }
            }
        }
    }
}

fn cell(context: &ReportContext, bot: usize, opponent: usize) -> Markup {
    let Some(tally) = context.results.head_to_head(bot, opponent) else { return html! { td {} } };
    let tooltip = format!("{} against {}", wins_draws_losses(tally), context.name(opponent));
    let heat = f64::round(4.0 * tally.share());
    let percent = f64::round(100.0 * tally.share());
    html! {
        td class={ "heat-" (heat) } {
            a href={ "#" (pair_id(bot, opponent)) } title=(tooltip) { (percent) }
        }
    }
}

/// A section for each pair of bots that have met. It is hidden until a link leads to it.
pub fn match_lists(context: &ReportContext) -> Markup {
    html! {
        @for (&(first_bot, second_bot), duel) in &context.results.duels {
            (match_list(context, first_bot, second_bot, duel))
        }
    }
}

fn match_list(context: &ReportContext, first_bot: usize, second_bot: usize, duel: &Duel) -> Markup {
    let first_name = context.name(first_bot);
    let second_name = context.name(second_bot);
    let rows = html! {
        @for (&number, DuelMatch { seats: [first, second], decided_by }) in &duel.matches { tr {
            td.text { (context.match_link(number)) }
            td.text {
                @match first.rank.cmp(&second.rank) {
                    Ordering::Less => (first_name),
                    Ordering::Equal => "draw",
                    Ordering::Greater => (second_name),
                }
            }
            td { (first.score) " : " (second.score) }
            td { (first.seat) " and " (second.seat) }
            td.text { @if let Some(criterion) = decided_by { (values_in(criterion)) } }
        } }
    };
    let unlisted = duel.tally.matches() - duel.matches.len() as u64;
    html! {
        section.on-demand id=(pair_id(first_bot, second_bot)) {
            h2 {
                (first_name) " and " (second_name) " "
                span.quiet { (wins_draws_losses(duel.tally)) }
            }
            (table(&["<Match", "<Ahead", "Scores", "Seats", "<Decided by"], rows))
            @if unlisted > 0 { p.quiet { "results.jsonl lists the other " (unlisted) "." } }
        }
    }
}

fn values_in(criterion: &Criterion) -> Markup {
    html! {
        (criterion.by)
        @if let [Some(first), Some(second)] = criterion.values[..] && !criterion.is_survival() {
            " " (first) " : " (second)
        }
    }
}
