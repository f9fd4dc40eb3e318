//! A final's own page, and what other pages show of finals.

use axum::extract::Path;
use botyard_core::text::counted;
use botyard_web::figures::{self, table};
use maud::{Markup, html};

use super::layout::{PageResult, full_page};
use super::{match_table, standings, widgets};
use crate::error::Result;
use crate::final_status::CurrentFinal;
use crate::store::{Db, Final, FinalState, VersionStanding};
use crate::web::caller::Caller;

pub async fn page(caller: Caller, Path(id): Path<u64>) -> PageResult {
    let game_name = caller.read(|db| db.final_with_id(id))?.game;
    let title = format!("Final of {game_name}");
    let content = caller.read(|db| {
        let begun = db.final_with_id(id)?;
        Ok(html! {
            h1 { (title) }
            #results data-live {
                p.quiet {
                    @if let Some(deadline) = begun.deadline {
                        "After the deadline of " (widgets::local_time(deadline)) ". "
                    }
                    @if caller.contest.game(&game_name).is_ok() {
                        a href={ "/ladders/" (game_name) } { "See the ladder" }
                    }
                }
                (section(&caller, db, &begun)?)
                @if begun.matches > 0 {
                    section #matches {
                        h2 { "Latest matches" }
                        (match_table::latest_of_series(&caller, db, id)?)
                    }
                }
            }
        })
    })?;
    Ok(full_page(&caller, &title, content))
}

/// A final with all its standings and its downloads.
pub fn section(caller: &Caller, db: Db, begun: &Final) -> Result<Markup> {
    Ok(html! {
        section #final {
            h2 { a href=(path(begun)) { "Final" } " " (state_badge(begun.state())) }
            (standings_with_notes(caller, db, begun, usize::MAX)?)
            @if begun.matches > 0 {
                (figures::repeats_note(db.repeated_matches(begun.id)?))
                p.actions {
                    a.button href={ "/matches?final=" (begun.id) } { "Its matches" }
                    a.button href=(csv_path(begun, "standings")) { "Standings as CSV" }
                    a.button href=(csv_path(begun, "matches")) { "Matches as CSV" }
                }
            }
        }
    })
}

/// The first rows of a final's standings, below what a reader must know about them.
pub fn standings_with_notes(caller: &Caller, db: Db, begun: &Final, rows: usize) -> Result<Markup> {
    let entrants = caller.contest.page_cache.final_standings(db, begun)?;
    if begun.matches == 0 && begun.state() == FinalState::Finished {
        return Ok(too_few_teams_note(caller, begun, &entrants));
    }
    let withdrawn = db.withdrawn_entrants(begun.id)?;
    let own_place = caller.team().and_then(|team| standings::place_of(team, &entrants));
    Ok(html! {
        @match begun.state() {
            FinalState::Finished => {
                @if let Some(place) = own_place { p.callout.calm { "You came " (place) "." } }
            }
            FinalState::GivenUp => p.callout {
                "This final was given up when the deadline moved. These standings are no result."
            },
            FinalState::Waiting | FinalState::Playing => (progress_note(begun)),
        }
        @if withdrawn > 0 {
            p.callout {
                "The organiser has withdrawn " (counted(withdrawn, "team")) " from this final. "
                "No match at a table with a withdrawn team counts."
            }
        }
        (standings::table(caller, &format!("final-{}", begun.id), &entrants, rows))
    })
}

fn progress_note(begun: &Final) -> Markup {
    let played = begun.matches - begun.unplayed;
    html! {
        .callout {
            p {
                strong { "The final is still being played, so these standings are not the result." }
                " Matches played: " (played) " of " (begun.matches) "."
            }
            progress max=(begun.matches) value=(played) aria-label="Matches played" {}
        }
    }
}

fn too_few_teams_note(caller: &Caller, begun: &Final, entrants: &[VersionStanding]) -> Markup {
    let game_config = caller.contest.game(&begun.game);
    let needed = game_config.map_or(2, |game_config| game_config.fewest_seats());
    html! {
        p.callout {
            "No match was played. A final needs " (needed) " teams whose bots have passed their "
            "checks, and this one had "
            @if entrants.is_empty() { "none" } @else { "only " }
            @for (index, entrant) in entrants.iter().enumerate() {
                @if index > 0 { ", " }
                (widgets::name(&entrant.name))
            }
            "."
        }
    }
}

/// Says that a final has not begun although its deadline has passed, if that is so.
pub fn waiting_note(current: &CurrentFinal) -> Markup {
    html! {
        @if let CurrentFinal::Waiting { unchecked } = *current {
            p.callout {
                strong { "The final has not begun, and the ladder is not its result." }
                @if unchecked > 0 {
                    " It waits for the check of " (counted(unchecked, "upload")) "."
                } @else {
                    " It begins as soon as the last uploads have arrived."
                }
            }
        }
    }
}

pub fn state_badge(state: FinalState) -> Markup {
    match state {
        FinalState::Waiting => html! { span.badge.pending { "final not begun" } },
        FinalState::Playing => html! { span.badge.pending { "unfinished" } },
        FinalState::Finished => html! { span.badge.won { "finished" } },
        FinalState::GivenUp => html! { span.badge.lost { "given up" } },
    }
}

pub fn path(begun: &Final) -> String {
    format!("/finals/{}", begun.id)
}

fn csv_path(begun: &Final, contents: &str) -> String {
    format!("/api/finals/{}/{contents}.csv?id={}", begun.game, begun.id)
}

/// A section that lists these finals with their winners and downloads, and with the place of
/// `team`. It is empty if there are none.
pub fn list(
    caller: &Caller,
    db: Db,
    title: &str,
    finals: &[Final],
    team: Option<u64>,
) -> Result<Markup> {
    let mut headers = vec!["<Final", "<Winner", "Deadline", "CSV"];
    if team.is_some() {
        headers.insert(1, "<Place");
    }
    let rows = html! { @for begun in finals { (list_row(caller, db, begun, team)?) } };
    Ok(html! {
        @if !finals.is_empty() {
            section #finals { h2 { (title) } .scrolls { (table(&headers, rows)) } }
        }
    })
}

fn list_row(caller: &Caller, db: Db, begun: &Final, team: Option<u64>) -> Result<Markup> {
    let entrants = caller.contest.page_cache.final_standings(db, begun)?;
    let is_finished = begun.state() == FinalState::Finished;
    let winners = entrants.iter().filter(|entrant| entrant.rank == 1 && entrant.rating.is_some());
    Ok(html! {
        tr id={ "final-" (begun.id) } {
            td.text {
                a href=(path(begun)) { (begun.game) " final" } " " (state_badge(begun.state()))
            }
            @if let Some(team) = team {
                td.text {
                    @if let Some(place) = standings::place_of(team, &entrants) {
                        strong { (place) } @if !is_finished { " so far" }
                    } @else if entrants.iter().any(|entrant| entrant.details.team == Some(team)) {
                        span.quiet { "has no place" }
                    } @else {
                        span.quiet { "did not take part" }
                    }
                }
            }
            td.text {
                @if !is_finished {
                    span.quiet { "no winner yet" }
                } @else if begun.matches == 0 {
                    span.quiet { "too few teams for a match" }
                } @else {
                    @for (index, winner) in winners.enumerate() {
                        @if index > 0 { ", " }
                        (widgets::name(&winner.name))
                    }
                }
            }
            td.quiet { @if let Some(deadline) = begun.deadline { (widgets::local_time(deadline)) } }
            td {
                @if begun.matches > 0 {
                    a href=(csv_path(begun, "standings")) { "standings" } " · "
                    a href=(csv_path(begun, "matches")) { "matches" }
                }
            }
        }
    })
}
