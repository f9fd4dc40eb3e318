//! One version of a bot: its check, its rating, its faults and its matches.

use axum::extract::{Path, Query};
use maud::{Markup, html};

use super::{Page, chart, frame, parts};
use crate::store::{Kind, MATCHES_A_PAGE, Match, Status};
use crate::web::api::{self, Details};
use crate::web::visit::Visit;

pub async fn page(visit: Visit, Path(id): Path<u64>, Query(page): Query<api::Page>) -> Page {
    let Details { version, output, url, standing, history } = Details::read(&visit, id)?;
    let (matches, troubles) = visit
        .read(|db| Ok((db.matches_of_version(id, page.before)?, db.troubles_of_version(id)?)))?;
    let title = version.title();
    let main = html! {
        h1 { (title) }
        #version data-live {
            p {
                a href={ "/ladders/" (version.game) } { (version.game) }
                @if let Some(team) = version.team {
                    " · " a href={ "/teams/" (team) } { (version.name) } " · " (parts::when(version.created))
                    " · " (parts::status(version.status))
                }
                @if let Some(url) = url { " · " code { (url) } }
                @if version.kind == Kind::Upload && visit.sees_secrets_of(version.team) {
                    " · " a href={ "/api/versions/" (id) "/code" } { "its code" }
                }
            }
            @if let Some(output) = output.filter(|output| !output.is_empty()) {
                section #check { h2 { "Build and check" } pre { (output) } }
            }
            @if version.status == Status::Ready {
                section #rating {
                    h2 { "Rating" }
                    @if let Some((row, rating)) = standing.and_then(|row| row.estimate().map(|it| (row, it))) {
                        p {
                            strong { (format!("{:.0}", rating.value)) } (format!(" ({:.0} to {:.0})", rating.low, rating.high))
                            " · won " (row.wins) ", drawn " (row.draws) ", lost " (row.losses) " · removed from " (row.faults)
                        }
                    }
                    @if version.team.is_some() { (chart::history(&[(title.clone(), history)])) }
                }
                (faults(id, &visit.all_shown(troubles)))
                section #matches {
                    h2 { "Matches" }
                    (parts::matches(&matches))
                    @if let Some(last) = matches.get(MATCHES_A_PAGE - 1) { a href={ "?before=" (last.id) } { "Earlier ones" } }
                }
            }
        }
    };
    Ok(frame(&visit, &title, main))
}

fn faults(version: u64, troubles: &[Match]) -> Markup {
    html! {
        section #faults {
            h2 { "Latest faults" }
            @if troubles.is_empty() { p.quiet { "None." } }
            @for played in troubles {
                @for seat in played.players.iter().filter(|seat| seat.version == version) {
                    p {
                        (parts::match_link(played)) ": "
                        @if let Some(detail) = &seat.detail { (detail) } @else { (seat.status) ", errors: " (seat.errors) }
                    }
                }
            }
        }
    }
}
