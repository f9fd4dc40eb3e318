//! The table of a ladder's or a final's standings.

use std::ops::Range;

use botyard_web::figures;
use maud::{Markup, html};

use super::widgets;
use crate::store::VersionStanding;
use crate::web::caller::Caller;

/// Shows the first `count` rows, and the caller's own wherever it is. A row's id starts with `id`,
/// so that a refresh moves the row with its team.
pub fn table(caller: &Caller, id: &str, standings: &[VersionStanding], count: usize) -> Markup {
    let (leaders, others) = standings.split_at(count.min(standings.len()));
    let own_row = others.iter().find(|standing| caller.is_team(standing.details.team));
    let shown = Vec::from_iter(leaders.iter().chain(own_row));
    let rating_range = figures::span(shown.iter().filter_map(|standing| standing.estimate()));
    html! {
        .scrolls id={ (id) "-table" } {
            table.standings {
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
                tbody { @for standing in shown { (row(caller, id, standing, &rating_range)) } }
            }
        }
    }
}

fn row(caller: &Caller, id: &str, standing: &VersionStanding, rating_range: &Range<f64>) -> Markup {
    let details = &standing.details;
    let row_id = match details.team {
        Some(team) => format!("{id}-team-{team}"),
        None => format!("{id}-bot-{}", details.version),
    };
    html! {
        tr.own[caller.is_team(details.team)] id=(row_id) {
            td.rank { @if standing.rating.is_some() { (standing.rank) } @else { "–" } }
            td.text {
                @if let Some(team) = details.team {
                    (widgets::team_link(team, &standing.name))
                } @else {
                    (standing.name)
                }
                " "
                a.quiet.version href={ "/versions/" (details.version) } {
                    @if details.team.is_some() { "v" (details.number) } @else { "built in" }
                }
            }
            (figures::rating_cells(standing.estimate(), rating_range))
            td { (standing.tally.wins) }
            td { (standing.tally.draws) }
            td { (standing.tally.losses) }
            td.bad[standing.tally.faults > 0] { (standing.tally.faults) }
        }
    }
}

/// A team's place, such as `2nd of 40`, if it has a rating in these standings.
pub fn place_of(team: u64, standings: &[VersionStanding]) -> Option<String> {
    let own = standings.iter().find(|standing| standing.details.team == Some(team))?;
    own.rating?;
    let is_shared = standings.iter().filter(|standing| standing.rank == own.rank).count() > 1;
    let joint = if is_shared { "joint " } else { "" };
    Some(format!("{joint}{} of {}", ordinal(own.rank), standings.len()))
}

fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinals_are_spelled_as_in_english() {
        let expected = ["1st", "2nd", "3rd", "4th", "11th", "22nd", "113th"];
        assert_eq!([1, 2, 3, 4, 11, 22, 113].map(ordinal), expected);
    }
}
