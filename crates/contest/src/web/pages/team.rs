//! A team's page, with its versions and its challenges.

use axum::extract::Path;
use botyard_web::figures::table;
use maud::{Markup, html};

use super::layout::{PageResult, full_page};
use super::{team_forms, widgets};
use crate::config::GameConfig;
use crate::error::Result;
use crate::store::{CheckStatus, Db, Version, VersionStanding};
use crate::web::caller::Caller;

pub async fn page(caller: Caller, Path(id): Path<u64>) -> PageResult {
    let config = &caller.contest.config;
    let team = caller.read(|db| db.team(id))?;
    let content = caller.read(|db| {
        Ok(html! {
            h1 { (team.name) }
            @if team.is_withdrawn { p.bad { "The organiser has withdrawn this team." } }
            @if caller.is_team(Some(id)) { (widgets::deadline(&caller.contest.deadline)) }
            @for game_config in &config.games { (game_section(&caller, db, game_config, id)?) }
            (challenges_section(db, id)?)
        })
    })?;
    Ok(full_page(&caller, &team.name, content))
}

fn game_section(caller: &Caller, db: Db, game_config: &GameConfig, team: u64) -> Result<Markup> {
    let game_name = game_config.name();
    let is_own_page = caller.is_team(Some(team));
    let mut versions = db.versions_of_team(team)?;
    versions.retain(|version| version.game == game_name);
    let standings = db.standings_of_team(caller.contest.ladder_of(game_config), team)?;
    Ok(html! {
        section id=(game_name) {
            h2 { a href={ "/ladders/" (game_name) } { (game_name) } }
            div id={ (game_name) "-versions" } data-live {
                (versions_table(caller, &versions, &standings))
            }
            @if is_own_page && !caller.contest.deadline.has_passed() {
                (team_forms::entry_forms(caller, game_config))
            }
            @if is_own_page && !versions.is_empty() {
                @let opponents = possible_opponents(db, game_name, &versions)?;
                (team_forms::challenge_form(caller, game_config, &opponents))
            }
        }
    })
}

/// The versions that play for others, and the team's own earlier ones.
fn possible_opponents(db: Db, game_name: &str, own_versions: &[Version]) -> Result<Vec<Version>> {
    let mut opponents = db.playing_versions(game_name)?;
    opponents.retain(|version| own_versions.iter().all(|own| own.id != version.id));
    let is_earlier =
        |own: &&Version| own.status == CheckStatus::Ready && own.has_code && !own.is_playing;
    opponents.extend(own_versions.iter().filter(is_earlier).cloned());
    Ok(opponents)
}

fn versions_table(caller: &Caller, versions: &[Version], standings: &[VersionStanding]) -> Markup {
    if versions.is_empty() {
        return html! { p.quiet { "No bot yet." } };
    }
    let rows = html! {
        @for version in versions {
            @let standing = standings.iter().find(|row| row.details.version == version.id);
            (version_row(caller, version, standing))
        }
    };
    table(&["<Version", "<Status", "Rating", "Matches", "Entered"], rows)
}

fn version_row(caller: &Caller, version: &Version, standing: Option<&VersionStanding>) -> Markup {
    html! {
        tr.own[version.is_playing] {
            td.text { a href={ "/versions/" (version.id) } { "v" (version.number) } }
            td.text {
                @if version.is_playing {
                    strong.good { "playing" }
                } @else {
                    (widgets::check_status(version.status)) " "
                    (team_forms::choice_button(caller, version))
                }
            }
            td {
                @if let Some(rating) = standing.and_then(VersionStanding::estimate) {
                    (format!("{:.0} ± {:.0}", rating.value, rating.margin()))
                }
            }
            td { (standing.map_or(0, |standing| standing.tally.matches())) }
            td.quiet { (widgets::local_time(version.created)) }
        }
    }
}

fn challenges_section(db: Db, team: u64) -> Result<Markup> {
    let mut matches = Vec::new();
    let mut unplayed = 0;
    for challenge in db.challenges_by(team)? {
        matches.extend(db.matches_of_pairing(challenge)?);
        unplayed += db.fixture_count_of_challenge(challenge)?;
    }
    Ok(html! {
        section #challenges data-live {
            h2 {
                "Challenges "
                @if unplayed > 0 { span.quiet { "matches still to play: " (unplayed) } }
            }
            (widgets::matches_table(&matches))
        }
    })
}
