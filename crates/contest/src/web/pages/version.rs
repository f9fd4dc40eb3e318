//! The page of one version of a bot: its check, its rating, its faults and its matches.

use axum::extract::{Path, Query};
use botyard_web::figures::fact;
use maud::{Markup, html};

use super::chart::{ChartLine, rating_chart};
use super::layout::{PageResult, full_page};
use super::{match_table, team_forms, widgets};
use crate::store::{CheckStatus, FoundMatches, Match, MatchFilter, MatchSeat, VersionKind};
use crate::web::caller::Caller;
use crate::web::standing_body::StandingBody;
use crate::web::version_details::{PageQuery, VersionDetails};

const LATEST_MATCHES: usize = 15;

pub async fn page(
    caller: Caller,
    Path(id): Path<u64>,
    Query(page): Query<PageQuery>,
) -> PageResult {
    let details = VersionDetails::read(&caller, id)?;
    let own_matches = MatchFilter { side: Some(vec![id]), ..MatchFilter::default() };
    let found = caller.read(|db| db.find_matches(&own_matches, page.before, LATEST_MATCHES))?;
    let matches_with_faults = caller.read(|db| db.matches_with_faults(id))?;
    let content = html! {
        #version data-live {
            h1 { (widgets::title_of(&details.version)) }
            (summary_line(&caller, &details))
            @if details.version.team.is_some() { (status_note(&caller, &details)) }
            @if let Some(output) = details.output.as_ref().filter(|output| !output.is_empty()) {
                section #check {
                    h2 { "Build and check" }
                    pre { (output) }
                }
            }
            @if details.version.status == CheckStatus::Ready {
                (rating_section(&details))
                (faults_section(id, &caller.redact_all(matches_with_faults)))
                (matches_section(id, &found))
            }
        }
    };
    Ok(full_page(&caller, &details.version.title(), content))
}

fn summary_line(caller: &Caller, details: &VersionDetails) -> Markup {
    let version = &details.version;
    html! {
        p {
            // The organiser may have taken the version's game out of the contest.
            @if caller.contest.game(&version.game).is_ok() {
                a href={ "/ladders/" (version.game) } { (version.game) }
            } @else {
                (version.game)
            }
            @if let Some(team) = version.team {
                " · " (widgets::team_link(team, &version.name))
                " · " (widgets::local_time(version.created))
                " · " (widgets::check_status(version.status))
            } @else {
                " · built in"
            }
            @if let Some(url) = &details.url { " · " code { (url) } }
            @if version.kind == VersionKind::Upload && caller.may_see_secrets_of(version.team) {
                @if version.has_code {
                    " · " a href={ "/api/versions/" (version.id) "/code" } { "download its code" }
                } @else {
                    " · " span.quiet { "its code was deleted to make room" }
                }
            }
        }
    }
}

/// Says whether this version plays for its team, or which one does.
fn status_note(caller: &Caller, details: &VersionDetails) -> Markup {
    html! {
        @if details.is_withdrawn {
            p.callout.alarm {
                "The organiser has withdrawn this team, so none of its bots is on a ladder."
            }
        } @else if details.version.is_playing {
            p.callout.good-news { "This version plays for its team." }
        } @else if let Some(number) = details.playing_number {
            .callout.calm {
                "At present, v" (number) " plays for this team. "
                (team_forms::choice_button(caller, &details.version))
            }
        } @else {
            p.callout.calm { "No version of this team is on the ladder yet." }
        }
    }
}

fn rating_section(details: &VersionDetails) -> Markup {
    let line = ChartLine { name: details.version.title(), points: details.history.clone() };
    html! {
        section #rating {
            h2 { "Rating" }
            @if let Some(standing) = &details.standing { (record(standing)) }
            @if details.version.team.is_some() { (rating_chart(&[line])) }
        }
    }
}

fn record(standing: &StandingBody) -> Markup {
    let StandingBody { rating, low, high, .. } = standing;
    html! {
        dl.facts {
            @if let (Some(rating), Some(low), Some(high)) = (rating, low, high) {
                (fact("Rating", format!("{rating:.0}")))
                (fact("95% interval", format!("{low:.0} to {high:.0}")))
            }
            (fact("Won", standing.wins))
            (fact("Drawn", standing.draws))
            (fact("Lost", standing.losses))
            (fact("Removed from", standing.faults))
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
                    p id={ "fault-" (played.id) } {
                        (match_table::link(played)) ": " (describe_fault(played, player))
                    }
                }
            }
        }
    }
}

fn describe_fault(played: &Match, player: &MatchSeat) -> Markup {
    match &player.detail {
        Some(detail) => widgets::sentence_about(played, detail),
        None => html! { (player.status) ", errors: " (player.errors) },
    }
}

fn matches_section(version: u64, found: &FoundMatches) -> Markup {
    let all = format!("/matches?version={version}");
    html! {
        section #matches {
            h2 { "Matches" }
            (match_table::table("match", &found.matches, Some(&[version])))
            p.actions {
                @if let Some(before) = found.next_before {
                    a.button href={ (all) "&before=" (before) } { "Earlier matches" }
                }
                a.button href={ (all) "&outcome=lost" } { "Lost" }
                a.button href={ (all) "&faults=true" } { "With faults" }
            }
        }
    }
}
