//! What several pages show.

use botyard_web::figures::{self, table};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{Markup, html};

use crate::config::Config;
use crate::store::{Match, Standing, Status};
use crate::web::visit::Visit;

/// In the server's time zone.
pub fn when(moment: Timestamp) -> Markup {
    html! { time datetime=(moment) { (moment.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M %Z")) } }
}

pub fn deadline(config: &Config) -> Markup {
    html! {
        @if let Some(deadline) = config.deadline {
            p { @if config.is_closed() { "Uploads closed at " } @else { "Uploads close at " } (when(deadline)) "." }
        }
    }
}

pub fn status(status: Status) -> Markup {
    match status {
        Status::Checking => html! { span.quiet { "being built and checked" } },
        Status::Ready => html! { span.good { "passed its check" } },
        Status::Failed => html! { span.bad { "failed its check" } },
    }
}

pub fn standings(visit: &Visit, rows: &[Standing]) -> Markup {
    let span = figures::span(rows.iter().filter_map(Standing::estimate));
    html! {
        table {
            thead { tr {
                th scope="col" { "Rank" } th.text scope="col" { "Team" } (figures::rating_heads())
                @for head in ["Wins", "Draws", "Losses", "Faults"] { th scope="col" { (head) } }
            } }
            tbody { @for row in rows { tr.own[visit.is_team(row.team)] {
                td { (row.rank) }
                td.text {
                    @if let Some(team) = row.team { a href={ "/teams/" (team) } { (row.name) } } @else { (row.name) }
                    " " a.quiet href={ "/versions/" (row.version) } {
                        @if row.team.is_some() { "v" (row.number) } @else { "built in" }
                    }
                }
                (figures::rating_cells(row.estimate(), &span))
                td { (row.wins) } td { (row.draws) } td { (row.losses) } td { (row.faults) }
            } } }
        }
    }
}

pub fn match_link(played: &Match) -> Markup {
    html! {
        @if played.has_replay { a href={ "/matches/" (played.id) "/" } { "match " (played.id) } }
        @else { "match " (played.id) }
    }
}

pub fn matches(matches: &[Match]) -> Markup {
    let rows = html! {
        @for played in matches { tr {
            td.text { (match_link(played)) }
            td.text {
                @for player in &played.players {
                    @if player.seat > 0 { " · " }
                    a href={ "/versions/" (player.version) } {
                        @if player.rank == 1 { strong { (player.name) } } @else { (player.name) }
                    }
                    " " (player.score)
                    @if player.status.is_fault() { " " span.bad { (player.status) } }
                }
            }
            td.quiet { (played.kind) }
            td.quiet { (when(played.played)) }
            td { @if played.has_replay { a href={ "/api/matches/" (played.id) "/replay" } { "replay" } } }
        } }
    };
    match matches {
        [] => html! { p.quiet { "None yet." } },
        _ => table(&["<Watch", "<Scores, the winner in bold", "Kind", "Played", "Download"], rows),
    }
}
