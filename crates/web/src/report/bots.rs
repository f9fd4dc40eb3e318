//! A section for each bot: where it is, its results, how it lost and what went wrong.

use std::cmp::Reverse;

use botyard_batch::tournament::EntrantStanding;
use maud::{Markup, html};

use super::bracket::{Exit, exits};
use super::context::{ReportContext, bot_id};
use super::problems::problems;
use crate::figures::{fact, milliseconds, table};
use crate::sentences::{count_matches, result_facts, why_lost, wins_draws_losses};

/// A bot's section has only its hardest opponents if it has met more than this.
const MAX_OPPONENTS: usize = 30;

pub fn bots(context: &ReportContext, standings: &[EntrantStanding]) -> Markup {
    let exits = exits(context);
    html! {
        #bots {
            h2 { "Bots" }
            @for standing in standings {
                @let bot = standing.details.entrant;
                section.bot id=(bot_id(bot)) {
                    @if let Some(reason) = &standing.details.withdrawn {
                        h3.bad { (context.name(bot)) " could not play" }
                        (origin(context, bot))
                        @if let Some(reason) = context.private(reason) { pre { (reason) } }
                    } @else {
                        h3 {
                            (context.name(bot)) " "
                            span.quiet { "rank " (standing.rank) " of " (standings.len()) }
                        }
                        (origin(context, bot))
                        (results(context, standing, exits.get(&bot)))
                    }
                }
            }
        }
    }
}

/// The bot's folder, file or command.
fn origin(context: &ReportContext, bot: usize) -> Markup {
    let entrant = &context.results.manifest.entrants[bot];
    html! {
        @if let Some(entrant) = context.private(entrant) {
            p.origin.quiet {
                code dir="ltr" { (context.sentence(&entrant.spec)) }
                @if entrant.built_in_version.is_some() { " · built in" }
                @if let Some(recognised) = &entrant.recognised { " · " (recognised) }
            }
        }
    }
}

fn results(context: &ReportContext, standing: &EntrantStanding, exit: Option<&Exit>) -> Markup {
    let bot = standing.details.entrant;
    if standing.tally.matches() == 0 {
        return html! { p { "It has not played yet." } };
    }
    html! {
        (facts(context, standing))
        @if let Some(exit) = exit {
            p.exit {
                "It went out in round " (exit.round) ", at the table that "
                (context.bot_link(exit.winner)) " won."
            }
        }
        (losses(context, bot))
        (problems(context, bot))
        (opponents(context, bot))
    }
}

fn facts(context: &ReportContext, standing: &EntrantStanding) -> Markup {
    let totals = context.totals(standing.details.entrant);
    html! {
        dl.facts {
            @if let Some(rating) = standing.rating { (fact("Rating", format!("{rating:.0}"))) }
            (result_facts(totals))
            @if let Some(replies) = context.private(totals.replies) && replies.count > 0 {
                (fact("Longest wait for a reply", milliseconds(replies.slowest_micros)))
            }
        }
    }
}

fn losses(context: &ReportContext, bot: usize) -> Markup {
    let mut reasons = Vec::from_iter(&context.totals(bot).losses);
    reasons.sort_by_key(|(_, losses)| Reverse(losses.matches));
    html! {
        @for (reason, losses) in reasons {
            p.losses {
                "It lost " (count_matches(losses.matches))
                (why_lost(reason))
                @if losses.matches == 1 { ": " } @else { ", first in " }
                (context.match_link(losses.first_match)) "."
            }
        }
    }
}

fn opponents(context: &ReportContext, bot: usize) -> Markup {
    let tally_against = |opponent| Some((opponent, context.results.head_to_head(bot, opponent)?));
    let mut met = Vec::from_iter((0..context.names.len()).filter_map(tally_against));
    met.sort_by(|(_, one), (_, other)| one.share().total_cmp(&other.share()));
    let rows = html! {
        @for &(opponent, tally) in met.iter().take(MAX_OPPONENTS) { tr {
            td.text { (context.bot_link(opponent)) }
            td { a href=[context.pair_target(bot, opponent)] { (wins_draws_losses(tally)) } }
        } }
    };
    html! {
        details.opponents {
            summary {
                @if met.len() > MAX_OPPONENTS {
                    "Against the " (MAX_OPPONENTS) " hardest of its " (met.len()) " opponents"
                } @else {
                    "Against each opponent"
                }
            }
            (table(&["<Opponent", "Ahead–level–behind"], rows))
        }
    }
}
