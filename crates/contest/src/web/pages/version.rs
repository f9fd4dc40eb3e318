//! The page of one version of a bot: its check, its rating, its faults and its matches.

use axum::extract::{Path, Query};
use maud::{Markup, html};

use super::chart::{ChartLine, rating_chart};
use super::layout::{PageResult, full_page};
use super::widgets;
use crate::store::{CheckStatus, MATCHES_PER_PAGE, Match, MatchSeat, VersionKind};
use crate::web::caller::Caller;
use crate::web::standing_body::StandingBody;
use crate::web::version_details::{PageQuery, VersionDetails};

pub async fn page(
    caller: Caller,
    Path(id): Path<u64>,
    Query(page): Query<PageQuery>,
) -> PageResult {
    let details = VersionDetails::read(&caller, id)?;
    let matches = caller.read(|db| db.matches_of_version(id, page.before))?;
    let matches_with_faults = caller.read(|db| db.matches_with_faults(id))?;
    let title = details.version.title();
    let content = html! {
        h1 { (title) }
        #version data-live {
            (summary_line(&caller, &details))
            @if let Some(output) = details.output.as_ref().filter(|output| !output.is_empty()) {
                section #check {
                    h2 { "Build and check" }
                    pre { (output) }
                }
            }
            @if details.version.status == CheckStatus::Ready {
                (rating_section(&details))
                (faults_section(id, &caller.redact_all(matches_with_faults)))
                (matches_section(&matches))
            }
        }
    };
    Ok(full_page(&caller, &title, content))
}

fn summary_line(caller: &Caller, details: &VersionDetails) -> Markup {
    let version = &details.version;
    html! {
        p {
            a href={ "/ladders/" (version.game) } { (version.game) }
            @if let Some(team) = version.team {
                " · " a href={ "/teams/" (team) } { (version.name) }
                " · " (widgets::local_time(version.created))
                " · " (widgets::check_status(version.status))
            }
            @if let Some(url) = &details.url { " · " code { (url) } }
            @if version.kind == VersionKind::Upload && caller.may_see_secrets_of(version.team) {
                " · " a href={ "/api/versions/" (version.id) "/code" } { "its code" }
            }
        }
    }
}

fn rating_section(details: &VersionDetails) -> Markup {
    let line = ChartLine { name: details.version.title(), points: details.history.clone() };
    html! {
        section #rating {
            h2 { "Rating" }
            @if let Some(standing) = &details.standing { (rating_line(standing)) }
            @if details.version.team.is_some() { (rating_chart(&[line])) }
        }
    }
}

fn rating_line(standing: &StandingBody) -> Markup {
    let StandingBody { rating: Some(rating), low: Some(low), high: Some(high), .. } = standing
    else {
        return html! {};
    };
    html! {
        p {
            strong { (format!("{rating:.0}")) }
            (format!(" ({low:.0} to {high:.0})"))
            " · won " (standing.wins)
            ", drawn " (standing.draws)
            ", lost " (standing.losses)
            " · removed from " (standing.faults)
        }
    }
}

fn faults_section(version: u64, matches: &[Match]) -> Markup {
    html! {
        section #faults {
            h2 { "Latest faults" }
            @if matches.is_empty() { p.quiet { "None." } }
            @for played in matches {
                @for player in played.players.iter().filter(|player| player.version == version) {
                    p { (widgets::match_link(played)) ": " (describe_fault(player)) }
                }
            }
        }
    }
}

fn describe_fault(player: &MatchSeat) -> Markup {
    match &player.detail {
        Some(detail) => html! { (detail) },
        None => html! { (player.status) ", errors: " (player.errors) },
    }
}

fn matches_section(matches: &[Match]) -> Markup {
    html! {
        section #matches {
            h2 { "Matches" }
            (widgets::matches_table(matches))
            @if let Some(last_of_full_page) = matches.get(MATCHES_PER_PAGE - 1) {
                a href={ "?before=" (last_of_full_page.id) } { "Earlier ones" }
            }
        }
    }
}
