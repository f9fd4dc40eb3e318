//! The organiser's list of teams, with how far each has come.

use std::collections::{HashMap, HashSet};

use botyard_core::text::counted;
use maud::{Markup, html};
use serde::Deserialize;

use super::team_changes;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::{Db, Team, Version};
use crate::web::pages::widgets;

/// The query string that narrows the list.
#[derive(Deserialize)]
pub struct TeamFilter {
    /// Only the teams that have no playing bot for this game.
    without_bot: Option<String>,
}

/// The teams' bots for one game.
struct GameEntries {
    game_name: &'static str,
    /// For each team, the version that plays, or else its latest.
    version_by_team: HashMap<u64, Version>,
    teams_without_bot: HashSet<u64>,
}

impl GameEntries {
    fn read(db: Db, game_name: &'static str, teams: &[Team]) -> Result<Self> {
        let versions = [db.latest_versions(game_name)?, db.playing_versions(game_name)?].concat();
        let of_teams = versions.into_iter().filter_map(|version| Some((version.team?, version)));
        let version_by_team: HashMap<u64, Version> = of_teams.collect();
        let has_bot = |team| version_by_team.get(team).is_some_and(|version| version.is_playing);
        let without_bot = teams.iter().filter(|team| !team.is_withdrawn && !has_bot(&team.id));
        let teams_without_bot = without_bot.map(|team| team.id).collect();
        Ok(Self { game_name, version_by_team, teams_without_bot })
    }
}

pub fn section(contest: &Contest, db: Db, filter: &TeamFilter) -> Result<Markup> {
    let mut teams = db.teams()?;
    let mut games = Vec::new();
    for game_config in &contest.config.games {
        games.push(GameEntries::read(db, game_config.name(), &teams)?);
    }
    let filtered_by =
        games.iter().find(|game| filter.without_bot.as_deref() == Some(game.game_name));
    let summary = summary(teams.len(), &games, filtered_by.map(|game| game.game_name));
    if let Some(game) = filtered_by {
        teams.retain(|team| game.teams_without_bot.contains(&team.id));
    }
    Ok(html! {
        section #teams {
            h2 { "Teams" }
            (summary)
            @if !teams.is_empty() { (table(&teams, &games)) }
        }
    })
}

/// How many teams there are and how many lack a bot, as links that choose what is listed.
fn summary(team_count: usize, games: &[GameEntries], filtered_by: Option<&str>) -> Markup {
    let current = |game_name| (filtered_by == game_name).then_some("true");
    html! {
        p.choices {
            a href="/organiser#teams" aria-current=[current(None)] { (counted(team_count, "team")) }
            @for game in games {
                a href={ "/organiser?without_bot=" (game.game_name) "#teams" }
                    aria-current=[current(Some(game.game_name))]
                {
                    (game.teams_without_bot.len()) " without a bot for " (game.game_name)
                }
            }
        }
    }
}

fn table(teams: &[Team], games: &[GameEntries]) -> Markup {
    html! {
        table.teams {
            thead {
                tr {
                    th.text scope="col" { "Team" }
                    @for game in games { th.text scope="col" { (game.game_name) } }
                    td {}
                }
            }
            tbody { @for team in teams { (row(team, games)) } }
        }
    }
}

fn row(team: &Team, games: &[GameEntries]) -> Markup {
    html! {
        tr id={ "team-" (team.id) } {
            td.text {
                a href={ "/teams/" (team.id) } { bdi { (team.name) } }
                @if team.is_withdrawn { " " span.bad { "withdrawn" } }
                @if !team.has_token { " " span.bad { "token revoked" } }
            }
            @for game in games {
                td.text data-game=(game.game_name) { (entry(game.version_by_team.get(&team.id))) }
            }
            td { (team_changes::buttons(team)) }
        }
    }
}

fn entry(version: Option<&Version>) -> Markup {
    let Some(version) = version else {
        return html! { span.quiet { "no bot" } };
    };
    html! {
        a href={ "/versions/" (version.id) } { "v" (version.number) } " "
        @if version.is_playing {
            span.good { "plays" }
        } @else {
            (widgets::check_status(version.status))
        }
    }
}
