//! The sections of a report that have a row for each bot.

use std::ops::Range;

use botyard_batch::tournament::{EntrantStanding, System, TournamentSummary};
use botyard_stats::Tally;
use maud::{Markup, html};

use super::context::ReportContext;
use super::problems;
use crate::figures::{self, milliseconds, table};
use crate::sentences::wins_draws_losses;

/// More notes than this are folded away.
const MAX_OPEN_NOTES: usize = 6;
const WAIT_NOTE: &str = "The wait for a late reply ends at its deadline, and counts up to there.";

pub fn standings(context: &ReportContext, summary: &TournamentSummary) -> Markup {
    let span = figures::span(summary.standings.iter().filter_map(EntrantStanding::estimate));
    let ranked_by = match context.system() {
        System::Knockout => "by the round reached",
        _ => "by rating",
    };
    let notes = summary.notes();
    let paragraphs = html! { @for note in &notes { p.quiet { (context.sentence(note)) } } };
    html! {
        section #standings {
            h2 { "Standings " span.quiet { (ranked_by) } }
            .scrolls { table.standings {
                thead { tr {
                    th scope="col" { "Rank" }
                    th.text scope="col" { "Bot" }
                    (figures::rating_heads())
                    @for header in ["Wins", "Draws", "Losses"] { th scope="col" { (header) } }
                    th.text scope="col" { "Main problem" }
                } }
                tbody { @for standing in &summary.standings { (row(context, standing, &span)) } }
            } }
            @if notes.len() > MAX_OPEN_NOTES {
                details { summary { "Seeding, byes and ties" } (paragraphs) }
            } @else {
                (paragraphs)
            }
        }
    }
}

fn row(context: &ReportContext, standing: &EntrantStanding, span: &Range<f64>) -> Markup {
    let bot = standing.details.entrant;
    html! {
        tr id={ "standing-" (bot) } {
            td.rank { (standing.rank) }
            td.text { (context.bot_link(bot)) }
            (figures::rating_cells(standing.estimate(), span))
            td { (standing.tally.wins) }
            td { (standing.tally.draws) }
            td { (standing.tally.losses) }
            td.text { (problems::main_problem(context, bot)) }
        }
    }
}

pub fn by_seat(context: &ReportContext, players: &[usize]) -> Markup {
    let seats = context.results.manifest.seats();
    let seat_headers: Vec<String> = (0..seats).map(|seat| format!("Seat {seat}")).collect();
    let mut headers = vec!["<Bot"];
    headers.extend(seat_headers.iter().map(String::as_str));
    let tally = |bot, seat| context.totals(bot).by_seat.get(&seat).copied().unwrap_or_default();
    let rows = html! {
        tr.own {
            td.text { "All" }
            @for seat in 0..seats {
                @let total: Tally = players.iter().map(|&bot| tally(bot, seat)).sum();
                td { (wins_draws_losses(total)) }
            }
        }
        @for &bot in players { tr id={ "seats-" (bot) } {
            td.text { (context.bot_link(bot)) }
            @for seat in 0..seats { td { (wins_draws_losses(tally(bot, seat))) } }
        } }
    };
    html! {
        section #seats {
            h2 { "By seat " span.quiet { "wins–draws–losses" } }
            .scrolls.names-first { (table(&headers, rows)) }
        }
    }
}

pub fn faults_and_times(context: &ReportContext, players: &[usize]) -> Markup {
    let rows = html! {
        @for &bot in players { tr id={ "conduct-" (bot) } {
            @let totals = context.totals(bot);
            td.text { (context.bot_link(bot)) }
            td.bad[totals.tally.faults > 0] { (totals.tally.faults) }
            td.bad[totals.errors > 0] { (totals.errors) }
            @if let Some(replies) = context.private(&totals.replies) {
                @for micros in [replies.mean_micros(), replies.slowest_micros] {
                    td { @if replies.count > 0 { (milliseconds(micros)) } @else { "–" } }
                }
            }
        } }
    };
    let mut headers = vec!["<Bot", "Removed", "Errors"];
    headers.extend(context.private(["Mean wait", "Longest wait"]).into_iter().flatten());
    html! {
        section #conduct {
            h2 { "Faults" (context.private(" and reply times").unwrap_or_default()) }
            @if let Some(note) = context.private(WAIT_NOTE) { p.quiet { (note) } }
            .scrolls.names-first { (table(&headers, rows)) }
        }
    }
}
