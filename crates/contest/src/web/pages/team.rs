//! A team's page, with its places, its versions, its challenges and its matches.

use axum::extract::Path;
use botyard_web::figures::table;
use maud::{Markup, html};

use super::layout::{PageResult, full_page};
use super::{finals, standings, team_forms, team_matches, widgets};
use crate::config::GameConfig;
use crate::error::Result;
use crate::final_status::CurrentFinal;
use crate::store::{CheckStatus, Db, Team, Version, VersionStanding};
use crate::web::caller::Caller;

/// A team's earlier versions are folded away, apart from the one that plays.
const LATEST_VERSIONS: usize = 5;

pub async fn page(caller: Caller, Path(id): Path<u64>) -> PageResult {
    let contest = &caller.contest;
    let team = caller.read(|db| db.team(id))?;
    let content = caller.read(|db| {
        let versions = db.versions_of_team(id)?;
        Ok(html! {
            #overview data-live {
                h1 { (widgets::name(&team.name)) }
                @if team.is_withdrawn {
                    p.callout.alarm {
                        "The organiser has withdrawn this team. None of its bots is on a ladder "
                        "or in a final."
                    }
                } @else if caller.is_team(Some(id)) {
                    (widgets::deadline(&contest.deadline))
                }
                (finals::list(&caller, db, "Finals", &db.finals()?, Some(id))?)
            }
            @for game_config in &contest.config.games {
                (game_section(&caller, db, game_config, &team, &versions)?)
            }
            (team_matches::sections(db, id, &versions)?)
        })
    })?;
    Ok(full_page(&caller, &team.name, content))
}

fn game_section(
    caller: &Caller,
    db: Db,
    game_config: &GameConfig,
    team: &Team,
    all_versions: &[Version],
) -> Result<Markup> {
    let game_name = game_config.name();
    let is_own_page = caller.is_team(Some(team.id));
    let can_upload = is_own_page && !caller.contest.deadline.has_passed();
    let mut versions = all_versions.to_vec();
    versions.retain(|version| version.game == game_name);
    let ladder = caller.contest.ladder_of(game_config);
    let rows = caller.contest.page_cache.ladder(db, ladder, game_name)?;
    let place = standings::place_of(team.id, &rows);
    Ok(html! {
        section id=(game_name) {
            div id={ (game_name) "-versions" } data-live {
                h2 {
                    a href={ "/ladders/" (game_name) } { (game_name) }
                    @if let Some(place) = place { " " span.quiet { (place) " on the ladder" } }
                }
                (finals::waiting_note(&CurrentFinal::read(&caller.contest, db, game_config)?))
                @if !versions.is_empty() {
                    @let own_rows = db.standings_of_team(ladder, team.id)?;
                    (VersionList { caller, team, standings: &own_rows }.tables(&versions))
                } @else if can_upload {
                    p.callout.calm {
                        "No bot yet. "
                        a href={ "/start/" (game_name) } { "Download a starter kit" }
                        ", and upload it here as it is."
                    }
                } @else {
                    p.quiet { "No bot." }
                }
            }
            @if can_upload { (team_forms::entry_forms(caller, game_config)) }
            @if is_own_page && !team.is_withdrawn && versions.iter().any(Version::can_be_chosen) {
                @let playing = caller.contest.page_cache.playing_versions(db, game_name)?;
                @let opponents = possible_opponents(&playing, &versions);
                (team_forms::challenge_form(caller, game_config, &opponents))
            }
        }
    })
}

/// The versions that play for others, and the team's own earlier ones.
fn possible_opponents(playing: &[Version], own_versions: &[Version]) -> Vec<Version> {
    let mut opponents = playing.to_vec();
    opponents.retain(|version| own_versions.iter().all(|own| own.id != version.id));
    let is_earlier =
        |own: &&Version| own.status == CheckStatus::Ready && own.has_code && !own.is_playing;
    opponents.extend(own_versions.iter().filter(is_earlier).cloned());
    opponents
}

/// What a list of a team's versions for one game is made from.
struct VersionList<'a> {
    caller: &'a Caller,
    team: &'a Team,
    standings: &'a [VersionStanding],
}

impl VersionList<'_> {
    fn tables(&self, versions: &[Version]) -> Markup {
        let (latest, earlier) = versions.split_at(versions.len().min(LATEST_VERSIONS));
        let (playing, folded): (Vec<_>, Vec<_>) = earlier.iter().partition(|old| old.is_playing);
        html! {
            (self.table(&Vec::from_iter(latest.iter().chain(playing))))
            @if !folded.is_empty() {
                details { summary { "Earlier versions: " (folded.len()) } (self.table(&folded)) }
            }
        }
    }

    fn table(&self, versions: &[&Version]) -> Markup {
        let headers = ["<Version", "<Status", "Rating", "Matches", "Entered"];
        let rows = html! { @for version in versions { (self.row(version)) } };
        html! { .scrolls.versions { (table(&headers, rows)) } }
    }

    fn row(&self, version: &Version) -> Markup {
        let standing = self.standings.iter().find(|row| row.details.version == version.id);
        let matches = standing.map_or(0, |standing| standing.tally.matches());
        html! {
            tr.own[version.is_playing] id={ "version-" (version.id) } {
                td.text { a href={ "/versions/" (version.id) } { "v" (version.number) } }
                td.text { (self.status(version)) }
                td {
                    @if let Some(rating) = standing.and_then(VersionStanding::estimate) {
                        (format!("{:.0} ± {:.0}", rating.value, rating.margin()))
                    }
                }
                td { @if matches > 0 { a href={ "/matches?version=" (version.id) } { (matches) } } }
                td.quiet { (widgets::local_time(version.created)) }
            }
        }
    }

    fn status(&self, version: &Version) -> Markup {
        if version.is_playing {
            return html! { span.badge.won { "playing" } };
        }
        html! {
            (widgets::check_status(version.status)) " "
            @if !version.has_code { span.quiet { "code deleted" } }
            @if !self.team.is_withdrawn { (team_forms::choice_button(self.caller, version)) }
        }
    }
}
