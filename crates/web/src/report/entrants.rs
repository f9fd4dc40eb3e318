//! The sections of a report that have a row for each bot.

use botyard_batch::tournament::EntrantStanding;
use botyard_stats::Tally;
use maud::{Markup, html};

use super::context::{ReportContext, wins_draws_losses};
use crate::figures::{self, milliseconds, table};

pub fn standings(context: &ReportContext, notes: &[String]) -> Markup {
    let span = figures::span(context.standings.iter().filter_map(EntrantStanding::estimate));
    html! {
        section #standings {
            h2 { "Standings" }
            table {
                thead { tr {
                    th scope="col" { "Rank" }
                    th.text scope="col" { "Bot" }
                    (figures::rating_heads())
                    @for header in ["Wins", "Draws", "Losses"] { th scope="col" { (header) } }
                } }
                tbody {
                    @for standing in &context.standings { tr {
                        td { (standing.rank) }
                        td.text title=[context.private(&standing.details.bot)] { (standing.name) }
                        (figures::rating_cells(standing.estimate(), &span))
                        td { (standing.tally.wins) }
                        td { (standing.tally.draws) }
                        td { (standing.tally.losses) }
                    } }
                }
            }
            @for note in notes { p.quiet { (note) } }
            @for standing in &context.standings {
                @if let Some(reason) = &standing.details.withdrawn {
                    h3.bad { (standing.name) " could not play" }
                    @if let Some(reason) = context.private(reason) { pre { (reason) } }
                }
            }
        }
    }
}

pub fn by_seat(context: &ReportContext) -> Markup {
    let seats = context.results.manifest.seats();
    let seat_headers: Vec<String> = (0..seats).map(|seat| format!("Seat {seat}")).collect();
    let mut headers = vec!["<Bot"];
    headers.extend(seat_headers.iter().map(String::as_str));
    let tally = |bot, seat| context.totals(bot).by_seat.get(&seat).copied().unwrap_or_default();
    let rows = html! {
        tr.own {
            td.text { "All" }
            @for seat in 0..seats {
                @let total: Tally = context.players().map(|bot| tally(bot, seat)).sum();
                td { (wins_draws_losses(total)) }
            }
        }
        @for bot in context.players() { tr {
            td.text { (context.name(bot)) }
            @for seat in 0..seats { td { (wins_draws_losses(tally(bot, seat))) } }
        } }
    };
    html! {
        section #seats {
            h2 { "By seat " span.quiet { "wins–draws–losses" } }
            (table(&headers, rows))
        }
    }
}

pub fn faults_and_times(context: &ReportContext) -> Markup {
    let rows = html! {
        @for bot in context.players() { tr {
            @let totals = context.totals(bot);
            td.text { (context.name(bot)) }
            td.bad[totals.tally.faults > 0] { (totals.tally.faults) }
            td.bad[totals.errors > 0] { (totals.errors) }
            @if let Some(replies) = context.private(&totals.replies) {
                td { (milliseconds(replies.mean_micros())) }
                td { (milliseconds(replies.slowest_micros)) }
            }
        } }
    };
    let mut headers = vec!["<Bot", "Removed", "Errors"];
    headers.extend(context.private(["Mean reply", "Slowest reply"]).into_iter().flatten());
    html! {
        section #conduct {
            h2 { "Faults" (context.private(" and reply times").unwrap_or_default()) }
            (table(&headers, rows))
            @for bot in context.players() { (first_problems(context, bot)) }
        }
    }
}

fn first_problems(context: &ReportContext, bot: usize) -> Markup {
    let Some(problems) = context.private(&context.totals(bot).problems) else { return html! {} };
    html! {
        @if !problems.is_empty() { h3 { "What first went wrong for " (context.name(bot)) } }
        @for (&number, problem) in problems { p { (context.match_link(number)) ": " (problem) } }
    }
}
