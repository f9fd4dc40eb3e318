//! The table in which every page lists matches.

use std::sync::Arc;

use maud::{Markup, html};

use super::widgets;
use crate::error::Result;
use crate::store::{Db, Match, MatchSeat};
use crate::web::caller::Caller;

const LATEST_MATCHES: u32 = 15;

/// Lists the latest matches of a ladder or a final.
pub fn latest_of_series(caller: &Caller, db: Db, series: u64) -> Result<Arc<Markup>> {
    caller
        .contest
        .page_cache
        .latest_matches
        .get(series, || Ok(table("match", &db.matches_of_series(series, LATEST_MATCHES)?, None)))
}

/// Lists matches. With the versions of a `side`, each row says how it went for them. A row's id
/// starts with `id`, so that a refresh moves the row with its match.
pub fn table(id: &str, matches: &[Match], side: Option<&[u64]>) -> Markup {
    if matches.is_empty() {
        return html! { p.quiet { "None yet." } };
    }
    html! {
        .scrolls id={ (id) "-table" } {
            table.matches {
                thead {
                    tr {
                        th.text scope="col" { "Watch" }
                        @if side.is_some() { th.outcome scope="col" { "Result" } }
                        th.text scope="col" { "Players and scores" }
                        th scope="col" { "Played" }
                    }
                }
                tbody { @for played in matches { (row(id, played, side)) } }
            }
        }
    }
}

/// A match's name, which leads to the viewer unless the replay has been pruned.
pub fn link(played: &Match) -> Markup {
    html! {
        @if played.has_replay {
            a href={ "/matches/" (played.id) "/" } { "match " (played.id) }
        } @else {
            "match " (played.id)
        }
    }
}

fn row(id: &str, played: &Match, side: Option<&[u64]>) -> Markup {
    let mut players = Vec::from_iter(&played.players);
    players.sort_by_key(|player| player.rank);
    html! {
        tr id={ (id) "-" (played.id) } {
            td.watch { (link(played)) " " span.quiet { (played.game) " " (played.kind) } }
            @if let Some(side) = side {
                td.outcome {
                    @if let Some(outcome) = played.outcome_for(side) {
                        span class={ "badge " (outcome) } { (outcome) }
                    }
                }
            }
            td.text.players {
                ul { @for player in players { (name_and_score(player)) } }
                @if let Some(reason) = &played.reason {
                    p.quiet { (widgets::sentence_about(played, reason)) }
                }
            }
            td.when.quiet {
                (widgets::local_time(played.played)) " "
                @if played.has_replay {
                    a href={ "/api/matches/" (played.id) "/replay" } { "download replay" }
                } @else {
                    span { "replay deleted" }
                }
            }
        }
    }
}

fn name_and_score(player: &MatchSeat) -> Markup {
    html! {
        li.first[player.rank == 1] {
            a href={ "/versions/" (player.version) } {
                (widgets::version_title(&player.name, player.team, player.number))
            }
            " " span.score { (player.score) }
            @if player.status.is_fault() {
                " " span.bad { (player.status) }
            } @else if player.errors > 0 {
                " " span.bad { "errors: " (player.errors) }
            }
        }
    }
}
