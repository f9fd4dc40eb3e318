//! The pieces of HTML that several pages show.

use std::ops::Range;

use botyard_web::figures::{self, table};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{Markup, html};

use crate::deadline::Deadline;
use crate::store::{CheckStatus, Match, MatchSeat, VersionStanding};
use crate::web::caller::Caller;

/// A date and a time in the server's time zone.
pub fn local_time(moment: Timestamp) -> Markup {
    let zoned = moment.to_zoned_datetime(TimeZone::system());
    html! { time datetime=(moment) { (zoned.strftime("%Y-%m-%d %H:%M %Z")) } }
}

pub fn deadline(deadline: &Deadline) -> Markup {
    let lead = if deadline.has_passed() { "Uploads closed at " } else { "Uploads close at " };
    html! {
        @if let Some(deadline) = deadline.get() {
            p { (lead) (local_time(deadline)) "." }
        }
    }
}

/// The command that uploads a bot to this very server.
pub fn submit_command(caller: &Caller, game_name: &str) -> Markup {
    html! {
        "botyard submit " (game_name) " my-bot --server "
        span data-server-url { (caller.server_url) }
    }
}

pub fn check_status(status: CheckStatus) -> Markup {
    match status {
        CheckStatus::Checking => html! { span.quiet { "being built and checked" } },
        CheckStatus::Ready => html! { span.good { "passed its check" } },
        CheckStatus::Failed => html! { span.bad { "failed its check" } },
        CheckStatus::Superseded => html! { span.quiet { "superseded before its check" } },
    }
}

pub fn standings_table(caller: &Caller, standings: &[VersionStanding]) -> Markup {
    let rating_range = figures::span(standings.iter().filter_map(VersionStanding::estimate));
    html! {
        table {
            thead {
                tr {
                    th scope="col" { "Rank" }
                    th.text scope="col" { "Team" }
                    (figures::rating_heads())
                    @for heading in ["Wins", "Draws", "Losses", "Faults"] {
                        th scope="col" { (heading) }
                    }
                }
            }
            tbody {
                @for standing in standings { (standing_row(caller, standing, &rating_range)) }
            }
        }
    }
}

fn standing_row(caller: &Caller, standing: &VersionStanding, rating_range: &Range<f64>) -> Markup {
    let details = &standing.details;
    html! {
        tr.own[caller.is_team(details.team)] {
            td { (standing.rank) }
            td.text {
                @if let Some(team) = details.team {
                    a href={ "/teams/" (team) } { (standing.name) }
                } @else {
                    (standing.name)
                }
                " "
                a.quiet href={ "/versions/" (details.version) } {
                    @if details.team.is_some() { "v" (details.number) } @else { "built in" }
                }
            }
            (figures::rating_cells(standing.estimate(), rating_range))
            td { (standing.tally.wins) }
            td { (standing.tally.draws) }
            td { (standing.tally.losses) }
            td { (standing.tally.faults) }
        }
    }
}

/// A match's name, which leads to the viewer unless the replay has been pruned.
pub fn match_link(played: &Match) -> Markup {
    html! {
        @if played.has_replay {
            a href={ "/matches/" (played.id) "/" } { "match " (played.id) }
        } @else {
            "match " (played.id)
        }
    }
}

pub fn matches_table(matches: &[Match]) -> Markup {
    if matches.is_empty() {
        return html! { p.quiet { "None yet." } };
    }
    let rows = html! { @for played in matches { (match_row(played)) } };
    table(&["<Watch", "<Scores, the winner in bold", "Kind", "Played", "Download"], rows)
}

fn match_row(played: &Match) -> Markup {
    html! {
        tr {
            td.text { (match_link(played)) }
            td.text {
                @for player in &played.players {
                    @if player.seat > 0 { " · " }
                    (name_and_score(player))
                }
                @if let Some(reason) = &played.reason { br; span.quiet { (reason) } }
            }
            td.quiet { (played.kind) }
            td.quiet { (local_time(played.played)) }
            td {
                @if played.has_replay {
                    a href={ "/api/matches/" (played.id) "/replay" } { "replay" }
                }
            }
        }
    }
}

fn name_and_score(player: &MatchSeat) -> Markup {
    html! {
        a href={ "/versions/" (player.version) } {
            @if player.rank == 1 { strong { (player.name) } } @else { (player.name) }
        }
        " " (player.score)
        @if player.status.is_fault() { " " span.bad { (player.status) } }
    }
}
